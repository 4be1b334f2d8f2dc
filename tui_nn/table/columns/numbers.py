"""Numbers as people write them: 1,234.50, 1.234,50, 12%, $5, (3), 3.5-, 1e3."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Floats, Mask, is_text
from tui_nn.table.columns.quantities import split_quantities

BLANKS = {"", "?", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
"""Missing in any column."""
NO_VALUE = BLANKS | {"na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "missing", "\\n"}
NO_VALUE |= {".", "..", "-", "--", "–", "—", "inf", "+inf", "-inf", "infinity", "-infinity"}
"""Missing among numbers or dates. In a category these may be real levels."""

HUGE = 1e150
"""Past this a square overflows. Such values stand for infinity in the files that have them."""

_SPACE = r"[\s\x{a0}\x{2009}\x{202f}]"
_ORNAMENT = rf"{_SPACE}*[%$¢£¥€₹₩₽₺₪₫₱₴₦]{_SPACE}*"
_GAP = rf"({_SPACE}|['’])"
_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_POINT = r"^[+-]?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][+-]?\d+)?$"
_COMMA = r"^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?$"
_FULL_WIDTH = r"^[ -~]*[\x{3000}！-～￠-￦][ -~−\x{3000}！-～￠-￦]*$"
_WITH_UNIT = re.compile(r"\s*[+-]?[\d.,]*\d\s*((?:[^\W\d_]|[°℃])(?:[^\W\d_]|/){0,9})\s*")
_LOOKS_NUMERIC = re.compile(r"[-+−(\s$€£¥]*[.,]?\d[\d.,'’\s]*([eE][+-]?\d+)?[-\s%$€£¥)]*")


def looks_numeric(text: str) -> bool:
    """Whether a cell has the form of a number, with any decimal mark, sign or currency."""
    return _LOOKS_NUMERIC.fullmatch(text) is not None


def decimal_mark(texts: Cells) -> str:
    """The mark that most of these cells can only be read with, or "" if none tells."""
    _, point, comma = _bare_numbers(texts)
    return _commoner_mark(point, comma)


def read_numbers(cells: Cells, decimal: str, name: str, unit: str | None = None) -> tuple[Floats, Mask]:
    """The cells' values, NaN where there is none, and which cells hold some other text.

    With a `unit`, even "", quantities such as 1.3K and <0.5 are read too, and 12% is 0.12.
    """
    if not is_text(cells):
        return _finite(cells), np.zeros(len(cells), bool)
    plain, head = cells, cells[:200]
    if pc.any(pc.match_substring(head, "." if decimal == "," else ",")).as_py():
        decimal = decimal_mark(head) or decimal  # A column may differ from the rest of its table.
    if decimal == ",":
        plain = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    unread = np.zeros(len(cells), bool)
    with suppress(pa.ArrowInvalid):
        # Arrow is slow to fail on a long column, so its head is tried first.
        _finite(_without_blanks(plain[:100]))
        return _finite(_without_blanks(plain)), unread
    other = ~np.asarray(pc.match_substring_regex(plain, _PLAIN))
    values = _finite(pc.if_else(other, None, plain)).copy()
    encoded = pc.dictionary_encode(cells.filter(other)).combine_chunks()
    texts, factors = narrow(encoded.dictionary), np.ones(1)
    if unit is not None:
        texts, factors = split_quantities(texts, unit)
    numbers, is_other_text = _read_distinct(texts, decimal, name)
    codes = encoded.indices.to_numpy()
    values[other] = (numbers * factors)[codes]
    unread[other] = is_other_text[codes]
    return values, unread


def is_finite(values: Floats) -> Mask:
    """Which values are neither blank nor so large that they stand for infinity."""
    return np.abs(values) < HUGE


def all_whole(values: Floats) -> bool:
    """Whether no value has a fraction. Blanks do not count."""
    return not (values > np.floor(values)).any()


def shared_unit(texts: list[str]) -> str:
    """The unit typed after most of these numbers, as in 39.1 mm, or ""."""
    units = [match[1] for match in map(_WITH_UNIT.fullmatch, texts) if match]
    unit, count = next(iter(Counter(units).most_common(1)), ("", 0))
    return unit if count >= max(0.5 * len(texts), 0.95 * len(units)) else ""


def without_unit(cells: Cells, unit: str) -> Cells:
    """The cells without this unit after their numbers."""
    if not unit or not is_text(cells):
        return cells
    return pc.replace_substring_regex(cells, rf"(\d){_SPACE}*\Q{unit}\E\s*$", r"\1")


def narrow(texts: Cells) -> Cells:
    """Full-width digits and signs as ASCII. Other text is left alone, or 5² would become 52."""
    wide = pc.match_substring_regex(texts, _FULL_WIDTH)
    return pc.if_else(wide, pc.utf8_normalize(texts, "NFKC"), texts) if pc.any(wide).as_py() else texts


def no_value(texts: Cells) -> Mask:
    """Which cells are a sign of no value, such as NA."""
    return np.asarray(
        pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(texts)), pa.array(NO_VALUE, pa.string()))
    )


def _read_distinct(texts: Cells, decimal: str, name: str) -> tuple[Floats, Mask]:
    """The slow reading, for the different texts that are not plain numbers."""
    filled = ~no_value(texts)
    if not np.asarray(pc.match_substring_regex(texts, r"\d")).any():
        return np.full(len(texts), np.nan), filled
    bare, point, comma = _bare_numbers(texts)
    mark = _commoner_mark(point, comma) or decimal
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
    return _finite(pc.if_else(readable, plain, None)), ~readable & filled


def _bare_numbers(texts: Cells) -> tuple[Cells, Mask, Mask]:
    """The texts without ornament, and which can be read with a decimal point and with a decimal comma."""
    bare = pc.replace_substring(pc.utf8_trim_whitespace(texts), "−", "-")
    bare = pc.replace_substring_regex(bare, _ORNAMENT, "")
    bare = pc.replace_substring_regex(bare, r"^(?:\((.*)\)|(.*[.,]\d+|\d\d+)-)$", r"-\1\2")
    grouped = pc.match_substring_regex(bare, rf"^[+-]?\d{{1,3}}({_GAP}\d{{3}})+([.,]\d*)?$")
    bare = pc.if_else(grouped, pc.replace_substring_regex(bare, _GAP, ""), bare)
    point, comma = (np.asarray(pc.match_substring_regex(bare, form)) for form in (_POINT, _COMMA))
    return bare, point, comma


def _commoner_mark(point: Mask, comma: Mask) -> str:
    if point.sum() == comma.sum():
        return ""
    return "." if point.sum() > comma.sum() else ","


def _without_blanks(cells: Cells) -> Cells:
    lengths = pc.binary_length(cells)
    return cells if pc.min(lengths).as_py() else pc.if_else(lengths.cast(pa.bool_()), cells, None)


def _finite(cells: Cells) -> Floats:
    values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    if np.fmax.reduce(values, initial=0) < HUGE and np.fmin.reduce(values, initial=0) > -HUGE:
        return values
    return np.where(is_finite(values), values, np.nan)
