"""Give columns of text their types, for the formats whose columns have one."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, as_text
from tui_nn.table.columns.dates import date_order, read_dates
from tui_nn.table.columns.numbers import decimal_mark, no_value, read_numbers

_NUMBER = r"^\s*-?[\d.,]+([eE][+-]?\d+)?\s*$"
_CODE = r"^\s*-?(0\d|\d{16,}\s*$)"  # As a number, it would lose its leading zeros or its last digits.
_DATE = r"^\s*\d{1,4}[-/.]\d\d?[-/.]\d{2,4}([T ][\d:.]+)?\s*$"  # A time with a zone stays text.
_FIRST_DATE = np.datetime64("1900-03-01")  # Spreadsheets disagree about earlier ones.


def retyped(cells: Cells, name: str) -> Cells:
    """The column as numbers or as timestamps, if all its cells are such or are blank. Otherwise as text."""
    kind = cells.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        numbers = cells.cast(pa.float64())
        return pc.if_else(pc.is_finite(numbers), numbers, None)
    if pa.types.is_boolean(kind):
        return cells
    text = as_text(cells)
    filled = text.filter(~no_value(text))
    with suppress(InputError):  # The column is ambiguous, so it stays as it was typed.
        if _all_match(filled, _NUMBER) and not pc.any(pc.match_substring_regex(filled, _CODE)).as_py():
            values, unread = read_numbers(text, decimal_mark(filled), name)
            if not unread.any():
                return pa.array(values, from_pandas=True)
        if _all_match(filled, _DATE):
            dates, unread = read_dates(text, date_order(text, name, "auto"))
            if not (unread.any() or (dates < _FIRST_DATE).any()):
                return pa.array(dates, from_pandas=True)
    return text


def _all_match(texts: Cells, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern)).as_py())
