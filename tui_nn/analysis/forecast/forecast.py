"""Forecast the periods after the last of each series."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.forecast.direct import forecast_rows
from tui_nn.analysis.forecast.future import coming_rows, with_future_inputs
from tui_nn.analysis.forecast.past_accuracy import past_accuracy
from tui_nn.analysis.forecast.simulation import future_inputs, simulate, widening
from tui_nn.model import Model, NumberPredictions, prediction_columns
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.settings import InputError
from tui_nn.table import Encoder, NumberTarget, Series, SeriesSet, Table, write_dates

MAX_STEPS = 10_000


@dataclass(frozen=True)
class Forecast:
    """A row for each series and step, series by series, and what a reader should know about them."""

    rows: pd.DataFrame  # The columns that name the series, and then the time.
    targets: dict[str, NumberPredictions]
    steps: int
    unknown: list[str] = field(default_factory=list)  # The inputs that it had to do without.
    backtest: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # Each target's scores, if there are any.

    def frame(self, encoder: Encoder) -> pd.DataFrame:
        """The forecast as it is written. Its `attrs` hold "backtest" and "unknown_inputs"."""
        *keys, time = self.rows
        named = {name: self.rows[name].astype("str").fillna("") for name in keys}
        times = written_times(encoder, self.rows[time].to_numpy())
        frame = pd.DataFrame(named | {time: times} | prediction_columns(self.targets))
        frame.attrs = {"backtest": self.backtest, "unknown_inputs": self.unknown}
        return frame


def forecast(
    model: Model,
    steps: int,
    future: Table | None = None,
    on_progress: OnProgress = no_progress,
    *,
    scored: bool = True,
) -> Forecast:
    """The next `steps` periods of each series. `future` has the other inputs that are known for them."""
    latest = model.predictors[-1]
    series = forecastable(latest.encoder.series, (target.kind for target in latest.encoder.targets), steps)
    if isinstance(series, Series):
        return _simulated(latest, series, steps, future, on_progress)
    on_forecasting, on_backtesting = split_progress(on_progress, 1, 1)
    coming = coming_rows(series, steps)
    if future is not None and series.others:
        coming = with_future_inputs(latest.encoder, series, coming, future)
    read = [reading.name for reading in latest.encoder.readings]
    unknown = [name for name in series.others if name in read and name not in coming]
    history, rows = series.extended(coming)
    origins = history.origins(1)[rows]
    _, targets = forecast_rows(latest, history, rows, origins, unknown, on_forecasting)
    for target in latest.encoder.targets:
        assert isinstance(target, NumberTarget)
        predicted, low, high = (part.reshape(-1, steps) for part in targets[target.name].columns().values())
        targets[target.name] = widening(predicted, low, high, target.bounds)
    backtest = past_accuracy(model, steps, unknown, on_backtesting) if scored else {}
    return Forecast(coming[[*series.keys, series.name]], targets, steps, unknown, backtest)


def forecastable(series: Series | SeriesSet | None, kinds: Iterable[str], steps: int) -> Series | SeriesSet:
    """The series, if targets of these kinds can be forecast so far ahead. Otherwise an InputError."""
    if "category" in kinds:
        raise InputError(
            "Only numbers are forecast. List the target in data.numbers, or use predict for classes."
        )
    if series is None:
        raise InputError(
            "A forecast needs a time series: a time column in data.order, with one row for each period, and "
            "data.lags not 0. For several series, name the columns that tell them apart in data.series."
        )
    if not 1 <= steps <= MAX_STEPS:
        raise InputError(f"A forecast takes from 1 to {MAX_STEPS:,} steps, not {steps:,}.")
    return series


def written_times(encoder: Encoder, times: np.ndarray) -> Any:
    """Dates as text, and whole numbers as integers."""
    if times.dtype.kind == "M":
        zones = {reading.name: reading.zone for reading in encoder.readings}
        return write_dates(times, zones[encoder.series.name] if encoder.series else "")
    return times if (times % 1).any() else times.astype(int)


def _simulated(
    model: Model, series: Series, steps: int, future: Table | None, on_progress: OnProgress
) -> Forecast:
    """A one-step model needs all its other inputs."""
    times = series.calendar.after(series.past(model.encoder.readings)[0], steps)
    inputs, given = future_inputs(model, series, steps, future)
    if not given.all():
        raise InputError(
            f"The forecast needs {', '.join(map(repr, inputs))} for "
            f"{written_times(model.encoder, times)[given.argmin()]}. "
            f"Give a file of future inputs (--future), with a row for each of the {steps} periods."
        )
    return Forecast(
        pd.DataFrame({series.name or "row": times}),
        simulate(model, series, steps, inputs, on_progress),
        steps,
    )
