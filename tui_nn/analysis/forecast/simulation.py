"""Forecast with a one-step model by simulating paths, each fed back with a random error at every step."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model import Model, NumberPredictions
from tui_nn.progress import OnProgress, counted
from tui_nn.table import Level, NumberTarget, Series, Table, read_columns

PATHS = 400


def simulate(
    model: Model, series: Series, steps: int, inputs: dict[str, Any], on_progress: OnProgress
) -> dict[str, NumberPredictions]:
    """Each target's forecast. `inputs` has the other inputs at each step."""
    coming, lags = _start(model, series, steps)
    blanks, level = len(coming) - steps, model.settings.decision.interval
    unit_errors, random = _unit_errors(level), np.random.default_rng(model.settings.seed)
    summaries = np.empty((len(series.targets), 3, len(coming)))
    for step, time in enumerate(counted(coming, on_progress)):
        values = {name: column[max(0, step - blanks)] for name, column in inputs.items()}
        for name, columns in lags.items():
            values.update(zip(series.lag_names(name), columns.T, strict=True))
        predictions = model.predict_values(pd.DataFrame(values | {series.name: time}))
        for target, summary in zip(model.encoder.targets, summaries, strict=True):
            prediction = predictions[target.name]
            assert isinstance(target, NumberTarget) and isinstance(prediction, NumberPredictions)
            errors, floor = (
                random.permutation(unit_errors) * (prediction.high - prediction.low) / 2,
                _floor(target),
            )
            # A model with no intervals has no errors to draw, and gives no ends.
            ends = np.quantile(prediction.predicted + errors, [0.5 - level / 2, 0.5 + level / 2])
            summary[:, step] = np.maximum([prediction.predicted.mean(), *ends], floor)
            paths = np.maximum(prediction.predicted + np.nan_to_num(errors), floor)
            lags[target.name] = np.column_stack([paths, lags[target.name][:, :-1]])
    return {
        name: widening(*summary[:, blanks:]) for name, summary in zip(series.targets, summaries, strict=True)
    }


def future_inputs(
    model: Model, series: Series, steps: int, future: Table | None
) -> tuple[dict[str, Any], np.ndarray]:
    """The other inputs at each step, with gaps filled from the past; and which steps `future` has."""
    readings = model.encoder.readings
    times, past = series.past(readings)
    names = [name for name in past if name not in (series.name, *series.targets)]
    if not names or future is None:
        return dict.fromkeys(names), np.full(steps, not names)
    future = model.encoder.derivation.apply(future, optional=[series.name, *series.targets])
    columns = read_columns(
        future, [reading for reading in readings if reading.name not in series.targets], [series.name]
    )
    ahead = np.arange(1, len(future) + 1)
    if series.name in columns:
        ahead = series.calendar.steps(times[-1], columns[series.name])
    earlier = pd.DataFrame(past, np.arange(1 - len(times), 1))
    known = pd.concat([earlier[names], pd.DataFrame(columns, ahead).loc[ahead > 0, names]])
    filled = known.groupby(level=0).last().ffill().reindex(range(1, steps + 1), method="ffill")
    return {name: filled[name].to_numpy() for name in names}, np.isin(np.arange(1, steps + 1), ahead)


def _start(model: Model, series: Series, steps: int) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The times to forecast, blanks at the table's end first; and each target's lags, [paths, lags]."""
    times, past = series.past(model.encoder.readings)
    last = np.flatnonzero(~np.isnan(past[series.targets[0]]))[-1]
    blanks = series.calendar.periods(times[last:])[-1]
    coming = series.calendar.after(times[: last + 1], blanks + steps)
    known = {name: np.append(past[name][: last + 1], np.nan) for name in series.targets}
    first = series.lagged(known, np.append(times[: last + 1], coming[0]), np.arange(last + 2))
    return coming, {
        name: np.tile([first[lag][-1] for lag in series.lag_names(name)], (PATHS, 1))
        for name in series.targets
    }


def _unit_errors(level: float) -> np.ndarray:
    """A normal error for each path, of which the fraction `level` lies within ±1."""
    from scipy.special import ndtri

    return np.asarray(ndtri((np.arange(PATHS) + 0.5) / PATHS) / ndtri(0.5 + level / 2))


def _floor(target: NumberTarget) -> float:
    """The least value that a path may take. A steady series that was never negative stays so."""
    if np.isfinite(target.bounds[0]):
        return target.bounds[0]
    drifts = isinstance(target.level, Level) and target.level.drifts and not target.logged
    return 0 if target.low >= 0 and not drifts else -np.inf


def widening(
    predicted: np.ndarray, low: np.ndarray, high: np.ndarray, bounds: tuple[float, float] = (-np.inf, np.inf)
) -> NumberPredictions:
    """Widen intervals [..., steps] so that none is narrower than an earlier one, but not down past 0."""
    low, high = np.minimum(low, predicted), np.maximum(high, predicted)
    width = np.maximum.accumulate(high - low, axis=-1)
    lower = low - (width - (high - low)) / 2
    lower = np.where(low >= 0, np.maximum(lower, 0), lower).clip(*bounds)
    return NumberPredictions(predicted.ravel(), lower.ravel(), (lower + width).clip(*bounds).ravel())
