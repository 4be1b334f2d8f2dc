"""Response curves (partial dependence): the mean prediction as one input is set to each value in turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model import Model, NumberPredictions
from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table import CategoryInput, Input

MAX_ROWS = 100
MAX_POINTS = 25
BAND = (0.1, 0.9)
RANGE = (0.01, 0.99)  # A few extreme values would squeeze the rest of the curve into a corner.


@dataclass(frozen=True)
class Response:
    """There is one curve for a number target, under its name, or else one for each class."""

    values: list[float] | list[str]
    curves: dict[str, np.ndarray]
    bands: dict[str, tuple[np.ndarray, np.ndarray]]  # The rows' 10th and 90th percentiles around each curve.


def response(
    model: Model, values: pd.DataFrame, part: Input, target: str, on_progress: OnProgress
) -> Response:
    """How a target's prediction follows the input `part`, over a sample of these rows."""
    points = _points(part, values[part.name].dropna())
    rows = np.random.default_rng(model.settings.seed).permutation(len(values))[:MAX_ROWS]
    trials = values.take(np.tile(rows, len(points)))
    trials[part.name] = points.repeat(len(rows))
    predictions = model.predict_values(trials, on_progress=on_progress)[target]
    if isinstance(predictions, NumberPredictions):
        outputs = {target: predictions.predicted}
    else:
        outputs = dict(zip(predictions.classes, predictions.probabilities.T, strict=True))
    curves, bands = {}, {}
    for name, output in outputs.items():
        by_point = output.reshape(len(points), -1)
        low, high = np.quantile(by_point, BAND, axis=1)
        curves[name], bands[name] = by_point.mean(axis=1), (low, high)
    return Response(_labels(part, points), curves, bands)


def _labels(part: Input, points: np.ndarray) -> list[float] | list[str]:
    if points.dtype == object:
        return [level or "(blank)" for level in points]
    return points.tolist() if part.kind == "number" else part.write(points)


def _points(part: Input, known: "pd.Series[Any]") -> np.ndarray:
    """A category's commonest levels, all of an input's few values, or even steps over its range."""
    if isinstance(part, CategoryInput):
        return np.array(part.levels[:MAX_POINTS], object)
    is_text = isinstance(known.dtype, pd.CategoricalDtype)
    distinct = known.value_counts().index.to_numpy(object)[:MAX_POINTS] if is_text else np.unique(known)
    if not len(distinct):
        raise InputError(f"{part.name!r} is blank in all of these rows, so it has no response curve.")
    if len(distinct) <= MAX_POINTS:
        return distinct
    if distinct.dtype.kind == "M":
        return distinct[np.linspace(0, len(distinct) - 1, MAX_POINTS).astype(int)]
    low, high = known.quantile(list(RANGE))
    if low == high:
        low, high = distinct[0], distinct[-1]
    return np.linspace(low, high, MAX_POINTS)
