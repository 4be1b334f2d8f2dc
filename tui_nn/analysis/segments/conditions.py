"""Simple conditions on one column, each as an expression and as the rows that it holds for."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from tui_nn.table.cells import Mask, spelt
from tui_nn.table.expressions import Scope, quote_name, quote_text, rows_where
from tui_nn.table.expressions.values import Value

MAX_LEVELS = 20
MAX_DISCRETE_VALUES = 12  # Each of so few numbers gets a condition of its own, since they may be codes.
GROUPS = 5
MAX_DIGITS = 15


@dataclass(frozen=True)
class Condition:
    """`rows` marks where the expression `text` holds."""

    column: str
    text: str
    rows: Mask


def conditions(scope: Scope, column: str, fractions: np.ndarray) -> list[Condition]:
    """Blank or not; equal to a common value or not; and below or above a cut at each of these quantiles."""
    name, value = quote_name(column), scope.value(column, quoted=True)
    found = [Condition(column, f"blank({name})", value.blank)] if value.blank.any() else []
    if found:
        found.append(Condition(column, f"not blank({name})", ~value.blank))
    levels = _levels(value)
    found += [Condition(column, f"{name} == {text}", rows) for text, rows in levels.items()]
    if len(levels) > 2:
        found += [Condition(column, f"{name} != {text}", ~rows) for text, rows in levels.items()]
    if value.type != "text" and len(levels) != 2:
        for text, cut in _cuts(value, fractions).items():
            found.append(Condition(column, f"{name} < {text}", value.data < cut))
            found.append(Condition(column, f"{name} >= {text}", value.data >= cut))
    return found


def groups(scope: Scope, column: str) -> list[Condition]:
    """Conditions that share out the rows: by common value, or by ranges of equal count."""
    name, value = quote_name(column), scope.value(column, quoted=True)
    if levels := _levels(value):
        texts = [f"{name} == {text}" for text in levels]
        texts.append(f"{name} not in [{', '.join(levels)}] and not blank({name})")
    elif cuts := [] if value.type == "text" else list(_cuts(value, np.arange(1, GROUPS) / GROUPS)):
        inner = [f"{low} <= {name} < {high}" for low, high in pairwise(cuts)]
        texts = [f"{name} < {cuts[0]}", *inner, f"{name} >= {cuts[-1]}"]
    else:
        texts = []
    found = [Condition(column, text, rows_where(text, scope)) for text in [*texts, f"blank({name})"]]
    return [condition for condition in found if condition.rows.any()]


def _levels(value: Value) -> dict[str, Mask]:
    """The rows of each common text, or of each of a few numbers, by its spelling in an expression."""
    if value.type == "date":
        return {}
    codes, distinct = pd.factorize(value.data.to_pandas() if value.type == "text" else value.data, sort=True)
    if value.type == "text":
        commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MAX_LEVELS]
        return {quote_text(distinct[code]): codes == code for code in commonest}
    if len(distinct) > MAX_DISCRETE_VALUES:
        return {}
    return {spelt(float(number)): codes == code for code, number in enumerate(distinct)}


def _cuts(value: Value, fractions: np.ndarray) -> dict[str, float | np.datetime64]:
    """Round values near these quantiles, by their spelling."""
    known = np.sort(value.data[~value.blank])
    if not len(known):
        return {}
    positions = (fractions * len(known)).astype(int)
    if value.type == "date":
        return {f'"{day}"': day for day in np.unique(known[positions].astype("datetime64[D]"))}
    slack = len(known) // 200  # A cut may move by this many rows, to be a rounder number.
    lows = known[np.maximum(positions - slack - 1, 0)]
    highs = known[np.minimum(positions + slack, len(known) - 1)]
    return {spelt(cut): cut for cut in sorted(set(map(_roundest, lows, highs)))}


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    if low < 0 <= high:
        return 0.0
    for digits in range(1, MAX_DIGITS):
        for near in (high, (low + high) / 2):
            if low < (rounded := float(f"{near:.{digits}g}")) <= high:
                return rounded
    return float(high)
