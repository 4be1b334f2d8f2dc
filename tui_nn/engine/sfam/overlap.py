"""Complement coding, and the fuzzy overlap |I ∧ w| of many rows with many nodes, where SFAM spends its time.

By definition, `overlaps(coded, w)` is `np.minimum(coded[:, :, None], w).sum(axis=1)`. The two shortcuts here
give the same numbers in fewer passes over memory. Values lie on a fine binary grid, on which a sum is exact
in any order, so a tie between nodes is always a tie and rounding never changes which node wins.
"""

import numpy as np

# A feature with no more distinct values than this is cheaper to look up than to compute for each row.
MAX_LOOKUP_VALUES = 16
# A temporary array of this size stays in the processor's cache.
CACHE_CELLS = 110_000
FLOAT32_BITS = 24
MIN_GRID_BITS = 16


def grid(features: int) -> int:
    """Steps from 0 to 1: as many as keep a sum exact in float32, but never under 65,536."""
    return 2 ** max(FLOAT32_BITS - (features - 1).bit_length(), MIN_GRID_BITS)


def complement_code(x: np.ndarray) -> np.ndarray:
    """I = (a, 1 − a), for rows clipped to 0..1 and rounded to the grid."""
    steps = grid(x.shape[1])
    a = np.abs(np.rint(np.clip(x, 0, 1) * steps)) / steps  # No -0.0, so that equal rows have equal bytes.
    exact_in_float32 = x.shape[1] * steps <= 2**FLOAT32_BITS
    return np.hstack([a, 1 - a], dtype=np.float32 if exact_in_float32 else np.float64)


def overlaps(coded: np.ndarray, w: np.ndarray) -> np.ndarray:
    """|I ∧ w| as [rows, nodes], from coded rows [rows, 2 × features] and weights [2 × features, nodes]."""
    features = len(w) // 2
    a, u, complement = coded[:, :features].T, w[:features], w[features:]
    sorted_values = np.sort(a)
    distinct = np.ones(a.shape, bool)
    distinct[:, 1:] = sorted_values[:, 1:] > sorted_values[:, :-1]
    discrete = distinct.sum(axis=1) <= MAX_LOOKUP_VALUES

    feature, position = np.nonzero(distinct & discrete[:, None])
    overlap = _by_lookup(a[feature], sorted_values[feature, position, None], u[feature], complement[feature])

    # A box's centre lies on half steps, so only so many of the other features sum exactly at once.
    continuous, steps = np.flatnonzero(~discrete), grid(features)
    dtype = np.float32 if steps < 2**FLOAT32_BITS else np.float64
    at_once = 2 ** np.finfo(dtype).nmant // steps
    for start in range(0, len(continuous), at_once):
        some = continuous[start : start + at_once]
        low, high = u[some].astype(dtype), (1 - complement[some]).astype(dtype)
        _add_by_centre(overlap, a[some].T.astype(dtype), low, high)
    return overlap


def _by_lookup(a: np.ndarray, value: np.ndarray, u: np.ndarray, complement: np.ndarray) -> np.ndarray:
    """The overlaps in features that take few values, such as categories and counts.

    Each argument has one row for each value of each such feature. A value meets each node once, and a matrix
    product adds the result to the rows that have that value.
    """
    terms = np.minimum(u, value)
    terms += np.minimum(complement, 1 - value)
    has_value = (a == value).astype(u.dtype)
    return has_value.T @ terms


def _add_by_centre(overlap: np.ndarray, a: np.ndarray, u: np.ndarray, v: np.ndarray) -> None:
    """Add the overlaps of rows a [rows, features] with boxes [u, v], each [features, nodes].

    A box of centre c and radius r adds 1 − r − max(|a − c|, r), which takes fewer passes than two minima.
    """
    radius = (v - u) / 2
    centre = u + radius
    constant = (1 - radius).sum(axis=0)
    ones = np.ones(len(u), u.dtype)  # A product with ones is the quickest sum.
    step = CACHE_CELLS // (u.size + 1) + 1
    scratch = np.empty((min(step, len(a)), *u.shape), u.dtype)
    with np.errstate():  # Leaving it restores the buffer size.
        np.setbufsize(64)  # With its usual buffers, numpy would copy each broadcast operand first.
        for start in range(0, len(a), step):
            rows = slice(start, start + step)
            distance = np.subtract(a[rows, :, None], centre, out=scratch[: len(a) - start])
            np.abs(distance, out=distance)
            np.maximum(distance, radius, out=distance)
            overlap[rows] += constant - ones @ distance
