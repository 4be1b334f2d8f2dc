"""Find subjects that have several rows each, such as patients, customers or shops."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Rows, Table, as_text, is_text
from tui_nn.table.columns.kinds import subsample
from tui_nn.table.columns.levels import level_key, read_levels, renamed
from tui_nn.table.columns.numbers import read_numbers
from tui_nn.table.splitting.names import names_category, names_id, names_subject
from tui_nn.table.splitting.repeats import (
    Column,
    clear_cut,
    constant_within,
    joined,
    oversized,
    repeating_sets,
    run_columns,
)

MIN_SUBJECTS = 10
"""Fewer cannot fill a test sample and five folds."""
MIN_IDS = 30
"""An ID of something unknown with fewer values is taken for a category."""
MIN_REPEATED = 0.1
"""With a smaller fraction of rows in subjects of several rows, a random split flatters little."""
MIN_REPEATED_IF_UNSURE = 0.7
"""Weak evidence must cover most rows, because counts and their ratios often coincide in a minority."""
MAX_SUBJECT_FRACTION = 0.5
"""A subject with more of the rows leaves too few to test on."""
SAMPLE_ROWS = 20_000
HEAD_ROWS = 50
_SERIAL = re.compile(r"([A-Za-z]+)[-_ ]?\d+")


@dataclass(frozen=True)
class Subjects:
    """The subject of each row, and how the subjects were found."""

    units: Rows  # Per table row, from 0.
    column: str  # The column that names them, if one does.
    evidence: list[str]  # Otherwise, the columns whose values repeat together.

    @property
    def count(self) -> int:
        """The number of subjects."""
        return int(self.units.max()) + 1


def group_units(cells: Cells) -> Rows:
    """A code for each value, whatever its spelling. Each blank row has a negative code of its own."""
    groups = read_levels(cells, {})
    codes = renamed(groups.codes, [level_key(group) for group in groups.categories.tolist()]).codes
    return np.where(codes < 0, -1 - np.arange(len(codes)), codes)


def find_subjects(table: Table, names: list[str], inputs: list[str]) -> Subjects | None:
    """Subjects that one of the columns `names` identifies, or else that repeated `inputs` reveal."""
    named = sorted(_named(table, names), key=lambda subjects: -subjects.count)
    if not named:
        return _coarsest(list(_inferred(table, inputs)))
    chosen = named[0]
    for coarser in named[1:]:
        # Keeping a customer whole keeps each of that customer's orders whole too.
        if coarser.count >= MIN_IDS and constant_within(chosen.units, coarser.units):
            chosen = coarser
    return chosen


def _named(table: Table, names: list[str]) -> Iterator[Subjects]:
    """The subjects of each column whose name or values look like an ID that repeats."""
    serials = [name for name in names if _serials(table, name)]
    for name in names:
        known = names_subject(name)
        # Where several columns hold serials, that is only how the table writes its categories.
        if not known and (names_category(name) or not (names_id(name) or serials == [name])):
            continue
        cells = table.columns[name]
        head = _column(name, cells[:SAMPLE_ROWS], table.decimal)
        if head.fractional or (known and not names_subject(name, numeric=head.numeric)):
            continue
        if len(pc.unique(cells)) > (1 - MIN_REPEATED / 2) * len(table):
            continue  # Too few rows repeat, and this is far quicker than comparing spellings.
        units = group_units(cells)
        subjects = Subjects(pd.factorize(units)[0], name, [])
        if units.max() + 1 >= (MIN_SUBJECTS if known else MIN_IDS) and _splittable(subjects):
            yield subjects


def _serials(table: Table, name: str) -> bool:
    """Whether the cells are one prefix and a number, such as P017."""
    if not is_text(table.columns[name]) or not _SERIAL.fullmatch(table.text(name, slice(1))[0]):
        return False
    serials = [_SERIAL.fullmatch(text) for text in table.text(name, slice(HEAD_ROWS)) if text]
    return len({serial and serial[1] for serial in serials}) == 1


def _inferred(table: Table, names: list[str]) -> Iterator[Subjects]:
    """The subjects of each set of columns whose values repeat together."""
    if len(names) < 2:
        return
    table = table.only(names)
    sample = _columns(table.take(subsample(np.arange(len(table)), SAMPLE_ROWS)))
    head = sample if len(table) <= SAMPLE_ROWS else _columns(table.take(np.arange(SAMPLE_ROWS)))
    found = {frozenset(columns): sample for columns in repeating_sets(sample)}
    for columns, among in (found | {frozenset(run_columns(head)): head}).items():
        if not columns or _is_category(joined(column.codes for column in columns), among):
            continue
        subjects = _by_values(table, {column.name for column in columns})
        copies = len(columns) == len(names) and any(column.fractional for column in columns)
        sure = copies or clear_cut(columns, among)
        if _splittable(subjects, MIN_REPEATED if sure else MIN_REPEATED_IF_UNSURE):
            yield subjects


def _coarsest(found: list[Subjects]) -> Subjects | None:
    """The largest subjects. Of findings that are nearly the same, the one with the most evidence."""
    min_count = min((subjects.count for subjects in found), default=0)
    alike = [subjects for subjects in found if subjects.count <= 1.25 * min_count]
    return max(alike, key=lambda subjects: len(subjects.evidence), default=None)


def _is_category(groups: Rows, columns: list[Column]) -> bool:
    """Whether the groups are only a category's levels, as when each state comes with its tax rate."""
    return any(
        names_category(column.name)
        and not column.fractional
        and constant_within(column.codes, groups)
        and constant_within(groups, column.codes)
        for column in columns
    )


def _by_values(table: Table, chosen: set[str]) -> Subjects:
    names = [name for name in table.names if name in chosen]
    groups = joined(_codes(table.columns[name]) for name in names)
    units = np.where(oversized(groups), -1 - np.arange(len(groups)), groups)
    return Subjects(pd.factorize(units)[0], "", names)


def _splittable(subjects: Subjects, min_repeated: float = MIN_REPEATED) -> bool:
    """Whether the subjects are many enough to split by, and repeat enough for that to matter."""
    sizes, rows = np.bincount(subjects.units), len(subjects.units)
    repeated = sizes[sizes > 1].sum() >= min_repeated * rows
    return bool(repeated and len(sizes) >= MIN_SUBJECTS and sizes.max() <= MAX_SUBJECT_FRACTION * rows)


def _columns(table: Table) -> list[Column]:
    return [_column(name, cells, table.decimal) for name, cells in table.columns.items()]


def _column(name: str, cells: Cells, decimal: str) -> Column:
    numbers, unread = read_numbers(cells, decimal or ".", name)
    if unread.mean() > 0.1:
        return Column(name, _codes(cells), numeric=False, fractional=False)
    codes = np.unique(numbers, return_inverse=True)[1]
    return Column(name, codes, numeric=True, fractional=bool((numbers % 1 > 0).any()))


def _codes(cells: Cells) -> Rows:
    return np.asarray(pc.dictionary_encode(as_text(cells)).combine_chunks().indices, np.intp)
