"""How one column's cells become values. It is settled in training, and stored with the model."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Kind, Mask, Table, is_text, tidy
from tui_nn.table.columns.dates import date_order, read_dates
from tui_nn.table.columns.levels import level_key, read_levels, respell, respellings
from tui_nn.table.columns.numbers import read_numbers, without_unit
from tui_nn.threads import by_column

_NUMBER = r"\s*([+-]?(?:inf|\d+(?:\.\d+)?(?:e[+-]?\d+)?))\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.{_NUMBER})?")


@dataclass(frozen=True)
class Parsed:
    values: Any  # Floats, dates or a Categorical.
    unread: Mask  # Text that is neither a value nor a sign of none.
    coded: Mask  # Cells that hold a missing code.


@stored("Reading")
@dataclass(frozen=True)
class Reading:
    name: str
    kind: Kind
    decimal: str = "."
    unit: str = ""
    date_order: str = "auto"
    missing_codes: list[str] = field(default_factory=list)
    codes_are_levels: bool = False
    value_labels: dict[str, str] = field(default_factory=dict)
    levels: list[str] = field(default_factory=list)

    @property
    def spans(self) -> list[tuple[float, float]]:
        """The missing codes that are numbers or ranges, each as its least and greatest value."""
        spans = filter(None, map(_RANGE.fullmatch, self.missing_codes))
        return [(float(span[1]), float(span[2] or span[1])) for span in spans]

    def read(self, table: Table, column: str) -> Parsed:
        """A new table's column. Its own decimal mark, date order and labels win, where it shows them."""
        cells = table.columns[column]
        order = table.date_order
        if self.kind == "date" and order == "auto":
            order = date_order(cells, column, self.date_order)
        labels = table.value_labels.get(column, {})
        labels = labels if set(labels.values()) & set(self.levels) else self.value_labels
        return replace(
            self, decimal=table.decimal or self.decimal, date_order=order, value_labels=labels
        ).parse(cells)

    def parse(self, cells: Cells) -> Parsed:
        coded = self.coded(cells)
        if self.kind == "category":
            levels = read_levels(cells, self.value_labels)
            levels = respell(levels, respellings(levels, self.levels))
            if coded.any() and not self.codes_are_levels:
                levels[coded] = None
                levels = levels.remove_unused_categories()
            return Parsed(levels, np.zeros(len(cells), bool), coded)
        values: Any
        if self.kind == "date":
            values, unread = read_dates(cells, self.date_order)
        else:
            values, unread = read_numbers(without_unit(cells, self.unit), self.decimal, self.name)
        if coded.any():
            values, unread = values.copy(), unread & ~coded
            values[coded] = None
        return Parsed(values, unread, coded)

    def coded(self, cells: Cells) -> Mask:
        coded = np.zeros(len(cells), bool)
        if not self.missing_codes:
            return coded
        numbers, _ = read_numbers(cells, self.decimal, self.name)
        for low, high in self.spans:
            coded |= (numbers >= low) & (numbers <= high)
        codes = set(map(level_key, self.missing_codes))
        words = {level_key(tidy(code)) for code in self.missing_codes if not _RANGE.fullmatch(code)}
        words |= {level_key(label) for code, label in self.value_labels.items() if level_key(code) in codes}
        if words and is_text(cells):
            levels = read_levels(cells, {})
            coded |= levels.isin([text for text in levels.categories if level_key(text) in words])
        return coded


def unparsed_mask_name(name: str) -> str:
    """The column of values that marks where an input is not what the table gave. No table has such a name."""
    return f" {name}"


def read_columns(
    table: Table, readings: Sequence[Reading], optional: Collection[str], as_stored: bool = False
) -> dict[str, Any]:
    """A model's values from a new table, with a mask for each column that has unparsed cells.

    `as_stored` spares a copy of cells that are numbers already: they keep their type, and any infinities.
    """
    found, values, to_parse = _find(table, {reading.name for reading in readings}, optional), {}, []
    for reading in (reading for reading in readings if reading.name in found):
        cells = table.columns[found[reading.name]]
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
