"""Find columns whose values repeat together far beyond chance, as a subject's attributes do.

The measure throughout is the match rate: the fraction of pairs of rows that agree in a set of columns.
A lift is a match rate divided by the rate that independent columns would have.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import prod

import numpy as np
import pandas as pd

from tui_nn.table.cells import Rows
from tui_nn.table.columns.kinds import subsample

MIN_GROUPS = 15
"""Fewer sets of repeated values are no evidence of subjects."""
MIN_LIFT = 8
"""How many times more often than by chance the values must match."""
MAX_FINE_RATE = 0.05
"""A column is fine-grained if two rows match in it at most this often."""
MIN_KEPT = 0.9
"""A column is constant within groups if this fraction of their pairs match in it too."""
MAX_SIZE_RATIO = 20
"""A group this many times the median size is a default, such as all zeros, and not a subject."""
MIN_CLEAR_COLUMNS = 3
"""This many fine-grained columns that repeat together are strong evidence."""
MAX_COLUMNS = 24
"""Every pair of columns is compared, so a wider table is screened first."""
MAX_SEEDS = 4
"""The number of pairs of columns from which a set is grown."""
MAX_GROWTH = 6
"""The number of columns that may be added to a pair, one at a time."""
MAX_PAIRS = 2000
"""The number of pairs of rows that screening samples for each column."""


@dataclass(frozen=True, eq=False)
class Column:
    """A column as codes, which are equal where its values are."""

    name: str
    codes: Rows  # From 0. Numbers are coded in their order.
    numeric: bool
    fractional: bool

    @cached_property
    def rate(self) -> float:
        """The column's own match rate."""
        return match_rate(self.codes)

    @cached_property
    def fine(self) -> bool:
        """Whether the column is fine-grained, so that two rows seldom match in it by chance."""
        # The attributes of a few subjects are fractions with few values, each about as common as the next.
        even = self.fractional and self.rate * (self.codes.max() + 1) < 1.5
        return bool(self.rate <= (2 * MAX_FINE_RATE if even else MAX_FINE_RATE))


def match_rate(codes: Rows) -> float:
    """The fraction of pairs of rows that have the same code."""
    sizes = np.bincount(codes)
    return float(sizes @ (sizes - 1)) / max(len(codes) * (len(codes) - 1), 1)


def joined(columns: Iterable[Rows]) -> Rows:
    """One code for each combination of the columns' codes."""
    groups, *others = columns
    for codes in others:
        groups = pd.factorize(groups * (codes.max() + 1) + codes)[0]
    return groups


def constant_within(groups: Rows, codes: Rows, min_kept: float = MIN_KEPT) -> bool:
    """Whether nearly all pairs of rows in the same group also have the same code."""
    return match_rate(joined([groups, codes])) >= min_kept * match_rate(groups)


def oversized(groups: Rows) -> np.ndarray:
    """Which rows are in a group far larger than the other groups of several rows."""
    sizes = np.bincount(groups)
    return sizes[groups] > MAX_SIZE_RATIO * np.median(sizes[sizes > 1] if sizes.max() > 1 else sizes)


def repeating_sets(columns: list[Column]) -> list[list[Column]]:
    """Sets of columns that reveal subjects, each grown from a pair that matches far beyond chance."""
    varied = _most_promising([column for column in columns if 0 < column.rate < MIN_KEPT])
    varied = _without_derived(sorted(varied, key=lambda column: column.rate))
    pairs = [pair for pair in combinations(varied, 2) if pair[0].fine]
    pairs.sort(key=lambda pair: -_excess(pair[0].codes, pair[1]))
    return [grown for pair in pairs[:MAX_SEEDS] if (grown := _grown(list(pair), varied))]


def clear_cut(chosen: Collection[Column], columns: list[Column]) -> bool:
    """Whether several fine columns repeat together, and no other does so in part.

    Families of similar things, such as related molecules, match in more and more columns by degrees.
    """
    groups = _groups(chosen)
    others = [column for column in columns if column.fine and column not in chosen]
    kept = [match_rate(joined([groups, column.codes])) / match_rate(groups) for column in others]
    several = sum(column.fine for column in chosen) >= MIN_CLEAR_COLUMNS
    return several and not any(0.2 < fraction < MIN_KEPT for fraction in kept)


def run_columns(columns: list[Column]) -> list[Column]:
    """Columns that hold still for a run of rows, and then jump together to unrelated values.

    This finds subjects whose rows are adjacent, even if they have only an age and a sex.
    """
    changes = {column: np.diff(column.codes) != 0 for column in columns}
    slow = [column for column in columns if 0 < changes[column].mean() < (1 - column.rate) / 4]
    for lead in sorted(slow, key=lambda column: column.rate):
        jumps = np.abs(np.diff(lead.codes))[changes[lead]]
        # Sorted rows, calendars and designed grids step to a neighbouring value.
        if not lead.numeric or len(jumps) < MIN_GROUPS or np.median(jumps) < max(3, lead.codes.max() / 8):
            continue
        together = [column for column in slow if changes[lead][changes[column]].mean() >= 0.8]
        if len(_without_derived(together)) > 1:
            return together
    return []


def _groups(columns: Iterable[Column]) -> Rows:
    return joined(column.codes for column in columns)


