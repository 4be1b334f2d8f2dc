"""scikit-learn estimators, for frames and arrays. They need the extra `sklearn`."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from tui_nn.interface import train
from tui_nn.model import Model
from tui_nn.settings import Chosen, InputError, flatten, merge
from tui_nn.table import distinct_names
from tui_nn.table.cells import with_columns

__all__ = ["Classifier", "Regressor"]


class _Estimator(BaseEstimator):  # type: ignore[misc]
    """What both estimators share: X and y become one table, and all its rows train."""

    model_: Model

    def __init__(
        self,
        effort: str | float = "standard",
        settings: Mapping[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.effort = effort
        self.settings = settings
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(self, X: Any, y: np.ndarray, sample_weight: Any, kind: str, settings: Chosen) -> None:
        """`kind` is the setting that lists the target: "data.numbers" or "data.categories"."""
        frame = self._frame(X, reset=True)
        check_consistent_length(frame, y)
        *_, target, weight = distinct_names([*frame.columns, "y", "sample_weight"])
        defaults: Chosen = {"split.test": 0, "seed": self._seed(), "effort": self.effort}
        if not isinstance(X, pd.DataFrame):
            # An array holds features that were chosen already, so no guard may set one aside.
            defaults["data.keep"] = list(frame.columns)
        added = {target: y}
        if sample_weight is not None:
            added[weight], defaults["data.weight"] = _weights(sample_weight, len(y)), weight
        settings = merge(flatten(defaults), settings)
        settings[kind] = [*settings.get(kind, []), target]
        self.model_ = train(with_columns(frame, added), target, settings, jobs=self._jobs())
        for warning in self.model_.report["warnings"]:
            if "set aside" in warning:
                warnings.warn(f"{warning} List it in data.keep to use it.", stacklevel=3)

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """A frame keeps its columns' types, so categories, dates and text need no encoding first."""
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            min_rows = 2 if reset else 1
            X = validate_data(
                self, X, reset=reset, ensure_all_finite="allow-nan", ensure_min_samples=min_rows
            )
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(self.n_features_in_)])
        return pd.DataFrame(X).set_axis(distinct_names(names), axis=1)

    def _predictions(self, X: Any, part: str) -> np.ndarray:
        check_is_fitted(self)
        frame = self.model_.predict(self._frame(X, reset=False))
        return frame[f"{self.model_.encoder.targets[0].name}_{part}"].to_numpy()

    def _seed(self) -> int:
        if isinstance(self.random_state, int):
            return self.random_state
        return int(check_random_state(self.random_state).randint(2**31))

    def _jobs(self) -> int | None:
        return self.n_jobs if self.n_jobs and self.n_jobs > 0 else None


class Regressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """An ensemble of networks that predicts a number.

    `effort` and `settings` are as for `tui_nn.train`. `n_jobs` bounds the cores; None and −1 use them all.
    After `fit`, `model_` is the `tui_nn.Model`.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on all the rows. Blanks in X are allowed."""
        y = check_array(column_or_1d(_given(y), warn=True), ensure_2d=False, dtype=float, input_name="y")
        self._fit(X, y, sample_weight, "data.numbers", flatten(self.settings or {}))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's number."""
        return self._predictions(X, "predicted")


class Classifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """An ensemble of networks, or of SFAM voters, that predicts a class. See `Regressor`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on all the rows. Blanks in X are allowed."""
        y = check_array(column_or_1d(_given(y), warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        # The model learns codes, since it would read labels such as "?", or "Yes" beside "yes", as a file's.
        self.classes_, codes = np.unique(y, return_inverse=True)
        weighted = codes if sample_weight is None else codes[_weights(sample_weight, len(y)) > 0]
        if len(np.unique(weighted)) < 2:
            raise InputError("y has one class, so there is nothing to learn.")
        settings = flatten(self.settings or {})
        code_of = {str(label): str(code) for code, label in enumerate(self.classes_)}
        if unknown := settings.get("decision.costs", {}).keys() - code_of.keys():
            raise InputError(f"decision.costs names {min(unknown)!r}, which is no class of y.")
        if costs := settings.get("decision.costs"):
            settings["decision.costs"] = {code_of[label]: cost for label, cost in costs.items()}
        self._fit(X, codes, sample_weight, "data.categories", settings)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class, decided by any `decision.costs`."""
        codes = self._predictions(X, "predicted")
        return self.classes_[codes.astype(int)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probabilities [rows, classes], in the order of `classes_`."""
        check_is_fitted(self)
        found = self.model_.predict_proba(self._frame(X, reset=False))
        # A class whose rows all had a weight of 0 is not the model's.
        return found.reindex(columns=range(len(self.classes_)), fill_value=0.0).to_numpy()


def _given(y: Any) -> Any:
    if y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    return y


def _weights(sample_weight: Any, rows: int) -> np.ndarray:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (rows,) or not weights.any():
        raise InputError("sample_weight must hold one weight for each row, and they may not all be zero.")
    return weights
