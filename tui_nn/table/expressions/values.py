"""The four types of value in an expression, and the conversions between them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Mask, as_text
from tui_nn.table.columns.dates import read_dates, write_dates
from tui_nn.table.columns.numbers import is_finite, read_numbers

Type = Literal["number", "text", "date", "condition"]
TYPE_NAMES = {"number": "a number", "text": "text", "date": "a date", "condition": "a condition"}


class Misuse(Exception):
    """An operation cannot take its operands. The evaluator adds the position."""


@dataclass(frozen=True)
class Value:
    """One value for each row.

    Numbers are floats with NaN for a blank, dates are datetime64 with NaT, and conditions are booleans, which
    are never blank. Text is an Arrow array with nulls.
    """

    type: Type
    data: Any
    constant: float | str | bool | None = None  # Set if it was typed as a constant.
    spelling: Callable[[], Cells] | None = None  # Gives a column's cells as its file spells them.
    is_flag: bool = False  # Whether it is a text column of True and False.

    @classmethod
    def of_constant(cls, constant: float | str | bool, rows: int) -> "Value":
        """The same value in every row."""
        if isinstance(constant, str):
            return cls("text", pa.repeat(pa.scalar(constant or None, pa.string()), rows), constant)
        kind: Type = "condition" if isinstance(constant, bool) else "number"
        return cls(kind, np.broadcast_to(constant, rows), constant)

    @classmethod
    def of_array(cls, array: Any) -> "Value":
        """Booleans, dates or numbers from numpy, or else text."""
        if isinstance(array, np.ndarray) and array.dtype.kind == "b":
            return cls("condition", array)
        if isinstance(array, np.ndarray) and array.dtype.kind == "M":
            return cls("date", array)
        if isinstance(array, np.ndarray) and array.dtype.kind in "iuf":
            return cls("number", np.where(is_finite(array), array, np.nan).astype(float, copy=False))
        text = (array if isinstance(array, pa.Array | pa.ChunkedArray) else pa.array(array)).cast(pa.string())
        return cls("text", pc.if_else(pc.equal(text, ""), None, text))

    @property
    def blank(self) -> Mask:
        """The rows that have no value."""
        return np.asarray(self.data.is_null() if self.type == "text" else pd.isna(self.data))

    def to(self, wanted: Type) -> Any:
        """The data as another type, where that is what the user must have meant."""
        if wanted == self.type:
            return self.data
        if wanted == "text":
            return self._as_text()
        if self.is_flag and wanted != "date":
            is_true = pc.equal(pc.utf8_lower(self.data), "true").fill_null(False)
            flags = np.asarray(is_true)
            return flags if wanted == "condition" else np.where(self.blank, np.nan, flags)
        if (self.type, wanted) == ("condition", "number"):
            return self.data.astype(float)
        if (self.type, wanted) == ("number", "condition"):
            return np.nan_to_num(self.data) != 0
        if isinstance(self.constant, str) and wanted != "condition":
            parsed = parse_text(pa.array([self.constant]), wanted)
            if self.constant and pd.isna(parsed[0]):
                example = ', such as "2024-01-31"' if wanted == "date" else ""
                raise Misuse(f"{self.constant!r} is not {TYPE_NAMES[wanted]}{example}.")
            return np.broadcast_to(parsed, len(self.data))
        cure = f" {wanted}(...) converts it." if self.type == "text" and wanted != "condition" else ""
        raise Misuse(f"This needs {TYPE_NAMES[wanted]}, but gets {TYPE_NAMES[self.type]}.{cure}")

    def cells(self) -> Cells:
        """The values as a table's column. A condition becomes 1 or 0."""
        if self.type in ("number", "condition"):
            column = pa.array(np.ascontiguousarray(self.to("number")), from_pandas=True)
        else:
            column = self.to("text").fill_null("")
        return _chunked(column)

    def texts(self, rows: np.ndarray) -> list[str]:
        """These rows' values, to show. A blank is empty."""
        some = Value(self.type, self.data.take(rows))
        if self.type == "number":
            return ["" if np.isnan(number) else f"{number:.10g}" for number in some.data]
        return some.to("text").fill_null("").to_pylist()

    def _as_text(self) -> Cells:
        if self.spelling:
            return self.spelling()
        if self.type == "date":
            return Value.of_array(pa.array(write_dates(self.data), pa.string())).data
        if self.type == "condition":
            return pc.if_else(np.ascontiguousarray(self.data), "True", "False")
        return Value.of_array(as_text(pa.array(np.ascontiguousarray(self.data)))).data


def parse_text(text: Cells, wanted: Type) -> Any:
    """Text as numbers or dates, blank where it is neither. A date such as 01/02/2024 has its day first."""
    cells = _chunked(text.fill_null(""))
    return read_dates(cells, "day_first")[0] if wanted == "date" else read_numbers(cells, ".", "")[0]


def common_type(*values: Value) -> Type:
    """The type in which to compare or mix these values. Constants give way to columns."""
    types = {value.type for value in values}
    if len(types) == 1:
        return values[0].type
    if "date" in types:
        return "date"
    texts = [value for value in values if value.type == "text" and not value.is_flag]
    others = [value for value in values if value.type != "text"]
    if texts and all(value.constant is not None for value in others):
        return "text"
    return "number"


def _chunked(column: Cells) -> Cells:
    return column if isinstance(column, pa.ChunkedArray) else pa.chunked_array([column])
