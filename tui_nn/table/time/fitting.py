"""Choose how a set of series is forecast: its season, lags, horizon and base forecast, from training rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Mask, Rows
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.kinds import subsample
from tui_nn.table.time.autoregression import fit_autoregression
from tui_nn.table.time.calendar import Calendar
from tui_nn.table.time.effects import YEAR_DAYS, Effect, fit_effects
from tui_nn.table.time.history import History
from tui_nn.table.time.layout import Layout
from tui_nn.table.time.opening import HOUR
from tui_nn.table.time.remainder import Remainder
from tui_nn.table.time.seasons import MAX_CALENDAR_SEASON, choose_season, find_season
from tui_nn.table.time.series_set import SeriesSet
from tui_nn.table.time.weighting import significant_weight

USUAL_LAGS = 12
MIN_HORIZON = 6
USUAL_HORIZON = 24
MAX_ZEROS = 0.1
"""With more zeros, the mean lies far from the median, and a robust loss would miss it."""
MAX_VOTERS = 200
"""This many series decide the season."""
MIN_SEASON_VOTES = 0.15
MAX_EFFECT_ROWS = 100_000
MIN_YEARS = 1.5
"""With less, a yearly pattern cannot be told from a trend that bends."""
MAX_ORDER = 30
MIN_AUTOREGRESSION_GAIN = 0.05
"""It is judged on the rows that it was fitted on, so a smaller cut in the squared error does not last."""
MAX_AUTOREGRESSION_CELLS = 2_000_000


def fit_series_set(
    history: History, layout: Layout, targets: list[str], inputs: list[str], data: Data, train: Mask
) -> SeriesSet:
    """The series in `history`, without their last rows. `inputs` are its other columns."""
    season = _season(history, layout.calendar, targets[0], train)
    longest = int(np.bincount(history.series[train]).max())
    lags = max(1, min(USUAL_LAGS, longest // 3)) if data.lags == "auto" else data.lags
    if lags + 2 > longest:
        raise InputError(
            f"data.lags is {lags}, so training needs at least {lags + 2} rows, not {longest}. Lower it."
        )
    usual_horizon = max(MIN_HORIZON, min(2 * season, max(season, USUAL_HORIZON)))
    others = [name for name in inputs if history.frame[name].groupby(history.series).nunique().max() > 1]
    series = SeriesSet(
        name=data.order,
        keys=layout.keys,
        remainders=[],
        others=others,
        compared=[name for name in others if layout.keys and history.frame[name].dtype.kind == "f"],
        lags=lags,
        season=season,
        horizon=usual_horizon if data.horizon in ("auto", 0) else int(data.horizon),
        calendar=layout.calendar,
    )
    return replace(series, remainders=[_remainder(series, history, name, data, train) for name in targets])


def with_blend(series: SeriesSet, values: pd.DataFrame, stretches: Rows) -> SeriesSet:
    """The series with each autoregression's weight, chosen on the training rows' `values`."""
    remainders = []
    for remainder in series.remainders:
        actual = values[remainder.target].to_numpy()
        errors = remainder.removed(np.log(actual) if remainder.logged else actual, values)
        cycles = remainder.removed(replace(remainder, autoregression_weight=1.0).of(values), values)
        weight = significant_weight(cycles, errors, stretches)
        helps = np.square(errors - weight * cycles).sum() < (1 - MIN_AUTOREGRESSION_GAIN) * errors @ errors
        remainders.append(replace(remainder, autoregression_weight=weight if helps else 0.0))
    return replace(series, remainders=remainders)


def _season(history: History, calendar: Calendar, target: str, train: Mask) -> int:
    """One of the calendar's cycles, or else the season that most series show in their autocorrelation."""
    values = pd.Series(history.frame[target].to_numpy(), history.positions)[train]
    each_series = [
        own for _, (_, own) in zip(range(MAX_VOTERS), values.groupby(history.series[train]), strict=False)
    ]
    # Missing periods are filled in, so that each value keeps its place in the season.
    lines = [np.interp(np.arange(own.index[0], own.index[-1] + 1), own.index, own) for own in each_series]
    if seasons := calendar.seasons:
        by_minutes = calendar.unit == "microseconds" and calendar.step <= HOUR / 2
        if by_minutes and seasons[1] <= min(MAX_CALENDAR_SEASON, max(map(len, lines)) / 2):
            seasons = seasons[1:]  # A day's pattern includes any pattern within the hour.
        return choose_season(lines, seasons)
    votes = Counter(season for season in map(find_season, lines) if season > 1)
    return next(
        (season for season, count in votes.most_common(1) if count >= MIN_SEASON_VOTES * len(lines)), 1
    )


def _remainder(series: SeriesSet, history: History, target: str, data: Data, train: Mask) -> Remainder:
    values = history.frame[target].to_numpy()[train]
    logged = data.target_transform == "log" and bool(values.min() > 0)
    distinct = np.unique(np.log(values) if logged else values)
    resolution = float(np.diff(distinct).min()) if len(distinct) > 1 else 1.0
    remainder = Remainder(target, logged, bool(np.mean(values == 0) <= MAX_ZEROS), resolution)
    remainder = replace(remainder, effects=_effects(series, history, remainder, train))

    line = series.smoothed_line(history, remainder)
    has_next = train[:-1] & train[1:] & (np.diff(history.periods) == 1)
    origins = subsample(np.flatnonzero(has_next), MAX_AUTOREGRESSION_CELLS // series.window)
    windows, following = history.windows(line, origins, series.window), line[history.positions[origins] + 1]
    order = min(max(series.season + 1, series.lags), MAX_ORDER)
    return replace(remainder, autoregression=fit_autoregression(windows, following, order))


def _effects(series: SeriesSet, history: History, remainder: Remainder, train: Mask) -> list[Effect]:
    rows = np.flatnonzero(train)[:MAX_EFFECT_ROWS]
    frame, numbers = history.frame.take(rows), history.series[rows]
    y = frame[remainder.target]
    if remainder.logged:
        y = y.apply(np.log)
    elif series.keys:
        y = (y / y.abs().groupby(numbers).transform("mean")).fillna(0)
    time = None
    if history.times.dtype.kind == "M":
        days = as_numbers(history.times[rows])
        season_days = series.season * np.median(np.abs(np.diff(days)))
        if np.ptp(days) >= MIN_YEARS * YEAR_DAYS and season_days < YEAR_DAYS / 12:
            time = series.name
    return fit_effects(
        frame, y.to_numpy(), series.others, time, numbers, history.periods[rows], series.season
    )
