"""Go on from the last date of a series, feeding each step's value back as a lag."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model import Model, Numbers
from tui_nn.settings import InputError
from tui_nn.table import NumberTarget, Series, Table, read_columns, write_dates

PATHS = 400
MOST_STEPS = 10_000


def forecast(
    model: Model, steps: int, future: Table | None = None, on_progress: Callable[[float], None] | None = None
) -> pd.DataFrame:
    """The next periods, with each target's forecast and interval. `future` has their other inputs."""
    series = series_of(model)
    check_steps(steps)
    times = series.calendar.after(series.past(model.encoder.readings)[0], steps)
    shown = (
        write_dates(times) if times.dtype.kind == "M" else times if (times % 1).any() else times.astype(int)
    )
    inputs, given = future_inputs(model, steps, future)
    if not given.all():
        raise InputError(
            f"The forecast needs {', '.join(map(repr, inputs))} for {shown[given.argmin()]}. "
            f"Give a file of future inputs (--future), with a row for each of the {steps} periods."
        )
    columns = {
        f"{name}_{part}": column
        for name, estimate in simulate(model, steps, inputs, on_progress).items()
        for part, column in estimate.columns().items()
    }
    return pd.DataFrame({series.name or "row": shown} | columns)


def series_of(model: Model) -> Series:
    return forecastable(model.encoder.series, [target.kind for target in model.encoder.targets])


def forecastable(series: Series | None, kinds: list[Any]) -> Series:
    if series is None:
        raise InputError(
            "A forecast needs a time series. Train with a time column in data.order, and data.lags above 0."
        )
    if "category" in kinds:
        raise InputError(
            "Only numbers are forecast. List the target in data.numbers, or use predict for classes."
        )
    return series


def check_steps(steps: int) -> None:
    if not 1 <= steps <= MOST_STEPS:
        raise InputError(f"A forecast takes from 1 to {MOST_STEPS:,} steps, not {steps:,}.")


def future_inputs(model: Model, steps: int, future: Table | None) -> tuple[dict[str, Any], np.ndarray]:
    """The other inputs at each step, with gaps filled from the past; and which steps `future` has."""
    series, readings = series_of(model), model.encoder.readings
    times, past = series.past(readings)
    names = [name for name in past if name not in (series.name, *series.targets)]
    if not names or future is None:
        return dict.fromkeys(names), np.full(steps, not names)
    columns = read_columns(
        future, [reading for reading in readings if reading.name not in series.targets], [series.name]
    )
    ahead = np.arange(1, len(future) + 1)
    if series.name in columns:
        ahead = series.calendar.steps(times[-1], columns[series.name].values)
    inputs = {}
    for name in names:
        earlier = pd.Series(past[name], np.arange(1 - len(times), 1))
        known = pd.concat([earlier, pd.Series(columns[name].values, ahead)[ahead > 0]]).dropna()
        inputs[name] = known.groupby(level=0).last().reindex(range(1, steps + 1), method="ffill").to_numpy()
    return inputs, np.isin(np.arange(1, steps + 1), ahead)


def simulate(
    model: Model, steps: int, inputs: dict[str, Any], on_progress: Callable[[float], None] | None = None
) -> dict[str, Numbers]:
    """Follow many paths, each jolted at every step by an error as large as the model's interval says."""
    series, level = series_of(model), model.settings.decision.interval
    times, past = series.past(model.encoder.readings)
    # Blanks at the table's end are forecast too, from the last known value on.
    last = np.flatnonzero(~np.isnan(past[series.targets[0]]))[-1]
    blanks = series.calendar.periods(times[last:])[-1]
    coming = series.calendar.after(times[: last + 1], blanks + steps)
    known = {name: np.append(past[name][: last + 1], np.nan) for name in series.targets}
    first = series.lagged(known, np.append(times[: last + 1], coming[0]), np.arange(last + 2))
    lags = {
        name: np.tile([first[lag][-1] for lag in series.lag_names(name)], (PATHS, 1))
        for name in series.targets
    }
    normal = NormalDist()
    jolts = np.array([normal.inv_cdf((path + 0.5) / PATHS) for path in range(PATHS)]) / normal.inv_cdf(
        0.5 + level / 2
    )
    random = np.random.default_rng(model.settings.seed)
    found = np.empty((len(series.targets), 3, len(coming)))
    for step, time in enumerate(coming):
        values = {name: column[max(0, step - blanks)] for name, column in inputs.items()} | {
            series.name: time
        }
        for name, columns in lags.items():
            values.update(zip(series.lag_names(name), columns.T, strict=True))
        estimates = model.estimate(pd.DataFrame(values))
        for target, summary in zip(model.encoder.targets, found, strict=True):
            estimate = estimates[target.name]
            assert isinstance(target, NumberTarget) and isinstance(estimate, Numbers)
            # A steady series that was never negative, such as a count, stays so.
            floor = (
                0
                if target.low >= 0 and (target.logged or not (target.level and target.level.drifts))
                else -np.inf
            )
            errors = random.permutation(jolts) * (estimate.high - estimate.low) / 2
            paths = np.maximum(estimate.predicted + np.nan_to_num(errors), floor)
            ends = (
                np.quantile(paths, [0.5 - level / 2, 0.5 + level / 2])
                if np.isfinite(errors).all()
                else [np.nan] * 2
            )
            summary[:, step] = max(estimate.predicted.mean(), floor), *ends
            lags[target.name] = np.column_stack([paths, lags[target.name][:, :-1]])
        if on_progress:
            on_progress((step + 1) / len(coming))
    return {
        name: _widening(*summary[:, blanks:]) for name, summary in zip(series.targets, found, strict=True)
    }


def _widening(predicted: np.ndarray, low: np.ndarray, high: np.ndarray) -> Numbers:
    """No interval is narrower than an earlier one. One that has reached 0 from above grows upwards."""
    low, high = np.minimum(low, predicted), np.maximum(high, predicted)
    width = np.maximum.accumulate(high - low)
    lower = low - (width - (high - low)) / 2
    lower = np.where(low >= 0, np.maximum(lower, 0), lower)
    return Numbers(predicted, lower, lower + width)
