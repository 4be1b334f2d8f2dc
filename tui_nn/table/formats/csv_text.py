"""Rows as CSV in which no cell can run as a formula."""

from collections.abc import Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, as_text, is_text
from tui_nn.threads import ahead

_FORMULA = r"^\s*[=+\-@]."
_PLAIN_LABEL = r"^\s*([=+\-/ ]+|[+-][\pL ]+|[+-][\p{Sc}\d.,' ]+([eE][+-]?\d+)? ?[%\p{Sc}]?)\s*$"
_SPECIAL = r'[",;\t\r\n]'


def csv_text(parts: Iterator[pa.Table], separator: str) -> Iterator[bytes]:
    """The header, then each part, in UTF-8."""
    first = next(parts)
    yield (separator.join(_safe(pa.array(first.column_names)).to_pylist()) + "\n").encode()
    yield from ahead(lambda part: _lines(part, separator), chain([first], parts))


def _lines(part: pa.Table, separator: str) -> bytes:
    columns, count = [as_text(cells).combine_chunks() for cells in part.columns], len(part)
    # Arrow compiles a pattern at every call, so all the text goes through in one.
    if worded := [place for place, cells in enumerate(part.columns) if is_text(cells)]:
        safe = _safe(pa.concat_arrays([columns[place] for place in worded]))
        for turn, place in enumerate(worded):
            columns[place] = safe.slice(turn * count, count)
    return "\n".join([*pc.binary_join_element_wise(*columns, separator).to_pylist(), ""]).encode()


def _safe(text: Cells) -> Cells:
    """Plain numbers need no care, and cost far less to find than the patterns do."""
    sign = pc.ascii_rtrim(text, "0123456789.")
    odd = pc.and_(pc.not_equal(sign, ""), pc.not_equal(sign, "-"))
    found = text.filter(odd)
    safe = _quoted(_disarmed(found))
    return text if safe.equals(found) else pc.replace_with_mask(text, odd, safe)


def _disarmed(text: Cells) -> Cells:
    """A spreadsheet would run a formula, unless an apostrophe marks it as text."""
    formula = pc.and_not(
        pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _PLAIN_LABEL)
    )
    return pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)


def _quoted(text: Cells) -> Cells:
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, _SPECIAL), quoted, text)
