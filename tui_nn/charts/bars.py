"""Pictures that fit on one line."""

from collections.abc import Sequence
from math import ceil

HEIGHTS = " ▁▂▃▄▅▆▇"


def bar(share: float, width: int) -> str:
    filled = round(min(max(share, 0), 1) * width)
    return "■" * filled + "·" * (width - filled)


def sparkline(counts: Sequence[float], greatest: float = 0) -> str:
    """Any count above zero shows."""
    greatest = greatest or max(counts, default=0) or 1
    return "".join(HEIGHTS[ceil(count / greatest * (len(HEIGHTS) - 1))] for count in counts)
