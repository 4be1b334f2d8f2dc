"""Choose the units of an automatic split from the table's dates and subjects.

Only the inputs and the columns' names decide. The target is used to stratify, and for nothing else.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from tui_nn.settings import Settings
from tui_nn.table.cells import Rows, Table
from tui_nn.table.preparing.proposal import propose_target
from tui_nn.table.preparing.roles import reserved
from tui_nn.table.splitting.chronology import Chronology, find_chronology
from tui_nn.table.splitting.names import names_event, names_id, names_subject
from tui_nn.table.splitting.splitter import Splitter
from tui_nn.table.splitting.subjects import Subjects, find_subjects

MIN_ROWS = 30
"""In a smaller table, order and repeats are too often chance."""
END_COLUMNS = 100
"""In a wide table, only this many columns at each end are read, and those with a telling name."""
LATEST_FRACTION = 0.2
MAX_TEST_SUBJECT = 0.15
"""A subject with a greater fraction of the rows would be most of the test sample, so it trains."""


def with_structure(splitter: Splitter, table: Table, settings: Settings) -> Splitter | None:
    """A splitter by the dates or subjects detected in the table, with its reason; None if it has neither."""
    if len(table) < MIN_ROWS:
        return None
    names, set_aside = _candidates(table, settings), reserved(settings)
    inputs = [name for name in names if name not in set_aside]
    if splitter.in_order and len(inputs) < 2:
        return None  # It may become a lagged series, which needs a strict order.
    subjects = find_subjects(table, names, inputs)
    if splitter.in_order:
        if not subjects or _persist(subjects.units, splitter.units):
            return None
        return replace(
            splitter, units=_by_arrival(subjects.units, splitter.units), reason=_described(subjects)
        )
    time = find_chronology(table, names, settings.data, subjects.units if subjects else None)
    if time and (not subjects or _are_times(subjects, time) or _persist(subjects.units, time.ranks)):
        reason = _dated(time) + (", from which data.order would forecast" if inputs == [time.column] else "")
        return replace(splitter, units=_dated_units(time.ranks), in_order=True, by="time", reason=reason)
    if not subjects:
        return None
    splitter = replace(
        splitter, by="subject", subject="" if subjects.column in set_aside else subjects.column
    )
    if time:
        reason = f"{_described(subjects)} and {_dated(time)}"
        return replace(splitter, units=_by_arrival(subjects.units, time.ranks), in_order=True, reason=reason)
    strata = _strata(subjects.units, splitter.classes)
    return replace(splitter, classes=strata, units=subjects.units, reason=_described(subjects))


def _candidates(table: Table, settings: Settings) -> list[str]:
    """The columns that may hold times or subjects. Ignored columns and the rows' label count too."""
    data = settings.data
    targets = data.targets or [propose_target(table, settings)[0]]
    taken = {*targets, data.order, data.weight, settings.split.column}
    names = [name for name in table.names if name not in taken]
    ends = {*names[:END_COLUMNS], *names[-END_COLUMNS:], *data.dates}
    return [
        name for name in names if name in ends or names_subject(name) or names_id(name) or names_event(name)
    ]


def _persist(subjects: Rows, times: Rows) -> bool:
    """Whether most of the latest rows belong to subjects that were seen before."""
    latest = times >= np.quantile(times, 1 - LATEST_FRACTION)
    return bool(np.isin(subjects[latest], subjects[~latest]).mean() >= 0.5)


def _are_times(subjects: Subjects, time: Chronology) -> bool:
    """Whether each subject lies within one time, as rows that share a day's weather do."""
    return not subjects.column and bool((pd.Series(time.ranks).groupby(subjects.units).nunique() == 1).all())


def _dated_units(ranks: Rows) -> Rows:
    """A unit for each time. Undated rows come before all others, so they train."""
    return np.where(ranks < 0, np.arange(len(ranks)) - len(ranks), ranks)


def _by_arrival(subjects: Rows, times: Rows) -> Rows:
    """The subjects, numbered in the order of their first dated rows."""
    first = pd.Series(times).where(times >= 0).groupby(subjects).min().fillna(-1).to_numpy()
    return np.argsort(np.argsort(first, kind="stable"))[subjects]


def _strata(subjects: Rows, classes: Rows) -> Rows:
    """For each row, the rarest class of its subject, so that rare classes reach every sample."""
    classes = classes.astype(np.intp) + 1  # A blank target is -1.
    counts = np.bincount(classes)
    counts[0] = len(classes) + 1
    rarity = np.argsort(np.argsort(counts, kind="stable"))
    strata = pd.Series(rarity[classes]).groupby(subjects).transform("min").to_numpy()
    # The splitter keeps one unit of each stratum for training, so a large subject gets a stratum of its own.
    large = np.bincount(subjects)[subjects] > MAX_TEST_SUBJECT * len(subjects)
    return np.where(large, len(counts) + subjects, strata)


def _dated(time: Chronology) -> str:
    return (
        f"the rows follow {time.column!r}"
        if time.followed
        else f"{time.column!r} says when each row happened"
    )


def _described(subjects: Subjects) -> str:
    if subjects.column:
        return f"{subjects.column!r} names {subjects.count:,} subjects"
    shown, more = subjects.evidence[:3], len(subjects.evidence) - 3
    listed = ", ".join(map(repr, shown)) + (f" and {more} more" if more > 0 else "")
    return f"the values of {listed} repeat together as if from {subjects.count:,} subjects"
