"""The targets as the columns that a text's linear model is fitted to."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Values
from tui_nn.table.text.tfidf import Weights

MAX_CLASSES = 100
MAX_SKEWNESS = 2
TAIL = 0.002
"""This fraction of a number's values is clipped at each end, so that no one row decides a word's weight."""
MAX_COVARIATES = 50
MIN_ROWS_PER_COVARIATE = 20


@dataclass(frozen=True)
class Outcomes:
    """A column for each number target and for each common class, with a mean of 0."""

    names: list[str]
    values: Weights  # [rows, outcomes]

    @classmethod
    def of(cls, targets: Values, numbers: Values) -> Self:
        """A number target loses its linear fit to the input `numbers`, which would be noise to a text."""
        columns: dict[str, Floats] = {}
        for name, target in targets.items():
            if isinstance(target.dtype, pd.CategoricalDtype):
                columns |= _classes(str(name), pd.Categorical(target))
            else:
                columns[str(name)] = _residuals(_tamed(np.asarray(target, np.float64)), numbers)
        values = np.stack(list(columns.values()), axis=1)
        return cls(list(columns), (values - values.mean(axis=0)).astype(np.float32))


def _classes(name: str, target: "pd.Categorical[Any]") -> dict[str, Floats]:
    counts = pd.Series(target).value_counts()
    classes = sorted(counts.index[counts > 0], key=lambda level: (-counts[level], level))
    # One of two classes says all: the rarer.
    shown = classes[1:] if len(classes) == 2 else classes[:MAX_CLASSES]
    return {f"{name} = {level}": np.asarray(target == level, np.float64) for level in shown}


def _tamed(values: Floats) -> Floats:
    if values.min() >= 0 and np.mean(_standardized(values) ** 3) > MAX_SKEWNESS:
        values = np.log(values + (0 if values.min() else values[values > 0].min()))
    return _standardized(values.clip(*np.quantile(values, [TAIL, 1 - TAIL])))


def _residuals(target: Floats, numbers: Values) -> Floats:
    known = (pd.Series(np.asarray(column, np.float64)) for _, column in numbers.items())
    columns = [
        _standardized(column.fillna(column.median()).fillna(0).to_numpy(np.float64)) for column in known
    ]
    columns.sort(key=lambda column: -abs(column @ target))
    if not (columns := columns[: min(MAX_COVARIATES, len(target) // MIN_ROWS_PER_COVARIATE)]):
        return target
    design = np.stack(columns, axis=1)
    return _standardized(target - design @ np.linalg.lstsq(design, target)[0])


def _standardized(values: np.ndarray) -> Floats:
    return (values - values.mean()) / (values.std() or 1)
