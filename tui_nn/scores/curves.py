"""Curves of one class against the rest, from `positive` (bool per row) and that class's `probability`.

Each gives (x, y), both empty unless there are rows of both kinds. Rows of equal probability move together.
"""

import numpy as np

Curve = tuple[np.ndarray, np.ndarray]


def roc(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """False positive rate, true positive rate."""
    hits, taken = _from_the_top(positive, probability)
    false = taken - hits
    return false / false[-1:], hits / hits[-1:]


def precision_recall(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """Recall, precision."""
    hits, taken = _from_the_top(positive, probability)
    return hits / hits[-1:], _ratio(hits, taken)


def gains(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """The share of rows taken, likeliest first, and the share of the class found among them."""
    hits, taken = _from_the_top(positive, probability)
    return taken / taken[-1:], hits / hits[-1:]


def lift(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """The share of rows taken, and how many times richer in the class they are than all rows."""
    taken, found = gains(positive, probability)
    return taken, _ratio(found, taken)


def calibration(positive: np.ndarray, probability: np.ndarray, bins: int = 10) -> Curve:
    """The mean probability and the real share of the class, in each tenth of 0..1 that holds rows."""
    if positive.all() or not positive.any():
        return np.empty(0), np.empty(0)
    place = np.clip(probability * bins, 0, bins - 1).astype(int)
    rows = np.bincount(place)
    used = rows > 0
    return np.bincount(place, probability)[used] / rows[used], np.bincount(place, positive)[used] / rows[used]


def auc(positive: np.ndarray, probability: np.ndarray) -> float | None:
    """The area under the ROC curve: how often a row of the class outranks another. A tie counts half."""
    inside, rest = np.sort(probability[positive]), np.sort(probability[~positive])
    if not len(inside) or not len(rest):
        return None
    outranked = rest.searchsorted(inside, "left").sum() + rest.searchsorted(inside, "right").sum()
    return float(outranked / (2 * len(inside) * len(rest)))


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """The first point is 0/0, so it takes the value of the next."""
    ratio = above[1:] / below[1:]
    return np.append(ratio[:1], ratio)


def _from_the_top(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """Rows of the class, and all rows, above each threshold; both start at 0."""
    if positive.all() or not positive.any():
        return np.empty(0), np.empty(0)
    order = np.argsort(-probability)
    taken = np.flatnonzero(np.diff(probability[order], prepend=np.inf, append=-np.inf))
    return np.append(0, positive[order].cumsum())[taken], taken
