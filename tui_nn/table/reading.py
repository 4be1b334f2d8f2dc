"""How one column's cells become values. It is settled in training, and stored with the model."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tui_nn.table.cells import Cells, Kind, Mask, Table, tidy
from tui_nn.table.dates import date_order, read_dates
from tui_nn.table.levels import level_key, read_levels, respell
from tui_nn.table.numbers import read_numbers

_NUMBER = r"\s*([+-]?(?:inf|\d+(?:\.\d+)?(?:e[+-]?\d+)?))\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.{_NUMBER})?")


@dataclass(frozen=True)
class Parsed:
    values: Any  # Floats, dates or a Categorical.
    unread: Mask  # Text that is neither a value nor a sign of none.
    coded: Mask  # Cells that hold a missing code.


@dataclass(frozen=True)
class Reading:
    name: str
    kind: Kind
    decimal: str = "."
    date_order: str = "auto"
    missing_codes: list[str] = field(default_factory=list)
    codes_are_levels: bool = False
    value_labels: dict[str, str] = field(default_factory=dict)
    levels: list[str] = field(default_factory=list)

    def read(self, table: Table, column: str) -> Parsed:
        """A new table's column. Its own decimal mark and date order win, where it shows them."""
        cells = table.columns[column]
        order = date_order(cells, column, self.date_order) if self.kind == "date" else self.date_order
        return replace(self, decimal=table.decimal or self.decimal, date_order=order).parse(cells)

    def parse(self, cells: Cells) -> Parsed:
        coded = self.coded(cells)
        if self.kind == "category":
            levels = respell(read_levels(cells, self.value_labels), self.levels)
            if coded.any() and not self.codes_are_levels:
                levels[coded] = None
                levels = levels.remove_unused_categories()
            return Parsed(levels, np.zeros(len(cells), bool), coded)
        values: Any
        if self.kind == "date":
            values, unread = read_dates(cells, self.date_order)
        else:
            values, unread = read_numbers(cells, self.decimal, self.name)
        values[coded] = None
        return Parsed(values, unread & ~coded, coded)

    def coded(self, cells: Cells) -> Mask:
        coded = np.zeros(len(cells), bool)
        if not self.missing_codes:
            return coded
        numbers, _ = read_numbers(cells, self.decimal, self.name)
        for span in filter(None, map(_RANGE.fullmatch, self.missing_codes)):
            coded |= (numbers >= float(span[1])) & (numbers <= float(span[2] or span[1]))
        words = {level_key(tidy(code)) for code in self.missing_codes}
        words |= {level_key(label) for code, label in self.value_labels.items() if level_key(code) in words}
        levels = read_levels(cells, self.value_labels)
        return coded | levels.isin([text for text in levels.categories if level_key(text) in words])
