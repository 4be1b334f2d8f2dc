"""Other learners at their defaults. Each takes training inputs, their target and test inputs, and
returns predicted numbers, or probabilities of the classes in sorted order."""

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def sklearn_mlp(x, y, test, threads):
    encode = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), _numbers(x)),
        (OneHotEncoder(handle_unknown="ignore", max_categories=256), _categories(x)),
    )
    regressor = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
    model = make_pipeline(encode, MLPClassifier(random_state=0) if _classes(y) else regressor)
    return _fit_predict(model, x, y, test)


def lightgbm(x, y, test, threads):
    from lightgbm import LGBMClassifier, LGBMRegressor

    kinds = {name: pd.CategoricalDtype(sorted({*x[name], *test[name]})) for name in _categories(x)}
    model = (LGBMClassifier if _classes(y) else LGBMRegressor)(verbose=-1, n_jobs=threads)
    return _fit_predict(model, x.astype(kinds), y, test.astype(kinds))


def catboost(x, y, test, threads):
    from catboost import CatBoostClassifier, CatBoostRegressor

    model = (CatBoostClassifier if _classes(y) else CatBoostRegressor)(
        cat_features=_categories(x), verbose=False, allow_writing_files=False, thread_count=threads
    )
    return _fit_predict(model, x, y, test)


def realmlp(x, y, test, threads):
    from pytabkit import RealMLP_TD_Classifier, RealMLP_TD_Regressor

    model = (RealMLP_TD_Classifier if _classes(y) else RealMLP_TD_Regressor)(
        random_state=0, n_threads=threads
    )
    return _pytabkit(model, x, y, test)


def tabm(x, y, test, threads):
    from pytabkit import TabM_D_Classifier, TabM_D_Regressor

    model = (TabM_D_Classifier if _classes(y) else TabM_D_Regressor)(
        num_emb_type="pwl", random_state=0, n_threads=threads
    )
    return _pytabkit(model, x, y, test)


QUICK = {"sklearn": sklearn_mlp, "lightgbm": lightgbm, "catboost": catboost}
SLOW = {"realmlp": realmlp, "tabm": tabm}


def blanks_as_level(x):
    """No peer takes a blank in a category."""
    return x.fillna(dict.fromkeys(_categories(x), "(blank)"))


def _pytabkit(model, x, y, test):
    """pytabkit takes no blank numbers, and wants its categories marked."""
    medians, kinds = x[_numbers(x)].median(), dict.fromkeys(_categories(x), "category")
    return _fit_predict(model, x.fillna(medians).astype(kinds), y, test.fillna(medians).astype(kinds))


def _fit_predict(model, x, y, test):
    if _classes(y):
        return model.fit(x, np.unique(y, return_inverse=True)[1]).predict_proba(test)
    return model.fit(x, y.to_numpy(float)).predict(test)


def _classes(y):
    return not pd.api.types.is_numeric_dtype(y)


def _numbers(x):
    return list(x.select_dtypes("number"))


def _categories(x):
    return list(x.select_dtypes(exclude="number"))
