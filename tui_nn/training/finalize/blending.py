"""How much each recipe counts, and how sharp the probabilities should be, from out-of-fold predictions."""

import numpy as np

from tui_nn.model.combiner import probabilities

PICKS = 50
MIN_SHARE = 0.05
POWERS = 2 ** np.linspace(-1, 1, 21)
MAX_VALUES = 2**19


def recipe_weights(
    outputs: list[np.ndarray], y: np.ndarray, weights: np.ndarray, may_drop: bool
) -> np.ndarray:
    """Greedy selection with replacement (Caruana et al. 2004), on the squared error of [rows, outputs]."""
    misses = np.stack([((output - y) * np.sqrt(weights)[:, None]).ravel() for output in outputs]).astype(
        float
    )
    products = misses @ misses.T
    counts = np.ones(len(outputs))
    for _ in range(PICKS):
        counts[np.argmin(2 * products @ counts + products.diagonal())] += 1
    counts[may_drop & (counts < MIN_SHARE * counts.sum())] = 0
    return counts / counts.sum()


def inverse_temperature(mean: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    """The power of the probabilities with the lowest Brier score."""
    some = np.s_[:: y.size // MAX_VALUES + 1]
    briers = [
        weights[some] @ np.square(probabilities(mean[some], power) - y[some]).sum(axis=1) for power in POWERS
    ]
    return float(POWERS[np.argmin(briers)])
