"""Arithmetic, comparisons, logic and choice, on whole columns."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Mask
from tui_nn.table.expressions.values import Misuse, Value, common_type

DAY = np.timedelta64(86_400_000_000, "us")
MAX_DAYS = 1e6  # A date that is moved further is blank, well before it could overflow.
MAX_TEXT_BYTES = 100_000  # For one cell. Without a limit, text that is doubled again and again fills memory.
MAX_COLUMN_BYTES = 2**30  # Arrow's text columns hold under 2 GB.

ARITHMETIC = {
    "*": np.multiply,
    "/": np.divide,
    "//": np.floor_divide,
    "%": np.mod,
    "**": np.power,
}
ORDERINGS = {
    "==": (operator.eq, pc.equal),
    "<": (operator.lt, pc.less),
    "<=": (operator.le, pc.less_equal),
    ">": (operator.gt, pc.greater),
    ">=": (operator.ge, pc.greater_equal),
}


def check_text_size(lengths: np.ndarray) -> None:
    """Refuse to build a text column whose cells would have these lengths, if they are too great."""
    if lengths.max(initial=0) > MAX_TEXT_BYTES or lengths.sum() > MAX_COLUMN_BYTES:
        raise Misuse("The text that this makes is too long.")


def byte_lengths(text: pa.Array) -> np.ndarray:
    """The length of each cell, 0 for a blank."""
    return np.asarray(pc.binary_length(text).fill_null(0), np.int64)


def choose(condition: Mask, chosen: Value, otherwise: Value) -> Value:
    """`chosen` in the rows where the condition holds, and `otherwise` in the rest. "" is any type's blank."""
    typed = [value for value in (chosen, otherwise) if value.constant != ""] or [chosen]
    kind = common_type(*typed)
    if kind == "condition" and len(typed) == 1:
        kind = "number"
    elif kind == "number" and any(value.type == "text" and not value.is_flag for value in typed):
        kind = "text"
    select = pc.if_else if kind == "text" else np.where
    return Value.of_array(select(np.ascontiguousarray(condition), chosen.to(kind), otherwise.to(kind)))


def is_among(value: Value, options: list[float | str | bool]) -> Mask:
    """Which rows equal one of the constants."""
    constants = [Value.of_constant(option, 1) for option in options]
    kind = common_type(value, *constants)
    wanted = [constant.to(kind)[0] for constant in constants]
    if kind == "text":
        return np.asarray(pc.is_in(value.to(kind), pa.array(wanted, pa.string())))
    return np.isin(value.to(kind), wanted)


def _add(left: Value, right: Value) -> Value:
    if right.type == "date":
        left, right = right, left
    if left.type == "date":
        return _shifted(left, right.to("number"))
    if left.type == right.type == "text" and not (left.is_flag and right.is_flag):
        check_text_size(byte_lengths(left.data) + byte_lengths(right.data))
        return Value.of_array(
            pc.binary_join_element_wise(left.data.fill_null(""), right.data.fill_null(""), "")
        )
    return _arithmetic(np.add, left, right)


def _subtract(left: Value, right: Value) -> Value:
    if right.type == "date" or (left.type == "date" and right.type == "text"):
        return Value.of_array((left.to("date") - right.to("date")) / DAY)
    if left.type == "date":
        return _shifted(left, -right.to("number"))
    return _arithmetic(np.subtract, left, right)


def _shifted(dates: Value, days: np.ndarray) -> Value:
    return Value.of_array(dates.data + np.where(np.abs(days) < MAX_DAYS, days, np.nan) * DAY)


def _arithmetic(function: np.ufunc, left: Value, right: Value) -> Value:
    return Value.of_array(function(left.to("number"), right.to("number")))


def _compare(symbol: str, left: Value, right: Value) -> Value:
    """As in pandas, a comparison with a blank is false. `== ""` asks for the blanks."""
    if symbol == "==" and right.constant == "":
        return Value("condition", left.blank)
    kind = common_type(left, right)
    if kind == "text" and symbol != "==" and left.type != right.type:
        kind = "number"  # Text sorts "10" before "9", so this is refused rather than answered wrongly.
    on_arrays, on_text = ORDERINGS[symbol]
    if kind == "text":
        return Value("condition", np.asarray(on_text(left.to(kind), right.to(kind)).fill_null(False)))
    return Value("condition", on_arrays(left.to(kind), right.to(kind)))


OPERATORS: dict[str, Callable[..., Value]] = {
    "+": _add,
    "-": _subtract,
    **{symbol: partial(_arithmetic, function) for symbol, function in ARITHMETIC.items()},
    **{symbol: partial(_compare, symbol) for symbol in ORDERINGS},
    "!=": lambda left, right: Value("condition", ~_compare("==", left, right).data),
    "and": lambda left, right: Value("condition", left.to("condition") & right.to("condition")),
    "or": lambda left, right: Value("condition", left.to("condition") | right.to("condition")),
    "not": lambda value: Value("condition", ~value.to("condition")),
    "if": lambda condition, chosen, otherwise: choose(condition.to("condition"), chosen, otherwise),
}
