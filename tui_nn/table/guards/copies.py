"""Whether an input is an exact copy of a target: as it is, recoded, or converted and then rounded."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Rows

MIN_ROWS = 12
"""In fewer rows, two columns may agree by chance."""
PRECISION = 1e-6
"""The relative error of numbers that were stored in single precision."""
_SCALES = (np.positive, np.log, np.log1p)


def is_number(values: Any) -> bool:
    """Whether the values are floats, and so neither dates nor levels."""
    return not isinstance(values, pd.Categorical) and values.dtype.kind == "f"


def is_copy(x: Any, y: Any, rescaled: bool) -> bool:
    """Whether input x is a copy of target y. With `rescaled`, other units, powers and logarithms count."""
    known = ~pd.isna(x)
    x, y = x[known], y[known]
    if len(x) < MIN_ROWS:
        return False
    if not (is_number(x) and is_number(y)):
        return _one_to_one(pd.factorize(x)[0], pd.factorize(y)[0])
    if not np.ptp(x) or not np.ptp(y):
        return False
    if (x == y).all():
        return True
    if not (rescaled and _same_order(x[:50], y[:50]) and _same_order(x, y)):
        return False
    equally_fine = 0.9 <= len(np.unique(x)) / len(np.unique(y)) <= 1 / 0.9
    is_straight = abs(np.corrcoef(x, y)[0, 1]) > 1 - PRECISION
    return (equally_fine or is_straight) and (_converted(x, y) or _converted(y, x))


def rounding_error(values: Floats) -> float:
    """Half a unit of the last decimal place that the values use."""
    values = values[~np.isnan(values)]
    for decimals in range(10):
        if np.allclose(values, values.round(decimals), rtol=1e-7, atol=0):
            return 0.5 * 10.0**-decimals
    return 0.0


def _same_order(x: Floats, y: Floats) -> bool:
    rises = (np.diff(y[np.lexsort((y, x))]) >= 0).all()
    return bool(rises or (np.diff(y[np.lexsort((-y, x))]) <= 0).all())


def _converted(source: Floats, result: Floats) -> bool:
    """Whether `result` is a straight line of `source`, on plain or log scales, but for its own rounding."""
    rounding = rounding_error(result)
    if (source == result).mean() > 0.5:
        return False  # The units are the same, so the other rows are real changes.
    for source_scale, result_scale in product(_SCALES, repeat=2):
        with np.errstate(all="ignore"):
            x, y = source_scale(source), result_scale(result)
            rounded = y - result_scale(result - rounding)
        usable = np.isfinite(x) & np.isfinite(rounded)
        x, y, rounded = x[usable], y[usable], rounded[usable]
        if usable.mean() < 0.9 or not np.ptp(x) or not np.ptp(y):
            continue
        exact = PRECISION * np.ptp(y)
        allowed = rounded + exact
        design = np.stack([(x - x.mean()) / np.ptp(x), np.ones(len(x))], axis=1)
        errors = np.abs(design @ np.linalg.lstsq(design / allowed[:, None], y / allowed)[0] - y)
        # Rounding errors fill their whole range. Smaller errors are a measurement's noise.
        by_rounding = (errors <= 1.5 * allowed).all() and (errors / allowed).mean() > 0.3
        if by_rounding or errors.max() <= exact:
            return True
    return False


def _one_to_one(x: Rows, y: Rows) -> bool:
    """Whether each value of y goes with one value of x, and with one of its own."""
    levels = y.max() + 1
    # Both are numbered in the order in which their values first appear.
    return bool(2 <= levels <= len(y) / 2 and (x == y).all())