def _most_promising(columns: list[Column]) -> list[Column]:
    """The columns that most often match along with another. A sample of pairs keeps this quick."""
    if len(columns) <= MAX_COLUMNS:
        return columns
    codes = np.column_stack([column.codes.astype(np.int32) for column in columns])
    rates, random = np.array([column.rate for column in columns]), np.random.default_rng(0)
    lifts = np.zeros(len(columns))
    for index, column in enumerate(columns):
        if column.fine:
            order = np.argsort(column.codes + random.random(len(codes)))
            starts = subsample(np.flatnonzero(np.diff(column.codes[order]) == 0), MAX_PAIRS)
            matches = (codes[order[starts]] == codes[order[starts + 1]]).sum(axis=0)
            lift = matches / (rates * len(starts) + MIN_GROUPS)
            lift[index] = 0
            lift[index] = lift.max()
            lifts = np.maximum(lifts, lift)
    return [columns[index] for index in np.argsort(-lifts, kind="stable")[:MAX_COLUMNS]]


def _excess(groups: Rows, column: Column) -> float:
    """The lift of the column within the groups. A few lucky pairs of rows count for little."""
    few_pairs = MIN_GROUPS / len(groups) ** 2
    return match_rate(joined([groups, column.codes])) / (match_rate(groups) * column.rate + few_pairs)


def _grown(chosen: list[Column], columns: list[Column]) -> list[Column]:
    """Add the column that matches most beyond chance, until the set reveals subjects. Empty if none does."""
    for _ in range(MAX_GROWTH):
        groups = _groups(chosen)
        if (np.bincount(groups) > 1).sum() < MIN_GROUPS:
            break
        whole = [column for column in columns if constant_within(groups, column.codes)]
        if _reveals_subjects(whole):
            return _tightened(whole, columns)
        excess = {column: _excess(groups, column) for column in columns if column not in whole}
        if max(excess.values(), default=0) < 1.3:
            break
        chosen = [*whole, max(excess, key=excess.__getitem__)]
    return []


def _tightened(chosen: list[Column], columns: list[Column]) -> list[Column]:
    """Add the columns that match in most pairs. They are attributes too, and tell similar subjects apart."""
    groups = _groups(chosen)
    others = [column for column in columns if column not in chosen and column.rate < 0.3]
    wider = [*chosen, *(column for column in others if constant_within(groups, column.codes, 0.6))]
    return _tightened(wider, columns) if len(wider) > len(chosen) and _reveals_subjects(wider) else chosen


def _reveals_subjects(columns: list[Column]) -> bool:
    """Whether these columns repeat together too often for chance, correlation or a category to explain."""
    # Two columns of codes or words that match are one category under two names.
    if len(columns) < 3 and not any(column.fractional for column in columns):
        return False
    usual = ~oversized(_groups(columns))
    columns = [Column(c.name, c.codes[usual], c.numeric, c.fractional) for c in columns]
    groups = _groups(columns)
    rate, fine = match_rate(groups), [column for column in columns if column.fine]
    if not fine or (np.bincount(groups) > 1).sum() < MIN_GROUPS:
        return False
    # One column of codes or words may be a category, such as a town, that the coarser ones depend on.
    if len(fine) == 1 and not fine[0].fractional and _lift_within(fine[0], columns, rate) < MIN_LIFT:
        return False
    return _lift(columns, rate) >= MIN_LIFT and all(
        rate >= MIN_LIFT / 2 * _near_miss_rate(column, columns) for column in fine if column.numeric
    )


def _lift(columns: list[Column], rate: float) -> float:
    """The lift of the coarsest columns that tell the groups apart.

    It is near 1 in a grid, and where rows agree by chance in a price and a quantity and so in their total.
    """
    columns = sorted(columns, key=lambda column: -column.rate)
    groups, count = columns[0].codes, 1
    while count < len(columns) and (count < 2 or 0.97 * match_rate(groups) > rate):
        groups = joined([groups, columns[count].codes])
        count += 1
    return match_rate(groups) / prod(column.rate for column in columns[:count])


def _lift_within(category: Column, columns: list[Column], rate: float) -> float:
    """The lift among rows of one level. It is near 1 if the level alone explains why the others match."""
    others = (column for column in columns if column is not category)
    rates_within = [match_rate(_groups([category, other])) / category.rate for other in others]
    return rate / (category.rate * prod(rates_within))


def _near_miss_rate(column: Column, columns: list[Column]) -> float:
    """How often rows agree in the other columns and have adjacent values in this one.

    Measurements that are only correlated do so about as often as they match exactly.
    """
    others = _groups(other for other in columns if other is not column)
    sizes = pd.Series(others * (column.codes.max() + 2) + column.codes).value_counts()
    above = sizes.reindex(sizes.index + 1, fill_value=0)
    return float(sizes.to_numpy() @ above.to_numpy()) / len(others) ** 2


def _without_derived(columns: list[Column]) -> list[Column]:
    """Leave out each column that is a smooth function of an earlier one, as a charge is of minutes."""
    kept: list[Column] = []
    for column in columns:
        if not any(_derived(column, source) for source in kept):
            kept.append(column)
    return kept


def _derived(column: Column, source: Column) -> bool:
    """Whether `source` determines the column, and neighbouring values of it give similar results."""
    if not source.numeric or not constant_within(source.codes, column.codes):
        return False
    values = column.codes[np.unique(source.codes, return_index=True)[1]]
    shuffled = np.random.default_rng(0).permutation(values)
    return bool(np.abs(np.diff(values)).sum() <= np.abs(np.diff(shuffled)).sum() / 3)
