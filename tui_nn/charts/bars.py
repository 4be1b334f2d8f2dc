"""Pictures that fit on one line."""

from collections.abc import Sequence
from math import ceil

HEIGHTS = " ▁▂▃▄▅▆▇"


def bar(fraction: float, width: int) -> str:
    filled = round(min(max(fraction, 0), 1) * width)
    return "■" * filled + "·" * (width - filled)


def sparkline(counts: Sequence[float], maximum: float = 0) -> str:
    """Any count above zero shows."""
    maximum = maximum or max(counts, default=0) or 1
    return "".join(HEIGHTS[ceil(count / maximum * (len(HEIGHTS) - 1))] for count in counts)
