"""Which decimal mark a table's text uses."""

import re
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import Data
from tui_nn.table.cells import Table, is_text
from tui_nn.table.columns.numbers import decimal_mark

_COMMA_NUMBER = re.compile(
    r"[^\w.,]*([1-9]\d{0,2}(\.\d{3})+(,\d+)?|\d[\d\s']*,\d+)([eE][+-]?\d+)?[^\d.,]{0,10}"
)


def with_decimal(table: Table, data: Data, point_is_usual: bool, for_model: bool) -> Table:
    """The table with the mark that its first rows show. Where they show none, a model has its own."""
    if data.decimal != "auto":
        return replace(table, decimal=data.decimal)
    rows = max(20, 20_000 // (len(table.columns) or 1))
    heads = [chunk for cells in table.columns.values() if is_text(cells) for chunk in cells[:rows].chunks]
    sample = pa.chunked_array(heads, pa.string()).combine_chunks()
    has_comma = pc.any(pc.match_substring(sample, ",")).as_py()
    if point_is_usual and not has_comma:
        return replace(table, decimal=".")
    mark = decimal_mark(sample.filter(pc.match_substring_regex(sample, "[.,]")))
    notes = ["The decimal mark is a comma (data.decimal)."] if mark == "," else []
    return replace(
        table, decimal=mark or ("." if point_is_usual and not for_model else ""), notes=table.notes + notes
    )


def with_point(text: str) -> str:
    """A number that is written with a decimal comma, such as 1.234,5 kg, with a point. Other text stays."""
    return text.replace(".", "").replace(",", ".") if _COMMA_NUMBER.fullmatch(text) else text
