"""The scores of a number target: NeuNet Pro's four figures and band, and what stands beside them."""

from typing import Any

import numpy as np

from tui_nn.scores.uncertainty import clearly_lower, of_mean, of_share

KEYS = (
    *("rms", "normalized_rms", "unexplained_variance", "correlation", "pearson", "mae", "inside_band"),
    *("baseline_rms", "beats_baseline", "linear_rms", "beats_linear"),
)


def number_scores(
    actual: np.ndarray,
    predicted: np.ndarray,
    low: float,
    high: float,
    baseline: float,
    linear: np.ndarray | None = None,
) -> dict[str, Any]:
    """Score the rows that have both values. A figure that does not exist is None.

    `low` and `high` are the target's scaling range, `baseline` the trivial guess, and `linear` a linear
    model's predictions of the same rows.
    """
    known = np.isfinite(actual) & np.isfinite(predicted)
    actual, predicted = actual[known].astype(float), predicted[known].astype(float)
    scores: dict[str, Any] = {"rows": len(actual), **dict.fromkeys(KEYS), "uncertainty": {}}
    if not len(actual):
        return scores

    misses = np.abs(actual - predicted)
    squares = misses**2
    rms = _root_mean(squares)
    scores |= {"rms": rms, "mae": float(misses.mean()), "inside_band": float(np.mean(misses <= rms))}
    # The delta method: each figure moves as the mean of one term per row does.
    terms = {"rms": squares / (2 * rms or 1), "mae": misses}
    if high > low:
        scores["normalized_rms"] = rms / float(high - low)
        terms["normalized_rms"] = terms["rms"] / (high - low)
    if np.ptp(actual) > 0:
        spread = (actual - actual.mean()) ** 2
        unexplained = scores["unexplained_variance"] = float(squares.mean() / spread.mean())
        scores["correlation"] = max(1 - unexplained, 0.0) ** 0.5
        terms["unexplained_variance"] = (squares - unexplained * spread) / spread.mean()
        if unexplained < 1:
            terms["correlation"] = terms["unexplained_variance"] / (2 * scores["correlation"])
        if np.ptp(predicted) > 0:
            a, p = ((values - values.mean()) / values.std() for values in (actual, predicted))
            pearson = scores["pearson"] = float(np.clip(np.mean(a * p), -1, 1))
            terms["pearson"] = a * p - pearson * (a**2 + p**2) / 2
    scores["uncertainty"] = {key: of_mean(term) for key, term in terms.items()}
    scores["uncertainty"]["inside_band"] = of_share(scores["inside_band"], len(actual))

    for rival, guess in {"baseline": baseline, "linear": None if linear is None else linear[known]}.items():
        if guess is not None:
            rival_squares = (actual - guess) ** 2
            scores[f"{rival}_rms"] = _root_mean(rival_squares)
            scores[f"beats_{rival}"] = clearly_lower(squares, rival_squares)
    return scores


def _root_mean(squares: np.ndarray) -> float:
    return float(np.sqrt(squares.mean()))
