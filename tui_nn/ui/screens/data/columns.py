"""Counts and plots of a table's columns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tui_nn.charts import Chart, Layer
from tui_nn.charts.chart import tick_text
from tui_nn.settings import InputError
from tui_nn.table.expressions import Scope
from tui_nn.table.expressions.values import Value

BLANK = "(blank)"
OTHERS = "(others)"
MAX_AXIS_LEVELS = 7  # More names do not fit along an axis.
MAX_TICK_WIDTH = 10
JITTER = 0.3  # Rows of one level are spread this far to each side, so that their number shows.
DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each value of a column occurs among `rows`, commonest first."""

    column: str
    rows: np.ndarray
    ranks: np.ndarray  # Of each row's value.
    counts: np.ndarray
    names: Callable[[slice], list[str]]  # A column may have a million values, so few are ever spelt.

    @classmethod
    def of(cls, scope: Scope, column: str, rows: np.ndarray) -> Self:
        """Count a column's values. Blanks count as one value."""
        value = scope.value(column, quoted=True)
        data = value.data.take(rows).to_pandas() if value.type == "text" else value.data[rows]
        codes, _ = pd.factorize(data, use_na_sentinel=False)
        counts = np.bincount(codes)
        order = np.argsort(-counts, kind="stable")
        examples = np.empty(len(counts), np.intp)
        examples[codes] = rows

        def names(ranks: slice) -> list[str]:
            return [text or BLANK for text in value.texts(examples[order[ranks]])]

        return cls(column, rows, order.argsort()[codes], counts[order], names)


def scatter(scope: Scope, across: str, up: str, rows: np.ndarray) -> Chart:
    """One column against another. Its one layer has a point for each of `rows`."""
    rng = np.random.default_rng(0)
    (x, x_text), (y, y_text) = (_axis(scope, name, rows, rng) for name in (across, up))
    if not (np.isfinite(x) & np.isfinite(y)).any():
        raise InputError(f"None of these rows has both {across} and {up}.")
    return Chart(
        f"↑ {up}  → {across}", [Layer("", x, y, "blue", "*", "density")], x_text=x_text, y_text=y_text
    )


def _axis(
    scope: Scope, column: str, rows: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, Callable[[float], str]]:
    """Each row's position along an axis, and the function that labels its ticks."""
    value = scope.value(column, quoted=True)
    if value.type == "date":
        epoch = np.datetime64(0, "D")
        return (value.data[rows] - epoch) / DAY, lambda days: str(epoch + int(days))
    if value.type == "number":
        return _spread(value, rows, rng), tick_text
    counts = Counts.of(scope, column, rows)
    names = counts.names(slice(MAX_AXIS_LEVELS))
    if len(counts.counts) > MAX_AXIS_LEVELS:
        names[-1] = OTHERS

    def tick(position: float) -> str:
        return names[int(position)][:MAX_TICK_WIDTH] if position in range(len(names)) else ""

    return np.minimum(counts.ranks, len(names) - 1) + rng.uniform(-JITTER, JITTER, len(rows)), tick


def _spread(value: Value, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A few whole numbers would hide all their rows in a few dots, so they are spread like levels."""
    numbers = value.data[rows]
    known = numbers[~np.isnan(numbers)]
    is_discrete = len(known) and np.ptp(known) <= 2 * MAX_AXIS_LEVELS and not (known % 1).any()
    return numbers + rng.uniform(-JITTER, JITTER, len(rows)) if is_discrete else numbers
