"""Curves of one class against the rest, from `positive` (bool per row) and that class's `probability`.

Each gives (x, y), both empty unless there are rows of both kinds. Rows of equal probability move together.
"""

import numpy as np

Curve = tuple[np.ndarray, np.ndarray]


def roc(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """False positive rate, true positive rate."""
    hits, taken = _counts_by_threshold(positive, probability)
    false = taken - hits
    return false / false[-1:], hits / hits[-1:]


def precision_recall(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """Recall, precision."""
    hits, taken = _counts_by_threshold(positive, probability)
    return hits / hits[-1:], _ratio(hits, taken)


def gains(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """The fraction of rows taken, likeliest first, and the fraction of the class found among them."""
    hits, taken = _counts_by_threshold(positive, probability)
    return taken / taken[-1:], hits / hits[-1:]


def lift(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """The fraction of rows taken, and how many times richer in the class they are than all rows."""
    taken, found = gains(positive, probability)
    return taken, _ratio(found, taken)


def calibration(positive: np.ndarray, probability: np.ndarray, bins: int = 10) -> Curve:
    """The mean probability and the real fraction of the class, in each tenth of 0..1 that holds rows."""
    if not _has_both_kinds(positive):
        return np.empty(0), np.empty(0)
    bin_of_row = np.clip(probability * bins, 0, bins - 1).astype(int)
    rows = np.bincount(bin_of_row)
    used = rows > 0
    expected, observed = np.bincount(bin_of_row, probability), np.bincount(bin_of_row, positive)
    return expected[used] / rows[used], observed[used] / rows[used]


def auc(positive: np.ndarray, probability: np.ndarray) -> float | None:
    """The area under the ROC curve: how often a row of the class outranks another. A tie counts half."""
    if not _has_both_kinds(positive):
        return None
    # Sorted values are looked up much faster.
    return float(fraction_below(np.sort(probability[positive]), probability[~positive]).mean())


def average_precision(positive: np.ndarray, probability: np.ndarray) -> float | None:
    """The area under the precision-recall curve, taken in steps (PR-AUC)."""
    if not _has_both_kinds(positive):
        return None
    # Each row of the class counts the precision among the rows that are at least as likely.
    inside = np.sort(probability[positive])
    hits = len(inside) - inside.searchsorted(inside)
    taken = len(probability) - np.sort(probability).searchsorted(inside)
    return float(np.mean(hits / taken))


def fraction_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each value, the fraction of `others` under it. A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (2 * len(others))


def _has_both_kinds(positive: np.ndarray) -> bool:
    return bool(positive.any() and not positive.all())


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """`above / below`. The first point is 0/0, so it takes the value of the next."""
    ratio = above[1:] / below[1:]
    return np.append(ratio[:1], ratio)


def _counts_by_threshold(positive: np.ndarray, probability: np.ndarray) -> Curve:
    """Rows of the class, and all rows, above each threshold; both start at 0."""
    if not _has_both_kinds(positive):
        return np.empty(0), np.empty(0)
    order = np.argsort(-probability)
    taken = np.flatnonzero(np.diff(probability[order], prepend=np.inf, append=-np.inf))
    return np.append(0, positive[order].cumsum())[taken], taken
