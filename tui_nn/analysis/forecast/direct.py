"""Forecast a set of series directly: every step of every series is one row for the ensemble."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from tui_nn.model import Model, NumberPredictions
from tui_nn.progress import OnProgress, in_turn, split_progress
from tui_nn.table import NumberTarget, SeriesSet
from tui_nn.table.cells import Rows, with_columns
from tui_nn.table.time.history import History
from tui_nn.table.time.series_set import STEPS

SCENARIOS = 8
"""Inputs that are not known ahead take the values of this many past seasons in turn."""


def forecast_rows(
    model: Model,
    history: History,
    rows: Rows,
    origins: Rows,
    unknown: Collection[str],
    on_progress: OnProgress,
) -> tuple[pd.DataFrame, dict[str, NumberPredictions]]:
    """The values of `rows` as seen from their origins, and each target's forecasts for them.

    The inputs in `unknown` are not read from the rows. The forecast is then the mean over scenarios from
    the past, and its interval allows for their spread.
    """
    series = model.encoder.series
    assert isinstance(series, SeriesSet)
    on_deriving, on_predicting = split_progress(on_progress, 1, 1)
    values = pd.DataFrame(series.columns(history, rows, origins, on_deriving), copy=False)
    scenarios = list(_scenarios(series, history, values, origins, unknown)) if unknown else [values]
    found = [model.predict_values(each, None, step) for each, step in in_turn(scenarios, on_predicting)]
    forecasts = {}
    for target in model.encoder.targets:
        assert isinstance(target, NumberTarget)
        parts = [
            each for predictions in found if isinstance(each := predictions[target.name], NumberPredictions)
        ]
        forecasts[target.name] = _pooled(parts, model.settings.decision.interval, target.bounds)
    return values, forecasts


def _scenarios(
    series: SeriesSet, history: History, values: pd.DataFrame, origins: Rows, unknown: Collection[str]
) -> Iterator[pd.DataFrame]:
    """The values with the unknown inputs as they were at the same place in each of the last seasons."""
    steps = np.nan_to_num(values[STEPS].to_numpy()).astype(int)
    latest = history.positions[origins] + (steps - 1) % series.season + 1 - series.season
    seasons_known = np.maximum((latest - history.starts[origins]) // series.season + 1, 1)
    for back in range(SCENARIOS):
        positions = np.maximum(latest - back % seasons_known * series.season, history.starts[origins])
        sources = history.positions.searchsorted(positions, "right") - 1
        past = {name: history.frame[name].values[sources] for name in unknown}
        yield with_columns(values, past | series.changes(history, past, origins))


def _pooled(parts: list[NumberPredictions], level: float, bounds: tuple[float, float]) -> NumberPredictions:
    """The mean of the scenarios' forecasts. The variance between them adds to that within each."""
    from scipy.special import ndtri

    if len(parts) == 1:
        return parts[0]
    predicted, low, high = (
        np.mean([getattr(part, name) for part in parts], 0) for name in ("predicted", "low", "high")
    )
    between = ndtri(0.5 + level / 2) * np.std([part.predicted for part in parts], axis=0, ddof=1)
    low, high = (
        predicted - np.hypot(predicted - low, between),
        predicted + np.hypot(high - predicted, between),
    )
    return NumberPredictions(predicted, low.clip(*bounds), high.clip(*bounds))
