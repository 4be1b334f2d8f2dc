"""The scores of a class target. Classes are codes from 0; one more code stands for any unknown class."""

from typing import Any

import numpy as np

from tui_nn.scores.comparison import compare
from tui_nn.scores.curves import auc, average_precision
from tui_nn.scores.uncertainty import of_auc, of_fraction, of_mean

KEYS = (
    *("error", "mv_error", "mv95_error", "undetermined", "log_loss", "auc", "confusion"),
    *("accuracy", "balanced_accuracy", "precision", "recall", "f1", "pr_auc", "positive_class"),
    *("baseline_error", "beats_baseline", "worse_than_baseline"),
    *("linear_error", "beats_linear", "worse_than_linear"),
)
MIN_PROBABILITY = 1e-7  # Keeps one sure miss from making the log loss infinite.


def class_scores(
    actual: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray,
    mv: np.ndarray,
    mv95: np.ndarray | None,
    baseline: int,
    linear: np.ndarray | None = None,
    costs: list[float] | None = None,
    units: np.ndarray | None = None,
) -> dict[str, Any]:
    """Score the rows whose class is not blank (-1). A figure that does not exist is None.

    `baseline` is the training rows' commonest class. For each row, `linear` is a logistic model's class, and
    `units` its subject as an integer. With `costs`, of missing each class, models are compared by cost.
    """
    known = actual >= 0
    actual, predicted, probabilities = actual[known], predicted[known], probabilities[known]
    rows, classes = probabilities.shape
    uncertainty: dict[str, float | None] = {}
    scores: dict[str, Any] = {"rows": rows, **dict.fromkeys(KEYS), "uncertainty": uncertainty}
    if not rows:
        return scores
    if units is not None:
        units = units[known]
        scores["subjects"] = len(np.unique(units))

    missed = predicted != actual
    flags = {"error": missed, "accuracy": ~missed, "mv_error": mv[known] != actual}
    if mv95 is not None:
        flags |= {"mv95_error": mv95[known] != actual, "undetermined": mv95[known] < 0}
    for key, flagged in flags.items():
        scores[key], uncertainty[key] = float(flagged.mean()), of_fraction(flagged, units)

    of_true_class = probabilities[np.arange(rows), np.minimum(actual, classes - 1)]
    of_true_class[actual >= classes] = 0
    losses = -np.log(np.maximum(of_true_class, MIN_PROBABILITY), dtype=float)
    scores["log_loss"], uncertainty["log_loss"] = float(losses.mean()), of_mean(losses, units)
    scores["auc"], uncertainty["auc"] = _mean_auc(actual, probabilities, units)

    counts = confusion(actual, predicted, classes)
    positive = 1 - baseline if classes == 2 else None
    scores |= {"confusion": counts.tolist(), "positive_class": positive}
    scores |= _count_scores(counts, positive)
    scores["pr_auc"] = _mean_pr_auc(actual, probabilities, positive)

    baseline_misses = {"baseline": actual != baseline}
    if linear is not None:
        baseline_misses["linear"] = actual != linear[known]
    for name, misses in baseline_misses.items():
        scores[f"{name}_error"] = float(misses.mean())

    if not costs:
        for name, misses in baseline_misses.items():
            scores |= compare(name, missed, misses, units)
        return scores

    at_stake = np.take([*costs, 1.0], actual)
    cheapest = np.bincount(actual, at_stake, classes)[:classes].argmax()
    baseline_misses["baseline"] = actual != cheapest
    paid = at_stake * missed
    scores |= {"cost": float(paid.mean()), "linear_cost": None}
    uncertainty["cost"] = of_mean(paid, units)
    for name, misses in baseline_misses.items():
        scores[f"{name}_cost"] = float(np.mean(at_stake * misses))
        scores |= compare(name, paid, at_stake * misses, units)
    return scores


def confusion(actual: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Counts [actual, predicted]. Rows of an unknown class, if there are any, make one more last line."""
    lines = max(classes, actual.max(initial=0) + 1)
    cells = actual.astype(np.intp) * classes + predicted
    return np.bincount(cells, minlength=lines * classes).reshape(lines, classes)


def recall_and_precision(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both per class, from a confusion matrix; NaN for a class that never occurs, or is never predicted."""
    hits = counts.diagonal()
    with np.errstate(invalid="ignore"):
        return hits / counts.sum(axis=1)[: len(hits)], hits / counts.sum(axis=0)


def f1_by_class(counts: np.ndarray) -> np.ndarray:
    """F1 per class, from a confusion matrix; NaN for a class that neither occurs nor is predicted."""
    hits = counts.diagonal()
    with np.errstate(invalid="ignore"):
        return 2 * hits / (counts.sum(axis=1)[: len(hits)] + counts.sum(axis=0))


def _count_scores(counts: np.ndarray, positive: int | None) -> dict[str, float | None]:
    """Balanced accuracy; and precision, recall and F1, of the positive class or as macro averages."""
    recall, precision = recall_and_precision(counts)
    f1 = f1_by_class(counts)
    # An unknown class is never found, so its recall is 0.
    recalls = np.append(recall[~np.isnan(recall)], np.zeros(len(counts) - len(recall)))
    scores: dict[str, float | None] = {"balanced_accuracy": float(recalls.mean())}
    for key, by_class in {"precision": precision, "recall": recall, "f1": f1}.items():
        if positive is None:
            scores[key] = float(np.nan_to_num(by_class[~np.isnan(f1)]).mean())
        elif not np.isnan(by_class[positive]):
            scores[key] = float(by_class[positive])
    return scores


def _mean_pr_auc(actual: np.ndarray, probabilities: np.ndarray, positive: int | None) -> float | None:
    """The positive class's average precision, or the mean of each class's against the rest."""
    codes = range(probabilities.shape[1]) if positive is None else [positive]
    areas = [average_precision(actual == code, probabilities[:, code]) for code in codes]
    existing = [area for area in areas if area is not None]
    return float(np.mean(existing)) if existing else None


def _mean_auc(
    actual: np.ndarray, probabilities: np.ndarray, units: np.ndarray | None
) -> tuple[float | None, float | None]:
    """The mean AUC of each class against the rest, and its uncertainty."""
    classes = probabilities.shape[1]
    codes = [1] if classes == 2 else range(classes)  # Two classes share one curve.
    areas, margins = [], []
    for code in codes:
        positive, probability = actual == code, probabilities[:, code]
        if (area := auc(positive, probability)) is not None:
            areas.append(area)
            if (margin := of_auc(area, positive, probability, units)) is not None:
                margins.append(margin)
    if not areas:
        return None, None
    return float(np.mean(areas)), float(np.linalg.norm(margins)) / len(areas) if margins else None
