"""Find the date that a table's rows follow."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Rows, Table, is_text
from tui_nn.table.columns.kinds import infer_column
from tui_nn.table.splitting.names import names_birth, names_event, words

MIN_TIMES = 10
"""Fewer different dates cannot fill a test sample and five folds."""
MAX_TIED_FRACTION = 0.3
"""The largest fraction of the rows that may be undated, or have one date."""
MIN_AGREEMENT = 0.9
"""Rows are sorted by a date if this fraction of steps go one way, or its rank correlation is this high."""
HEAD_ROWS = 50
_DATE_LIKE = re.compile(
    r"\d[-/.] ?\d+[-/.] ?\d|\d{4}[-/ ]?[MQ]\d|\d{4}[-/]\d|\d[-/]\d{4}|[a-z]{3}.*\d\d", re.I
)
_DATE_WORDS = {"date", "datetime", "timestamp"}
_COUNTERS = (["year"], ["month"], ["week"], ["day"], ["period"])


@dataclass(frozen=True)
class Chronology:
    """A column that puts a table's rows in time order."""

    column: str
    ranks: Rows  # Per table row, from 0 for the earliest time. An undated row has -1.
    followed: bool  # Whether the file is in this order. If not, only the column's name chose it.


def find_chronology(table: Table, names: list[str], data: Data, subjects: Rows | None) -> Chronology | None:
    """The best of these columns to order the rows by: one they are sorted by, else one named as an event."""
    found = []
    for name in names:
        if not _may_be_time(table, name, data) or not (ranked := _ranks(table, name, data)):
            continue
        ranks, is_date = ranked
        followed = _sorted(ranks)
        # A day or a week that starts again for each subject counts from its own start, not the calendar's.
        if is_date or words(name) == ["year"]:
            followed = followed or _sorted_within(ranks, subjects)
        if followed or (is_date and names_event(name)):
            found.append(Chronology(name, ranks, followed))
    return max(
        found, key=lambda time: (time.followed, names_event(time.column), time.ranks.max()), default=None
    )


def time_ranks(times: np.ndarray) -> Rows:
    """Each time's rank among the distinct times, from 0. A blank has -1."""
    return np.asarray(pd.factorize(times, sort=True)[0], np.intp)


def _may_be_time(table: Table, name: str, data: Data) -> bool:
    """A quick look that spares most columns a full reading."""
    if names_birth(name):
        return False
    if name in data.dates or table.kinds.get(name) == "date":
        return True
    if _DATE_WORDS.intersection(words(name)) or words(name) in _COUNTERS:
        return True
    cells = table.columns[name]
    return is_text(cells) and any(_DATE_LIKE.search(text[:40]) for text in table.text(name, slice(HEAD_ROWS)))


def _ranks(table: Table, name: str, data: Data) -> tuple[Rows, bool] | None:
    """The column's ranks, and whether it holds dates. None if it cannot order a split."""
    try:
        column = infer_column(table, name, data, np.arange(len(table)))
    except InputError:
        return None  # If the column is an input, reading the inputs reports this.
    # Dates also come as numbers: 20240131, a spreadsheet's serial days, or seconds since 1970.
    named = bool(_DATE_WORDS.intersection(words(name))) and names_event(name)
    kind = column.reading.kind
    if kind != "date" and not (kind == "number" and (named or words(name) in _COUNTERS)):
        return None
    ranks = time_ranks(column.parsed.values)
    if ranks.max() + 1 < MIN_TIMES or np.bincount(ranks + 1).max() > MAX_TIED_FRACTION * len(ranks):
        return None
    # A "date" that never passes 31 is the day of the month.
    return ranks, kind == "date" or (named and np.nanmax(column.parsed.values) > 31)


def _sorted(ranks: Rows) -> bool:
    """Whether the whole file runs from early to late, or from late to early, give or take a little."""
    rows = np.flatnonzero(ranks >= 0)
    return bool(abs(np.corrcoef(rows, ranks[rows])[0, 1]) >= MIN_AGREEMENT)


def _sorted_within(ranks: Rows, subjects: Rows | None) -> bool:
    """Whether long stretches of the file are sorted, or the rows of each subject."""
    dated = ranks >= 0
    steps = np.diff(ranks[dated])
    if _one_way(steps):
        return True
    return subjects is not None and _one_way(steps[np.diff(subjects[dated]) == 0])


def _one_way(steps: Rows) -> bool:
    """Whether there are enough steps, and nearly all of them rise or nearly all fall."""
    rising, falling = int((steps > 0).sum()), int((steps < 0).sum())
    return max(rising, falling) >= max(MIN_AGREEMENT * (rising + falling), 2 * MIN_TIMES)
