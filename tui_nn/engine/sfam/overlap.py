"""Complement coding, and the fuzzy overlap |I ∧ w| of many rows with many nodes, where SFAM spends its time.

Values lie on a fine binary grid, on which a sum is exact in any order. So an overlap is the same to the bit
whichever way it is computed, and whatever other rows are computed with it.
"""

import numpy as np

FEW_VALUES = 16
CACHE_CELLS = 110_000  # A temporary array of this size stays in the processor's cache.


def grid(features: int) -> int:
    """Steps from 0 to 1: as many as keep a sum exact in float32, but never under 65,536."""
    return 2 ** max(24 - (features - 1).bit_length(), 16)


def complement_code(x: np.ndarray) -> np.ndarray:
    """I = (a, 1 − a), for rows clipped to 0..1."""
    steps = grid(x.shape[1])
    a = np.abs(np.rint(np.clip(x, 0, 1) * steps)) / steps  # No -0.0, so that equal rows have equal bytes.
    return np.hstack([a, 1 - a], dtype=np.float32 if x.shape[1] * steps <= 2**24 else np.float64)


def overlaps(coded: np.ndarray, w: np.ndarray) -> np.ndarray:
    """[rows, nodes], from rows [rows, 2 × features] and weights [2 × features, nodes]."""
    features = len(w) // 2
    a, (u, complement) = coded[:, :features].T, w.reshape(2, features, w.shape[1])
    rising = np.sort(a)
    distinct = np.ones(a.shape, bool)
    distinct[:, 1:] = rising[:, 1:] > rising[:, :-1]
    few = np.less_equal(distinct.sum(axis=1), FEW_VALUES)

    if few.any():
        # A category, count or rating takes few values. Each value meets each node once, and a matrix
        # product deals the results out to the rows.
        feature, place = (distinct & few[:, None]).nonzero()
        value, low, high = rising[feature, place, None], u[feature], complement[feature]
        np.minimum(low, value, out=low)
        low += np.minimum(high, 1 - value, out=high)
        overlap = (a[feature] == value).astype(w.dtype).T @ low
    else:
        overlap = np.zeros((len(coded), w.shape[1]), w.dtype)

    # A box's centre lies on half steps, so only so many of the other features sum exactly at once.
    others, steps = np.flatnonzero(~few), grid(features)
    kind = np.float32 if steps < 2**24 else np.float64
    most = 2 ** np.finfo(kind).nmant // steps
    for start in range(0, len(others), most):
        some = others[start : start + most]
        _add_by_centre(overlap, *(part.astype(kind) for part in (a[some].T, u[some], 1 - complement[some])))
    return overlap


def _add_by_centre(overlap: np.ndarray, a: np.ndarray, u: np.ndarray, v: np.ndarray) -> None:
    """A box of centre c and reach r adds 1 − r − max(|a − c|, r), in fewer passes than two minima take."""
    reach = (v - u) / 2
    centre, most, ones = u + reach, (1 - reach).sum(axis=0), np.ones(len(u), u.dtype)
    step = CACHE_CELLS // (u.size + 1) + 1
    scratch = np.empty((min(step, len(a)), *u.shape), u.dtype)
    with np.errstate():  # It restores the size of numpy's buffers, through which a broadcast would be copied.
        np.setbufsize(64)
        for start in range(0, len(a), step):
            cells = np.subtract(a[start : start + step, :, None], centre, out=scratch[: len(a) - start])
            np.maximum(np.abs(cells, out=cells), reach, out=cells)
            overlap[start : start + step] += most - ones @ cells
