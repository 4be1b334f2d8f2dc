"""Forecast from several past dates, each time with a new model that knows only what came before."""

from dataclasses import replace
from math import gcd
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.forecast.direct import forecast_rows
from tui_nn.analysis.forecast.forecast import forecastable
from tui_nn.analysis.forecast.simulation import future_inputs, simulate
from tui_nn.analysis.validation.fold_trainer import FoldTrainer
from tui_nn.model import Model, NumberPredictions, taken
from tui_nn.model.predictions import joined
from tui_nn.model.series_scores import by_series, score_name, series_scores
from tui_nn.progress import OnProgress
from tui_nn.settings import Chosen, InputError, with_values
from tui_nn.table import Dataset, Remainder, Series, SeriesSet, Table, read_columns
from tui_nn.table.cells import Rows
from tui_nn.table.time.features import SIMPLE_FORECASTS
from tui_nn.table.time.remainder import derived_name
from tui_nn.table.time.series_set import STEPS

ORIGIN = "(origin)"


def backtest(dataset: Dataset, trainer: FoldTrainer, steps: int) -> dict[str, Any]:
    """Each target's errors over `steps` periods from each origin, beside the simple forecasts' errors."""
    own = forecastable(dataset.series, dataset.targets.values(), steps)
    series, table = _as_set(own), dataset.table
    times = np.arange(1.0, len(table) + 1) if dataset.time is None else dataset.time.to_numpy()
    frame = dataset.values[[*series.keys, *series.targets]].assign(**{series.name: times})
    history = series.history(frame.take(dataset.timeline))
    table_rows = dataset.timeline[history.order]
    labelled = np.isin(np.arange(len(history)), history.labelled)
    dates, first_rows = np.unique(history.times[labelled], return_index=True)
    periods = series.calendar.periods(dates)
    chosen = periods.searchsorted(_origins(periods, steps, trainer.count, series.season))

    pins: Chosen = {
        "split.method": "ordered",
        "split.test": 0.0,
        "data.exclude_rows": [],
        "data.series": own.keys,
    }
    settings = with_values(trainer.settings, pins | ({} if own.name else {"data.lags": own.lags}))
    seen, predictions = [], []
    for number, date in enumerate(dates[chosen]):
        later = history.times > date
        origins = history.last_before(later)
        ahead = history.positions - history.positions[origins]
        wanted = later & ~later[origins] & labelled[origins] & (ahead > 0) & (ahead <= steps)
        rows = np.flatnonzero(wanted)
        # The model gets a table that ends at the origin, so nothing later can reach it.
        model = trainer.fit(table.take(np.sort(table_rows[~later])), settings)
        found = _forecast(model, table.take(table_rows[rows]), ahead[rows], trainer.wait)
        scored = labelled[rows]
        predictions.append(taken(found, scored))
        seen.append(
            pd.DataFrame(series.columns(history, rows[scored], origins[rows[scored]]) | {ORIGIN: number})
        )
    values, forecasts = pd.concat(seen, ignore_index=True), joined(predictions)
    last_rows = table_rows[labelled][first_rows[chosen]]
    return {
        "method": "backtest",
        "steps": steps,
        "season": series.season,
        "origins": table.text(own.name, last_rows) if own.name else [str(row + 1) for row in last_rows],
        "ignored": dataset.ignored,
        "warnings": dataset.warnings,
        "targets": {
            name: _scores(series, name, values, forecasts[name], steps, len(chosen)) for name in forecasts
        },
    }


def _as_set(series: Series | SeriesSet) -> SeriesSet:
    """The series as a set that gives its simple forecasts, which use the targets' past alone."""
    if isinstance(series, SeriesSet):
        # The inputs' effects were fitted on rows that lie after the origins.
        return replace(series, remainders=[replace(each, effects=[]) for each in series.remainders])
    return SeriesSet(
        name=series.name or "(row)",
        keys=[],
        remainders=[Remainder(name, logged=False, robust=False, resolution=1.0) for name in series.targets],
        others=[],
        compared=[],
        lags=1,
        season=series.season,
        horizon=series.season,
        calendar=series.calendar,
    )


def _forecast(
    model: Model, later: Table, ahead: Rows, on_progress: OnProgress
) -> dict[str, NumberPredictions]:
    """The forecasts for the `later` rows, which lie so many steps `ahead`. Their targets are not read."""
    encoder, steps = model.encoder, int(ahead.max(initial=1))
    series = forecastable(encoder.series, (), steps)
    if isinstance(series, Series):
        inputs, _ = future_inputs(model, series, steps, later)
        return taken(simulate(model, series, steps, inputs, on_progress), ahead - 1)
    readings = [reading for reading in encoder.readings if reading.name not in series.targets]
    history, rows = series.extended(pd.DataFrame(read_columns(later, readings, [])))
    return forecast_rows(model, history, rows, history.origins(1)[rows], [], on_progress)[1]


def _origins(known: np.ndarray, steps: int, count: int, season: int) -> np.ndarray:
    """Periods with known values, at most `steps` apart, as late as can be and all in the later half."""
    last = known.searchsorted(known[-1] - steps, "right") - 1
    stride = min(steps, (last - len(known) // 2 + 1) // (count - 1))
    if stride < 1:
        raise InputError(
            f"A backtest of {steps} steps from {count} origins needs about "
            f"{2 * (steps + count - 1)} periods, and the series has {len(known)}. "
            "Use fewer steps or origins (--folds)."
        )
    while gcd(stride, season) > 1:  # Otherwise every origin would lie at the same few points of the season.
        stride -= 1
    return known[last - stride * np.arange(count)[::-1]]


def _scores(
    series: SeriesSet, name: str, values: pd.DataFrame, forecast: NumberPredictions, steps: int, origins: int
) -> dict[str, Any]:
    actual = values[name].to_numpy()
    simple = {f"{score_name(each)}_rms": values[derived_name(name, each)] for each in SIMPLE_FORECASTS}
    squares = pd.DataFrame({"rms": forecast.predicted} | simple).sub(actual, axis=0) ** 2
    inside = ((forecast.low <= actual) & (actual <= forecast.high))[~np.isnan(forecast.low)]

    def rms_by(column: str, groups: range) -> dict[str, list[float | None]]:
        rms = squares.groupby(values[column]).mean().reindex(groups) ** 0.5
        return {str(key): [None if np.isnan(each) else float(each) for each in rms[key]] for key in rms}

    return {
        "kind": "number",
        **{str(key): float(mean**0.5) for key, mean in squares.mean().items()},
        **series_scores(series, name, values, forecast.predicted),
        "coverage": float(inside.mean()) if len(inside) else None,
        "by_step": rms_by(STEPS, range(1, steps + 1)),
        "by_origin": rms_by(ORIGIN, range(origins)),
        "by_series": by_series(series, name, values, forecast.predicted) if series.keys else [],
    }
