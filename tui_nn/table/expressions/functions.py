"""The functions that an expression may call. Patterns are RE2's, whose time is linear in the text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Cells
from tui_nn.table.expressions.operators import MAX_TEXT_BYTES, byte_lengths, check_text_size, choose
from tui_nn.table.expressions.values import Misuse, Type, Value, parse_text

MAX_PATTERN_CHARACTERS = 200
MAX_REPEATS = 50  # RE2 unrolls x{n}, and its time grows with the unrolled pattern.
MAX_DECIMALS = 15
_PATTERN_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\((?:\?P?<\w+>|(?!\?))", re.DOTALL)


@dataclass(frozen=True)
class Function:
    """A function. A parameter is a type, "any", "quoted" (a constant text) or "whole" (a constant)."""

    parameters: tuple[str, ...]
    apply: Callable[..., Any]
    optional: int = 0  # How many of the last parameters may be left out.

    def __call__(self, name: str, arguments: list[Value]) -> Value:
        if not len(self.parameters) - self.optional <= len(arguments) <= len(self.parameters):
            raise Misuse(f"It is written {self.signature(name)}.")
        result = self.apply(*map(_argument, self.parameters, arguments))
        return result if isinstance(result, Value) else Value.of_array(result)

    def signature(self, name: str) -> str:
        """How it is called, such as `left(text, 3)`."""
        shown = {"any": "value", "quoted": '"..."', "whole": "2"}
        return f"{name}({', '.join(shown.get(parameter, parameter) for parameter in self.parameters)})"


def _argument(parameter: Any, value: Value) -> Any:
    if parameter == "quoted":
        if not isinstance(value.constant, str) or not value.constant:
            raise Misuse("It takes some text in quotes after the column.")
        return value.constant
    if parameter == "whole":
        if not isinstance(value.constant, float) or not abs(value.constant) < MAX_TEXT_BYTES:
            raise Misuse("It takes a whole number after the column.")
        return int(value.constant)
    return value if parameter == "any" else value.to(parameter)


def _round(numbers: np.ndarray, decimals: int = 0) -> np.ndarray:
    return numbers.round(np.clip(decimals, -MAX_DECIMALS, MAX_DECIMALS))


def _test(function: Callable[..., Cells], text: Cells, part: str) -> np.ndarray:
    return np.asarray(function(text, part).fill_null(False))


def _checked(pattern: str) -> str:
    repeats = sum(int(count) for count in re.findall(r"(\d+),?\}", pattern[:MAX_PATTERN_CHARACTERS]))
    if len(pattern) > MAX_PATTERN_CHARACTERS or repeats > MAX_REPEATS:
        raise Misuse(f"A pattern has at most {MAX_PATTERN_CHARACTERS} characters and {MAX_REPEATS} repeats.")
    try:
        pc.match_substring_regex(pa.array([""]), pattern)
    except pa.ArrowInvalid as error:
        raise Misuse(f"{error}.") from None
    return pattern


def _extract(text: Cells, pattern: str) -> Cells:
    """The first group of the pattern's first match, or the whole match if the pattern has no group."""
    groups = 0

    def name_group(part: re.Match[str]) -> str:
        nonlocal groups
        if not part[0].startswith("("):
            return part[0]
        groups += 1
        return "(?P<found>" if groups == 1 else "(?:"

    named = _PATTERN_PART.sub(name_group, _checked(pattern))  # Arrow takes named groups only.
    found = pc.extract_regex(text, named if groups else f"(?P<found>{named})")
    return pc.utf8_trim_whitespace(pc.struct_field(found, "found"))


def _replace(text: Cells, old: str, new: Value) -> Cells:
    if not isinstance(new.constant, str):
        raise Misuse("It takes the new text in quotes.")
    counts = np.asarray(pc.count_substring(text, old).fill_null(0), np.int64)
    check_text_size(byte_lengths(text) + counts * len(new.constant.encode()))
    return pc.replace_substring(text, old, new.constant)


def _right(text: Cells, count: int) -> Cells:
    return pc.utf8_slice_codeunits(text, -count) if count else pc.utf8_slice_codeunits(text, 0, 0)


def _converted(wanted: Type, value: Value) -> Any:
    if value.type == "text" and not value.is_flag:
        return parse_text(value.data, wanted)
    return parse_text(value.to("text"), wanted) if wanted == "date" != value.type else value.to(wanted)


def _date_part(part: str, dates: np.ndarray) -> np.ndarray:
    return np.asarray(getattr(pd.DatetimeIndex(dates), part), float)


_OF_NUMBER = ("abs", "sqrt", "exp", "log", "log10", "log1p", "floor", "ceil")
_DATE_PARTS = {"year": "year", "month": "month", "day": "day", "weekday": "day_of_week", "hour": "hour"}

FUNCTIONS: dict[str, Function] = {
    **{name: Function(("number",), getattr(np, name)) for name in _OF_NUMBER},
    "round": Function(("number", "whole"), _round, optional=1),
    "min": Function(("number", "number"), np.minimum),
    "max": Function(("number", "number"), np.maximum),
    "lower": Function(("text",), pc.utf8_lower),
    "upper": Function(("text",), pc.utf8_upper),
    "length": Function(("text",), lambda text: np.asarray(pc.utf8_length(text).fill_null(0))),
    "left": Function(("text", "whole"), lambda text, count: pc.utf8_slice_codeunits(text, 0, count)),
    "right": Function(("text", "whole"), _right),
    "contains": Function(("text", "quoted"), partial(_test, pc.match_substring)),
    "startswith": Function(("text", "quoted"), partial(_test, pc.starts_with)),
    "endswith": Function(("text", "quoted"), partial(_test, pc.ends_with)),
    "matches": Function(
        ("text", "quoted"), lambda text, pattern: _test(pc.match_substring_regex, text, _checked(pattern))
    ),
    "extract": Function(("text", "quoted"), _extract),
    "replace": Function(("text", "quoted", "any"), _replace),
    **{name: Function(("date",), partial(_date_part, part)) for name, part in _DATE_PARTS.items()},
    "blank": Function(("any",), lambda value: value.blank),
    "fill": Function(("any", "any"), lambda value, filler: choose(value.blank, filler, value)),
    "number": Function(("any",), partial(_converted, "number")),
    "date": Function(("any",), partial(_converted, "date")),
    "text": Function(("text",), lambda text: text),
}
