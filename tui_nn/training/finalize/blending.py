"""The weight of each recipe in the ensemble, from out-of-fold predictions."""

import numpy as np

PICKS = 50
MIN_WEIGHT = 0.05  # A recipe with less is not worth its time in every prediction.


def recipe_weights(
    outputs: list[np.ndarray], y: np.ndarray, row_weights: np.ndarray, may_drop: bool
) -> np.ndarray:
    """Greedy selection with replacement (Caruana et al. 2004), on the squared error of [rows, outputs]."""
    root_weights = np.sqrt(row_weights)[:, None]
    residuals = np.array([((output - y) * root_weights).ravel() for output in outputs], float)
    gram = residuals @ residuals.T
    picks = np.ones(len(outputs))
    for _ in range(PICKS):
        added_error = 2 * gram @ picks + gram.diagonal()
        picks[added_error.argmin()] += 1
    if may_drop:
        picks[picks < MIN_WEIGHT * picks.sum()] = 0
    return picks / picks.sum()
