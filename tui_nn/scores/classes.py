"""The scores of a class target. Classes are codes from 0; one more code stands for any unknown class."""

from typing import Any

import numpy as np

from tui_nn.scores.curves import auc
from tui_nn.scores.uncertainty import clearly_lower, of_auc, of_mean, of_share

KEYS = (
    *("error", "mv_error", "mv95_error", "undetermined", "log_loss", "auc", "confusion"),
    *("baseline_error", "beats_baseline", "linear_error", "beats_linear"),
)
LEAST_PROBABILITY = 1e-7  # Keeps one sure miss from making the log loss infinite.


def class_scores(
    actual: np.ndarray,
    predicted: np.ndarray,
    probabilities: np.ndarray,
    mv: np.ndarray,
    mv95: np.ndarray | None,
    baseline: int,
    linear: np.ndarray | None = None,
    costs: list[float] | None = None,
) -> dict[str, Any]:
    """Score the rows whose class is not blank (-1). A figure that does not exist is None.

    `baseline` is the trivial guess, and `linear` a logistic model's classes for the same rows. With `costs`,
    of missing each class, the model is judged by its cost.
    """
    known = actual >= 0
    actual, predicted, probabilities = actual[known], predicted[known], probabilities[known]
    rows, classes = probabilities.shape
    scores: dict[str, Any] = {"rows": rows, **dict.fromkeys(KEYS), "uncertainty": {}}
    if not rows:
        return scores

    flags = {"error": predicted != actual, "mv_error": mv[known] != actual}
    if mv95 is not None:
        flags |= {"mv95_error": mv95[known] != actual, "undetermined": mv95[known] < 0}
    for key, flagged in flags.items():
        scores[key] = float(flagged.mean())
        scores["uncertainty"][key] = of_share(scores[key], rows)

    given = probabilities[np.arange(rows), np.minimum(actual, classes - 1)] * (actual < classes)
    losses = -np.log(np.maximum(given, LEAST_PROBABILITY), dtype=float)
    scores["log_loss"], scores["uncertainty"]["log_loss"] = float(losses.mean()), of_mean(losses)
    scores["auc"], scores["uncertainty"]["auc"] = _mean_auc(actual, probabilities)
    scores["confusion"] = confusion(actual, predicted, classes).tolist()

    for rival, guess in {"baseline": baseline, "linear": None if linear is None else linear[known]}.items():
        if guess is not None:
            missed = actual != guess
            scores[f"{rival}_error"] = float(missed.mean())
            scores[f"beats_{rival}"] = clearly_lower(flags["error"], missed)
    if costs:
        paid, paid_by_constant = _paid(actual, predicted, costs)
        scores["uncertainty"]["cost"] = of_mean(paid)
        scores |= {"cost": float(paid.mean()), "baseline_cost": float(paid_by_constant.mean())}
        # The logistic model knows nothing of the costs, so it would be no fair rival.
        scores |= {"beats_baseline": clearly_lower(paid, paid_by_constant), "beats_linear": None}
    return scores


def _paid(actual: np.ndarray, predicted: np.ndarray, costs: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """What each row costs under the predictions, and under the one class that is cheapest to call always."""
    at_stake = np.take([*costs, 1.0], actual)
    cheapest = np.bincount(actual, at_stake, len(costs))[: len(costs)].argmax()
    return at_stake * (predicted != actual), at_stake * (actual != cheapest)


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


def _mean_auc(actual: np.ndarray, probabilities: np.ndarray) -> tuple[float | None, float | None]:
    """Each class against the rest, averaged, and its uncertainty. Two classes share one curve."""
    rows, classes = probabilities.shape
    areas, margins = [], []
    for code in range(classes == 2, classes):
        positive = actual == code
        if (area := auc(positive, probabilities[:, code])) is not None:
            positives = int(np.count_nonzero(positive))
            areas.append(area)
            margins.append(of_auc(area, positives, rows - positives))
    return (float(np.mean(areas)), float(np.linalg.norm(margins)) / len(areas)) if areas else (None, None)
