"""Search and sort a table's cells as they were found."""

import numpy as np
import pyarrow.compute as pc

from tui_nn.table.cells import Floats, Mask, Table, as_text
from tui_nn.table.columns.numbers import read_numbers


def matching_rows(table: Table, name: str, text: str) -> Mask:
    """The rows whose cell in that column contains the text, in any case."""
    return np.asarray(pc.match_substring(as_text(table.columns[name]), text, ignore_case=True))


def sort_keys(table: Table, name: str) -> Floats:
    """Keys that sort a column as numbers if most of it is, and otherwise as text. A blank is NaN."""
    cells = table.columns[name]
    numbers, unread = read_numbers(cells, table.decimal or ".", name)
    if unread.sum() <= np.count_nonzero(~np.isnan(numbers)):
        return numbers
    text = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    return np.where(pc.equal(text, ""), np.nan, pc.rank(text, tiebreaker="dense"))
