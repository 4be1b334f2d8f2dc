"""How one column's cells become values. It is settled in training, and stored with the model."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.records import stored
from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Mask, Table, as_text, is_text, tidy
from tui_nn.table.columns.clock import read_times_of_day
from tui_nn.table.columns.dates import at_times
from tui_nn.table.columns.levels import level_key, read_levels
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import read_numbers
from tui_nn.table.kinds import KINDS
from tui_nn.threads import by_column

_NUMBER = r"\s*([+-]?(?:inf|\d+(?:\.\d+)?(?:e[+-]?\d+)?))\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.{_NUMBER})?")


@dataclass(frozen=True)
class Parsed:
    """A column's values, and why some of them are missing."""

    values: Any  # Floats, dates or a Categorical.
    unread: Mask  # Text that is neither a value nor a sign of none.
    coded: Mask  # Cells that hold a missing code.


@stored("Reading")
@dataclass(frozen=True)
class Reading(Notation):
    """A column's notation, with the methods that parse cells by it."""

    @property
    def spans(self) -> list[tuple[float, float]]:
        """The missing codes that are numbers or ranges, each as its least and greatest value."""
        spans = filter(None, map(_RANGE.fullmatch, self.missing_codes))
        return [(float(span[1]), float(span[2] or span[1])) for span in spans]

    def read(self, table: Table, column: str) -> Parsed:
        """A new table's column. Its own decimal mark, date order and labels win, where it shows them."""
        cells = table.columns[column]
        labels = table.value_labels.get(column, {})
        if set(labels.values()).isdisjoint(self.levels):
            labels = self.value_labels
        decimal = table.decimal or self.source_decimal or self.decimal
        notation = replace(self, decimal=decimal, value_labels=labels)
        parsed = Reading(**vars(KINDS[self.kind].adapt(notation, cells, table.date_order))).parse(cells)
        if self.time_column and (clock := table.match(self.time_column)):
            seconds, unread = read_times_of_day(table.columns[clock])
            return Parsed(at_times(parsed.values, seconds), parsed.unread | unread, parsed.coded)
        return parsed

    def parse(self, cells: Cells) -> Parsed:
        """The cells' values, with missing codes read as missing."""
        values, unread = KINDS[self.kind].parse(self, cells)
        coded = self.coded(cells)
        if coded.any() and not (self.kind == "category" and self.codes_are_levels):
            values, unread = values.copy(), unread & ~coded
            values[coded] = None
            if isinstance(values, pd.Categorical):
                values = values.remove_unused_categories()
        return Parsed(values, unread, coded)

    def coded(self, cells: Cells) -> Mask:
        """Which cells hold a missing code."""
        coded = np.zeros(len(cells), bool)
        if not self.missing_codes:
            return coded
        numbers, _ = read_numbers(cells, self.decimal, self.name)
        if self.version > 1 and KINDS[self.kind].target_kind == "number":
            # A code is matched as it is typed, and also as the value that it stands for.
            numbers = np.stack([numbers, KINDS[self.kind].parse(self, cells)[0]])
        for low, high in self.spans:
            coded |= np.atleast_2d((numbers >= low) & (numbers <= high)).any(axis=0)
        codes = set(map(level_key, self.missing_codes))
        words = {level_key(tidy(code)) for code in self.missing_codes if not _RANGE.fullmatch(code)}
        words |= {level_key(label) for code, label in self.value_labels.items() if level_key(code) in codes}
        if words and is_text(cells):
            levels = read_levels(cells, {})
            coded |= levels.isin([text for text in levels.categories if level_key(text) in words])
        return coded


def unparsed_mask_name(name: str) -> str:
    """The key, among values, of the mask of a column's unparsed cells. No real name starts with a space."""
    return f" {name}"


def read_columns(
    table: Table, readings: Sequence[Reading], optional: Collection[str], as_stored: bool = False
) -> dict[str, Any]:
    """A model's values from a new table, with a mask for each column that has unparsed cells.

    `as_stored` spares a copy of cells that are numbers already: they keep their type, and any infinities.
    """
    found = _find(table, {reading.name for reading in readings}, optional)
    values = {}
    to_parse = []
    for reading in (reading for reading in readings if reading.name in found):
        cells = table.columns[found[reading.name]]
        if reading.time_column and pc.any(pc.match_substring_regex(as_text(cells), "^[^:]+$")).as_py():
            _find(table, {reading.time_column}, optional)  # Dates without a time need that column.
        if as_stored and reading.kind == "number" and not (is_text(cells) or reading.missing_codes):
            values[reading.name] = cells.to_numpy()
        else:
            to_parse.append(reading)
    columns = by_column(lambda reading: reading.read(table, found[reading.name]), to_parse, len(table))
    for reading, parsed in zip(to_parse, columns, strict=True):
        values[reading.name] = parsed.values
        if parsed.unread.any():
            values[unparsed_mask_name(reading.name)] = parsed.unread
    return values


def _find(table: Table, names: set[str], optional: Collection[str]) -> dict[str, str]:
    """The table's column for each name, whatever its case or spacing."""
    # A column that is another's by its exact name cannot stand in for one that differs by case.
    found = {
        name: column
        for name in names
        if (column := table.match(name)) and (column == name or column not in names)
    }
    if absent := sorted(names - {*found, *optional}):
        others = [name for name in table.names if name not in found.values()]
        alike = get_close_matches(absent[0], others, n=1)
        cure = f"Is {alike[0]!r} meant? Rename it." if alike else "Add it, even if its cells are empty."
        more = f" and {len(absent) - 10:,} more" if len(absent) > 10 else ""
        raise InputError(
            f"The model needs a column that is absent: {', '.join(map(repr, absent[:10]))}{more}. {cure}"
        )
    return found
