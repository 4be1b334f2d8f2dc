"""Whether a stored model's parts fit together. A checksum shows only that a file is as it was written.

A fault is raised as whatever error shows it, and the archive reports it as damage.
"""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

import tui_nn.engine.kinds  # noqa: F401  # A file may name the stored classes of any kind of member.
from tui_nn.model.predictions import NumberPredictions
from tui_nn.model.predictor import Predictor
from tui_nn.progress import no_progress
from tui_nn.table import Series, SeriesSet, Table

MAX_WINDOW = 1_000_000  # In periods. No table with so many lags could be trained on.


def check_models(root: object) -> None:
    """Check each model in a stored tree. Sizes come first, since a false one could fill the memory."""
    models = [part for part in _parts(root) if isinstance(part, Predictor)]
    for model in models:
        for part in _parts(model):
            _check_part(part)
    for model in models:
        _check_whole(model)
        with np.errstate(all="ignore"):
            _try_predicting(model)


def _parts(value: Any) -> Iterator[Any]:
    """The value, and every array and dataclass within it."""
    within: Any = ()
    if isinstance(value, dict):
        within = value.values()
    elif isinstance(value, list | tuple):
        within = value
    elif is_dataclass(value):
        within = [getattr(value, each.name) for each in fields(value) if each.init]
    yield value
    for part in within:
        if not isinstance(part, str | int | float):
            yield from _parts(part)


def _check_part(part: Any) -> None:
    match part:
        case np.ndarray():
            _require(part.dtype.kind in "biuf" and not np.isnan(part).any(), "An array must hold numbers.")
        case Series():
            kept = min(len(part.recent[target]) for target in part.targets)
            _require(0 < part.lags <= kept, "The last rows must hold every lag.")
            _require(0 < part.calendar.step < np.inf and part.season > 0, "Time must go forward.")
        case SeriesSet():
            _require(0 < part.calendar.step < np.inf, "Time must go forward.")
            _require(
                min(part.season, part.horizon, part.lags) > 0, "A series needs a season, a horizon and lags."
            )
            _require(part.window <= MAX_WINDOW, "A forecast's window must fit in memory.")
            _require(len(part.past) == len(part.tested) > 0, "The last rows must be there.")


def _check_whole(model: Predictor) -> None:
    encoder, weights = model.encoder, model.combiner.weights
    _require(weights.shape == (model.members,), "Each member must have a weight.")
    _require(np.isclose(weights.sum(), 1, atol=1e-3), "The members' weights must sum to 1.")
    _require(model.has_whole_history(), "The report and the lineage must be whole.")
    for stack in model.stacks:
        fits = stack.is_consistent(encoder.edges[-1], encoder.target_edges[-1])
        _require(fits, "The members must fit the inputs and the targets.")
    if memory := model.combiner.memory:
        _require(len(memory.ranks) == len(memory.residuals), "Each remembered row must have a residual.")


def _try_predicting(model: Predictor) -> None:
    """Predict one row of blanks, which exercises every part of the model."""
    blanks = {reading.name: pa.chunked_array([[""]], pa.string()) for reading in model.encoder.readings}
    values = model.read(Table(blanks))
    if isinstance(series := model.encoder.series, SeriesSet):  # A row with no time has no forecast.
        rows = np.flatnonzero(series.past.origins(1) >= 0)[-1:]
        values = pd.DataFrame(series.columns(series.past, rows, series.past.origins(1)[rows]))
    for name, predictions in model.predict_values(values).items():
        if not isinstance(predictions, NumberPredictions):
            figures = [predictions.probabilities]
        elif model.combiner.intervals.get(name):
            figures = [predictions.predicted, predictions.low, predictions.high]
        else:
            figures = [predictions.predicted]
        _require(np.isfinite(figures).all(), "A prediction must be a number.")
    model.linear(values, no_progress)


def _require(condition: bool | np.bool_, rule: str) -> None:
    if not condition:
        raise ValueError(rule)
