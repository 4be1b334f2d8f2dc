"""The natural limits of a number target, such as 0 or the ends of a rating scale."""

import numpy as np

from tui_nn.table.cells import Floats

MIN_PILE_ROWS = 5
MIN_PILE_FRACTION = 0.01
PILE_RATIO = 3  # A pile has this many times the rows of the values next to it.
NEIGHBOURS = 5
MAX_RATING_VALUES = 11  # Both ends of a rating scale are limits, though they need not stand out.


def target_bounds(actual: Floats) -> tuple[float, float]:
    """The lower and upper limit. Each is an end where rows pile up, or 0 if no row passes it, or infinite."""
    distinct, counts = np.unique(actual, return_counts=True)
    return _floor(distinct, counts), -_floor(-distinct[::-1], counts[::-1])


def _floor(distinct: Floats, counts: np.ndarray) -> float:
    many = counts[0] >= max(MIN_PILE_ROWS, MIN_PILE_FRACTION * counts.sum())
    if many and len(counts) > 1:
        stands_out = counts[0] >= PILE_RATIO * counts[1 : NEIGHBOURS + 1].mean()
        if stands_out or len(counts) <= MAX_RATING_VALUES:
            return float(distinct[0])
    return 0.0 if distinct[0] >= 0 else -np.inf
