"""Go on from the last date of a series, feeding each step's value back as a lag."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.forecast.simulation import simulate
from tui_nn.model import Model, prediction_columns
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError
from tui_nn.table import Series, Table, read_columns, write_dates

MAX_STEPS = 10_000


def forecast(
    model: Model, steps: int, future: Table | None = None, on_progress: OnProgress = no_progress
) -> pd.DataFrame:
    """The next periods, with each target's forecast and interval. `future` has their other inputs."""
    model = model.predictors[-1]
    series = forecastable(model.encoder.series, (target.kind for target in model.encoder.targets), steps)
    times = series.calendar.after(series.past(model.encoder.readings)[0], steps)
    shown = (
        write_dates(times) if times.dtype.kind == "M" else times if (times % 1).any() else times.astype(int)
    )
    inputs, given = future_inputs(model, series, steps, future)
    if not given.all():
        raise InputError(
            f"The forecast needs {', '.join(map(repr, inputs))} for {shown[given.argmin()]}. "
            f"Give a file of future inputs (--future), with a row for each of the {steps} periods."
        )
    columns = prediction_columns(simulate(model, series, steps, inputs, on_progress))
    return pd.DataFrame({series.name or "row": shown} | columns)


def forecastable(series: Series | None, kinds: Iterable[str], steps: int) -> Series:
    """The series, if targets of these kinds can be forecast so far."""
    if series is None:
        raise InputError(
            "A forecast needs a time series. Train with a time column in data.order, and data.lags above 0."
        )
    if "category" in kinds:
        raise InputError(
            "Only numbers are forecast. List the target in data.numbers, or use predict for classes."
        )
    if not 1 <= steps <= MAX_STEPS:
        raise InputError(f"A forecast takes from 1 to {MAX_STEPS:,} steps, not {steps:,}.")
    return series


def future_inputs(
    model: Model, series: Series, steps: int, future: Table | None
) -> tuple[dict[str, Any], np.ndarray]:
    """The other inputs at each step, with gaps filled from the past; and which steps `future` has."""
    readings = model.encoder.readings
    times, past = series.past(readings)
    names = [name for name in past if name not in (series.name, *series.targets)]
    if not names or future is None:
        return dict.fromkeys(names), np.full(steps, not names)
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
