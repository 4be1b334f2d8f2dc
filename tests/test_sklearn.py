import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import tui_nn
from tui_nn.sklearn import Classifier, Regressor

SMALL = {"mlp.hidden": [8], "mlp.embedding": "none", "ensemble.members": 5, "stopping.max_epochs": 30}
CANNOT_APPLY = {
    "check_sample_weight_equivalence_on_dense_data": "Repeating a row changes the folds and the batches.",
}


@parametrize_with_checks(
    [Classifier(settings=SMALL, n_jobs=1), Regressor(settings=SMALL, n_jobs=1)],
    expected_failed_checks=lambda estimator: CANNOT_APPLY,
)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_a_frame_gives_the_model_that_train_gives(plants):
    x = plants[["light", "soil", "water"]]
    expected = tui_nn.train(x.assign(y=plants.height), "y", SMALL | {"split.test": 0}).predict(x).y_predicted
    assert Regressor(settings=SMALL).fit(x, plants.height).predict(x).tolist() == expected.tolist()


def test_they_work_in_scikit_learn_s_tools(plants):
    x = plants[["light", "noise", "water"]]
    pipeline = make_pipeline(StandardScaler(), Regressor(settings=SMALL))
    assert cross_val_score(pipeline, x, plants.height, cv=2).min() > 0.4
    grid = {"settings": [SMALL | {"stopping.max_epochs": 1}, SMALL | {"stopping.max_epochs": 60}]}
    search = GridSearchCV(Classifier(), grid, cv=2, scoring="roc_auc").fit(x, plants.kind)
    assert search.best_index_ == 1
    found = permutation_importance(search.best_estimator_, x, plants.kind, n_repeats=2, random_state=0)
    assert found.importances_mean.argmin() == 1


def test_labels_stay_apart_and_costs_go_by_them(plants):
    y = np.where(plants.light > 0.5, "?", np.where(plants.water > 0, "Yes", "yes"))
    x = plants[["light", "water"]]
    even = Classifier(settings=SMALL).fit(x, y)
    costly = Classifier(settings=SMALL | {"decision.costs": {"?": 50}}).fit(x, y)
    assert even.classes_.tolist() == ["?", "Yes", "yes"]
    assert (costly.predict(x) == "?").sum() > (even.predict(x) == "?").sum()


def test_a_sum_of_features_is_learnt_from_an_array_and_named_in_a_frame():
    x = np.random.default_rng(0).normal(size=(100, 3))
    y = x[:, 0] + x[:, 1]
    assert Regressor(settings=SMALL).fit(x, y).score(x, y) > 0.99
    with pytest.warns(UserWarning, match="data.keep"):
        Regressor(settings=SMALL).fit(pd.DataFrame(x, columns=list("abc")), y)
