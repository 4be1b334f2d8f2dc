"""Multinomial logistic regression by Newton's method, with conjugate gradients for each step (Newton-CG).

scipy's optimizers take longer to import than a small table takes to fit, and stall on long-tailed columns.
Arrays are [classes, ...], because numpy reduces a first axis far faster than a short last one.
"""

from collections.abc import Callable

import numpy as np

MAX_NEWTON_STEPS = 50
MAX_CG_STEPS = 20
MAX_RESCALINGS = 40  # How often the line search may halve or double a step.
MIN_GAIN_PER_ROW = 1e-5  # A step that lowers the loss by less ends the fit.
CG_TOLERANCE = 0.03  # A rough Newton step is nearly as good as an exact one.


def fit_logistic(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Slopes [features, classes] and intercepts [classes] for `x` [rows, features] and one-hot `y`.

    They minimise the weighted cross-entropy plus half of each squared slope times its column's penalty.
    """
    features = np.vstack([x.T, np.ones(len(x))])
    penalties = np.append(penalties, 1e-8)  # The intercept is all but free.
    targets = np.ascontiguousarray(y.T) * weights

    def loss(coefficients: np.ndarray) -> float:
        cross_entropy = -np.vdot(targets, log_softmax(coefficients @ features))
        return float(cross_entropy + (penalties * coefficients**2).sum() / 2)

    coefficients = np.zeros((len(targets), len(features)))
    current = loss(coefficients)
    for _ in range(MAX_NEWTON_STEPS):
        probabilities = np.exp(log_softmax(coefficients @ features))
        gradient = (probabilities * weights - targets) @ features.T + penalties * coefficients
        step = _newton_step(features, probabilities, weights, penalties, gradient)
        previous = current
        coefficients, current = _line_search(loss, coefficients, current, step)
        if previous - current < MIN_GAIN_PER_ROW * len(x):
            break
    return coefficients[:, :-1].T, coefficients[:, -1]


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """Log probabilities from logits [classes, rows]. Predicting uses this, and must not wait for scipy."""
    logits = logits - logits.max(axis=0)
    return logits - np.log(np.exp(logits).sum(axis=0))


def _newton_step(
    features: np.ndarray,
    probabilities: np.ndarray,
    weights: np.ndarray,
    penalties: np.ndarray,
    gradient: np.ndarray,
) -> np.ndarray:
    """Solve Hessian · step = -gradient by preconditioned conjugate gradients."""

    def hessian_times(direction: np.ndarray) -> np.ndarray:
        change = direction @ features
        change -= (probabilities * change).sum(axis=0)
        return (change * probabilities * weights) @ features.T + penalties * direction

    # The preconditioner gives every class the mean curvature. With two classes that is exact.
    curvature = weights * (probabilities * (1 - probabilities)).sum(axis=0) / max(len(probabilities) - 1, 1)
    scaled = features * np.sqrt(curvature)
    hessian = scaled @ scaled.T
    # The slightly heavier diagonal keeps repeated columns from making the matrix singular.
    preconditioner = np.linalg.inv(hessian + np.diag(penalties + 1e-12 * hessian.diagonal()))

    step, residual = np.zeros_like(gradient), -gradient
    direction = residual @ preconditioner
    error = first_error = np.vdot(residual, direction)
    for _ in range(MAX_CG_STEPS):
        product = hessian_times(direction)
        bend = np.vdot(direction, product)
        if error <= CG_TOLERANCE * first_error or bend <= 0:
            break
        step += error / bend * direction
        residual -= error / bend * product
        preconditioned = residual @ preconditioner
        previous, error = error, np.vdot(residual, preconditioned)
        direction = preconditioned + error / previous * direction
    return step


def _line_search(
    loss: Callable[[np.ndarray], float], start: np.ndarray, start_loss: float, step: np.ndarray
) -> tuple[np.ndarray, float]:
    """The best point found along `step`, and its loss.

    A good step is doubled while that helps, since one far-out row can make Newton's step much too short.
    """
    best, best_loss = start, start_loss
    for _ in range(MAX_RESCALINGS):
        new_loss = loss(start + step)
        if new_loss < best_loss:
            best, best_loss = start + step, new_loss
            step = step * 2
        elif best is start:
            step = step / 2
        else:
            break
    return best, best_loss
