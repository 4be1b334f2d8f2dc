"""Find whether a table holds regular time series, and which columns tell them apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Mask, Rows, Table, is_text
from tui_nn.table.columns.kinds import infer_column, told_kind
from tui_nn.table.columns.names import is_class_name
from tui_nn.table.preparing.proposal import propose_target
from tui_nn.table.preparing.roles import reserved
from tui_nn.table.splitting.repeats import joined
from tui_nn.table.splitting.subjects import group_units
from tui_nn.table.time.calendar import Calendar
from tui_nn.table.time.opening import HOUR, may_repeat

MIN_REGULAR = 0.6
"""In a series, this fraction of the rows come one period after the row before."""
STEP_TOLERANCE = 0.1
MIN_MEAN_LENGTH = 4
"""A column whose values have fewer rows than this does not name series."""
MAX_CANDIDATES = 12
MAX_KEYS = 3
MAX_CLOCK_CHANGES = 0.05
"""If a greater fraction of the rows repeat a time, the end of summer time is not the cause."""


@dataclass(frozen=True)
class Layout:
    """How a table's rows form series."""

    keys: list[str]  # The columns that tell the series apart. With none, there is one series.
    calendar: Calendar
    regular: bool
    repeats: Rows  # [repeats, 2]: pairs of table rows with the same series and time, but for clock changes.


def find_layout(table: Table, settings: Settings, times: Any, kept: Mask) -> Layout | None:
    """The series in the `kept` rows. None for a table of events, or if the settings ask for no forecasts."""
    data, split = settings.data, settings.split
    if data.series and times is None:
        raise InputError("data.series needs a time column. Name it in data.order.")
    wanted = data.series or (data.horizon != 0 and split.method not in ("random", "group"))
    if times is None or not wanted or data.lags == 0 or data.one_hot or settings.model != "mlp":
        return None
    rows = np.flatnonzero(kept & ~pd.isna(times))
    if data.series:
        keys = list(dict.fromkeys(table.find(name, "data.series") for name in data.series))
        return _named_layout(table, settings, keys, times, rows)
    alone = _layout([], np.zeros(len(table), np.intp), times, rows)
    if alone is None:
        return None
    if not len(alone.repeats):
        return alone if alone.regular or data.lags != "auto" or not _other_columns(table, settings) else None
    return next(_guessed_layouts(table, settings, times, rows), None)


def for_series(table: Table, settings: Settings, layout: Layout, kept: Mask) -> Settings:
    """The settings by which a table of series is read: counts are numbers, and the split is by time alone."""
    data = settings.data
    alone = not set(_other_columns(table, settings)) - set(layout.keys)
    counts = [name for name in _targets(table, settings) if _is_count(table, name, settings, kept, alone)]
    data = data.model_copy(update={"numbers": [*data.numbers, *counts]})
    return settings.model_copy(
        update={"data": data, "split": settings.split.model_copy(update={"detect": False})}
    )


def _named_layout(table: Table, settings: Settings, keys: list[str], times: Any, rows: Rows) -> Layout:
    if taken := {settings.data.order, *_targets(table, settings)}.intersection(keys):
        raise InputError(f"{min(taken)!r} is the time or a target, so it cannot be in data.series.")
    layout = _layout(keys, joined(_codes(table, name) for name in keys), times, rows)
    if layout is None:
        raise InputError("No series in data.series has rows at two different times. Name other columns.")
    if len(layout.repeats):
        first, second = layout.repeats[0].tolist()
        shown = ", ".join(table.text(name, layout.repeats[0])[0] for name in (*keys, settings.data.order))
        raise InputError(
            f"Both {table.place(first)} and {table.place(second)} are {shown!r}, but a series has one row "
            "for each time. Add the column that tells them apart to data.series, or leave one of them out."
        )
    return layout


def _guessed_layouts(table: Table, settings: Settings, times: Any, rows: Rows) -> Iterator[Layout]:
    """The sets of columns that, with the time, identify each row at a regular step, smallest first."""
    taken = {settings.data.order, settings.data.weight, settings.split.column, *_targets(table, settings)}
    names = [name for name in table.names if name not in taken and _may_be_key(table, name)]
    # Words make better names for series than numbers, which may be the size of each shop.
    names.sort(key=lambda name: any(map(str.isalpha, table.text(name, rows[:1])[0])), reverse=True)
    codes = {name: _codes(table, name) for name in names[:MAX_CANDIDATES]}
    # A quick test on the rows of one time spares sorting the table for most sets.
    ordinary = rows[~may_repeat(times[rows])] if not may_repeat(times[rows]).all() else rows
    one_time = ordinary[times[ordinary] == pd.Series(times[ordinary]).mode().to_numpy()[0]]
    for size in range(1, MAX_KEYS + 1):
        for keys in combinations(codes, size):
            if not pd.Index(joined(codes[name][one_time] for name in keys)).is_unique:
                continue
            series = joined(codes[name] for name in keys)
            if len(pd.unique(series[rows])) * MIN_MEAN_LENGTH > len(rows):
                continue
            layout = _layout([name for name in table.names if name in keys], series, times, rows)
            if layout and layout.regular and not len(layout.repeats):
                yield layout


def _layout(keys: list[str], series: Rows, times: Any, rows: Rows) -> Layout | None:
    """None if no series has two different times."""
    rows = rows[np.lexsort((times[rows], series[rows]))]
    times, same_series = times[rows], np.diff(series[rows]) == 0
    repeated = same_series & (times[1:] == times[:-1])
    follows = same_series & ~repeated
    if not follows.any():
        return None
    calendar = Calendar.fit_many(times, follows)
    steps = np.diff(calendar.counts(times))[follows] / calendar.step
    regular = np.mean(np.abs(steps - 1) <= STEP_TOLERANCE) >= MIN_REGULAR
    hourly = times.dtype.kind == "M" and np.median(np.diff(times)[follows].astype(np.int64)) <= HOUR
    if hourly and repeated.mean() <= MAX_CLOCK_CHANGES:
        repeated &= ~may_repeat(times[1:])
    return Layout(keys, calendar, bool(regular), np.column_stack([rows[:-1][repeated], rows[1:][repeated]]))


def _codes(table: Table, name: str) -> Rows:
    """A code from 0 for each value. All blanks have the same one."""
    return np.maximum(group_units(table.columns[name]), -1).astype(np.intp) + 1


def _may_be_key(table: Table, name: str) -> bool:
    cells = table.columns[name]
    if not is_text(cells) and (cells[:1000].to_numpy() % 1 > 0).any():
        return False
    return bool(1 < len(pc.unique(cells)) <= len(table) / MIN_MEAN_LENGTH)


def _targets(table: Table, settings: Settings) -> list[str]:
    return settings.data.targets or [propose_target(table, settings)[0]]


def _other_columns(table: Table, settings: Settings) -> list[str]:
    taken = {settings.data.order, *_targets(table, settings), *reserved(settings)}
    return [name for name in table.names if name not in taken]


def _is_count(table: Table, name: str, settings: Settings, kept: Mask, alone: bool) -> bool:
    """Whether a target of a few whole numbers is an amount. With other inputs, 0 and 1 are classes."""
    if told_kind(table, name, settings.data):
        return False
    column = infer_column(table, name, settings.data, np.flatnonzero(kept))
    if column.reading.kind != "number":
        return False
    values = column.parsed.values[kept & ~np.isnan(column.parsed.values)]
    if (values % 1).any():
        return False
    if np.isin(values, (0, 1)).all():
        return alone and not is_class_name(name)
    return bool(alone or np.mean(values == 0) >= 0.5)
