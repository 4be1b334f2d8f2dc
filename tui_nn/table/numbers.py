"""Numbers as people write them: 1,234.50, 1.234,50, 12%, $5, (3), 1e3."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Floats, Mask, is_text

BLANKS = {"", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
"""Missing in any column."""
NO_VALUE = BLANKS | {"na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "missing", "\\n"}
NO_VALUE |= {".", "..", "-", "--", "–", "—", "inf", "+inf", "-inf", "infinity", "-infinity"}
"""Missing among numbers or dates. In a category these may be real levels."""

_ORNAMENT = r"[\s\p{Zs}]*[\p{Sc}%][\s\p{Zs}]*"
_GAP = r"[\p{Zs}'’]"
_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_POINT = r"^[+-]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][+-]?\d+)?$"
_COMMA = r"^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?$"
_LOOKS_NUMERIC = re.compile(r"[-+−(\s$€£¥]*[.,]?\d[\d.,'’\s]*([eE][+-]?\d+)?[\s%$€£¥)]*")


def looks_numeric(text: str) -> bool:
    return _LOOKS_NUMERIC.fullmatch(text) is not None


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that most of these cells can only be read with, or "" if none tells."""
    _, point, comma = _readings(pa.array(texts, pa.string()))
    return _commoner(point, comma)


def read_numbers(cells: Cells, decimal: str, name: str) -> tuple[Floats, Mask]:
    """The cells' values, NaN where there is none, and which cells hold some other text."""
    if not is_text(cells):
        return _finite(cells), np.zeros(len(cells), bool)
    if decimal != ",":
        with suppress(pa.ArrowInvalid):
            # Arrow is slow to fail on a long column, so its head is tried first.
            _finite(_blanked(cells[:100]))
            return _finite(_blanked(cells)), np.zeros(len(cells), bool)
    coded = pc.dictionary_encode(cells).combine_chunks()
    values, unread = _read_distinct(coded.dictionary, decimal, name)
    codes = coded.indices.to_numpy()
    return values[codes], unread[codes]


def no_value(texts: Cells) -> Mask:
    return np.asarray(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(texts)), pa.array(NO_VALUE)))


def _read_distinct(texts: Cells, decimal: str, name: str) -> tuple[Floats, Mask]:
    bare, point, comma = _readings(texts)
    mark = _commoner(point, comma) or decimal
    either = point & comma & np.asarray(pc.match_substring(bare, ","))
    if not mark and either.any():
        raise InputError(
            f"{texts[either.argmax()].as_py()!r} in column {name!r} may have a decimal comma or a thousands "
            'separator. Set data.decimal to "," or ".".'
        )
    plain = pc.if_else(
        comma & (~point | (mark == ",")),
        pc.replace_substring(pc.replace_substring(bare, ".", ""), ",", "."),
        pc.replace_substring(bare, ",", ""),
    )
    readable = (point | comma) & np.asarray(pc.match_substring_regex(plain, _PLAIN))
    return _finite(pc.if_else(readable, plain, None)), ~readable & ~no_value(texts)


def _readings(texts: Cells) -> tuple[Cells, Mask, Mask]:
    """The texts without ornament, and which can be read with a decimal point and with a decimal comma."""
    bare = pc.replace_substring(pc.utf8_trim_whitespace(texts), "−", "-")
    bare = pc.replace_substring_regex(bare, _ORNAMENT, "")
    bare = pc.replace_substring_regex(bare, r"^\((.*)\)$", r"-\1")
    grouped = pc.match_substring_regex(bare, rf"^[+-]?\d{{1,3}}({_GAP}\d{{3}})+([.,]\d*)?$")
    bare = pc.if_else(grouped, pc.replace_substring_regex(bare, _GAP, ""), bare)
    point, comma = (np.asarray(pc.match_substring_regex(bare, form)) for form in (_POINT, _COMMA))
    return bare, point, comma


def _commoner(point: Mask, comma: Mask) -> str:
    lead = int(point.sum()) - int(comma.sum())
    return "." if lead > 0 else "," if lead < 0 else ""


def _blanked(cells: Cells) -> Cells:
    blank = pc.is_in(cells, pa.array(["", "NA", "?"]))
    return pc.if_else(blank, None, cells) if pc.any(blank).as_py() else cells


def _finite(cells: Cells) -> Floats:
    values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    # Past 1e150 a square overflows. Such values stand for infinity in the files that have them.
    return np.where(np.abs(values) < 1e150, values, np.nan)
