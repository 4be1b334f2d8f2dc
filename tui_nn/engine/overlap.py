"""Complement coding, and the fuzzy overlap |I ∧ w| of many rows with many nodes, where SFAM spends its time.

Values lie on a fine binary grid, on which a sum is exact in any order. So an overlap is the same to the bit
whichever way it is computed, and whatever other rows are computed with it.
"""

import numpy as np

FEW_VALUES = 16
CACHE_CELLS = 80_000  # A temporary array of this size stays in the processor's cache.


def grid(features: int) -> int:
    """Steps from 0 to 1: as many as keep a sum exact in float32, but never under 65,536."""
    return 2 ** max(24 - (features - 1).bit_length(), 16)


def complement_code(x: np.ndarray) -> np.ndarray:
    """I = (a, 1 − a), for rows clipped to 0..1."""
    steps = grid(x.shape[1])
    a = np.abs(np.rint(np.clip(x, 0, 1) * steps)) / steps  # No -0.0, so that equal rows have equal bytes.
    return np.hstack([a, 1 - a], dtype=np.float32 if x.shape[1] * steps <= 2**24 else np.float64)


def overlaps(coded: np.ndarray, w: np.ndarray) -> np.ndarray:
    """[rows, nodes], from rows [rows, 2 × features] and weights [2 × features, nodes].

    A category, count or rating takes few values. For such a feature, each value meets each node once, and a
    matrix product deals the results out to the rows.
    """
    features = len(w) // 2
    a = coded[:, :features].T
    rising = np.sort(a)
    distinct = np.ones(a.shape, bool)
    distinct[:, 1:] = rising[:, 1:] > rising[:, :-1]
    few = np.less_equal(distinct.sum(axis=1), FEW_VALUES)

    feature, place = (distinct & few[:, None]).nonzero()
    value = rising[feature, place, None]
    low, high = w[feature], w[features + feature]
    np.minimum(low, value, out=low)
    low += np.minimum(high, 1 - value, out=high)
    overlap = (a[feature] == value).astype(w.dtype).T @ low

    if not few.all():
        others = np.tile(~few, 2)
        _add_row_by_row(overlap, coded.compress(others, axis=1), w[others])
    return overlap


def _add_row_by_row(overlap: np.ndarray, coded: np.ndarray, w: np.ndarray) -> None:
    ones = np.ones(len(w), w.dtype)
    step = min(CACHE_CELLS // (w.size + 1) + 1, len(coded))
    scratch = np.empty((step, *w.shape), w.dtype)
    for start in range(0, len(coded), step):
        rows = scratch[: len(coded) - start]
        rows[:] = coded[start : start + step, :, None]  # numpy's minimum is slower when it must broadcast.
        overlap[start : start + step] += ones @ np.minimum(rows, w, out=rows)
