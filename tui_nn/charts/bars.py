"""Bars and sparklines, which fit on one line of text."""

from collections.abc import Sequence
from math import ceil

HEIGHTS = " ▁▂▃▄▅▆▇"
HEAT_LEVELS = 5


def bar(fraction: float, width: int) -> str:
    """A bar of `width` cells, filled to a fraction from 0 to 1."""
    filled = round(min(max(fraction, 0), 1) * width)
    return "■" * filled + "·" * (width - filled)


def heat(fraction: float) -> str:
    """The style word for a quantity from 0 to 1."""
    return f"heat{round(min(max(fraction, 0), 1) * (HEAT_LEVELS - 1))}"


def column_chart(counts: Sequence[float], height: int) -> list[str]:
    """The lines, from the top, of a chart with a column for each count. One above zero is never empty."""
    largest = max(counts, default=0) or 1
    eighths = [ceil(count / largest * height * 8) for count in counts]
    blocks = f"{HEIGHTS}█"
    return [
        "".join(blocks[min(max(top - 8 * line, 0), 8)] for top in eighths) for line in reversed(range(height))
    ]


def sparkline(counts: Sequence[float], maximum: float = 0) -> str:
    """One character for each count, whose height is relative to `maximum`.

    By default that is the largest count. A count above zero is never drawn as empty.
    """
    maximum = maximum or max(counts, default=0) or 1
    return "".join(HEIGHTS[ceil(count / maximum * (len(HEIGHTS) - 1))] for count in counts)
