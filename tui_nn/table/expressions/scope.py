"""The columns that an expression can see, each read once."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import Data, nearest
from tui_nn.table.cells import Cells, Table, as_text
from tui_nn.table.columns.kinds import infer_column, subsample
from tui_nn.table.columns.numbers import BLANKS
from tui_nn.table.columns.reading import Reading
from tui_nn.table.expressions.values import Misuse, Value

MAX_SAMPLE = 2000  # A column's type is inferred from this many rows.
FLAG_LEVELS = ["False", "True"]
_BLANK_CELLS = sorted(BLANKS | {blank.upper() for blank in BLANKS})


class Scope:
    """A table's columns as typed values.

    `readings` fix how columns are read, so that new rows are read as the training table was. Any other column
    is inferred from its cells and from `data`. `extra` holds arrays by name, such as Browse's `predicted`.
    They hide the table's columns of the same names, except in backticks.
    """

    def __init__(
        self,
        table: Table,
        data: Data | None = None,
        readings: Iterable[Reading] = (),
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        self.table = table
        self._whole_table = table  # Types are inferred from this one.
        self._data = data or Data()
        self._readings = {reading.name: reading for reading in readings}
        self._extra = {name: Value.of_array(array) for name, array in (extra or {}).items()}
        self._values: dict[str, Value] = {}

    def __len__(self) -> int:
        return len(self.table)

    @property
    def names(self) -> list[str]:
        """Every name that an expression may use."""
        return list(dict.fromkeys([*self._extra, *self.table.names]))

    def head(self, count: int) -> "Scope":
        """The first rows alone, with their columns read as here. An expression is quick to try on them."""
        rows = np.arange(min(count, len(self)))
        head = Scope(
            self.table.take(rows), extra={name: own.data[:count] for name, own in self._extra.items()}
        )
        head._readings, head._whole_table, head._data = self._readings, self._whole_table, self._data
        return head

    def define(self, name: str, value: Value) -> None:
        """Let later expressions use a derived column."""
        self._extra[name] = Value(value.type, value.data)

    def value(self, name: str, quoted: bool = False) -> Value:
        """The column of that name, whatever its case or spacing."""
        column = self.table.match(name)
        if name in self._extra and not (quoted and column == name):
            return self._extra[name]
        if column is None:
            raise Misuse(f"There is no column {name!r}. {nearest(name, self.names)} Text goes in quotes.")
        if column not in self._values:
            self._values[column] = self._read(column, self.reading(name))
        return self._values[column]

    def reading(self, name: str) -> Reading:
        """How a column of the table is read. It holds none of the column's cells, for a model stores it."""
        if name not in self._readings:
            self._readings[name] = replace(self._inferred(self.table.match(name) or name), name=name)
        return self._readings[name]

    def _inferred(self, column: str) -> Reading:
        sample = self._whole_table.only([column]).take(
            subsample(np.arange(len(self._whole_table)), MAX_SAMPLE)
        )
        codes = {self.table.match(name): codes for name, codes in self._data.missing_codes.items()}
        # Whole numbers that a model takes as categories are still numbers to calculate with.
        data = self._data.model_copy(update={"categories": [], "missing_codes": codes})
        kinds = {name: kind for name, kind in sample.kinds.items() if name in sample.value_labels}
        reading = infer_column(replace(sample, kinds=kinds), column, data, np.arange(len(sample))).reading
        levels = {level.title() for level in reading.levels}
        return replace(reading, levels=FLAG_LEVELS if levels and levels <= set(FLAG_LEVELS) else [])

    def _read(self, column: str, reading: Reading) -> Value:
        text = cache(partial(self._text, column, reading))
        if reading.kind in ("number", "date", "duration", "time"):
            return replace(Value.of_array(reading.read(self.table, column).values), spelling=text)
        if reading.value_labels or reading.levels:
            return replace(
                Value.of_array(reading.read(self.table, column).values), is_flag=bool(reading.levels)
            )
        return Value("text", text())

    def _text(self, column: str, reading: Reading) -> Cells:
        cells = self.table.columns[column]
        text = pc.utf8_trim_whitespace(as_text(cells))
        blank = np.asarray(pc.is_in(text, pa.array(_BLANK_CELLS)))
        if not reading.codes_are_levels:
            blank = blank | reading.coded(cells)
        return pc.if_else(blank, None, text)
