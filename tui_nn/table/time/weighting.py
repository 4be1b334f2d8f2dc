"""The weight of a correction to a forecast, where chance could have made it look useful."""

import numpy as np

from tui_nn.table.cells import Floats, Rows

MIN_STRETCHES = 4
MIN_T = 2.0
"""A weight within this many standard errors of 0 could be chance, and is dropped."""


def significant_weight(
    corrections: Floats, errors: Floats, stretches: Rows, min_stretches: int = MIN_STRETCHES
) -> float:
    """The least-squares weight of the corrections, from 0 to 1, shrunk by its own uncertainty.

    On one short series a correction is mostly noise, and the forecast then stands as it is.
    """
    stretches = np.unique(stretches, return_inverse=True)[1]
    count, sum_of_squares = stretches.max(initial=-1) + 1, corrections @ corrections
    if count < min_stretches or not sum_of_squares:
        return 0.0
    weight = corrections @ errors / sum_of_squares
    # The errors within a stretch go together, so the variance is the cluster-robust one.
    influences = np.bincount(stretches, corrections * (errors - weight * corrections)) / sum_of_squares
    variance = influences @ influences * count / (count - 2)
    if weight <= MIN_T * np.sqrt(variance):
        return 0.0
    return float(min(weight - MIN_T**2 * variance / weight, 1))
