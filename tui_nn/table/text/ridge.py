"""Ridge regression by conjugate gradients, which stop when the out-of-fold scores no longer improve.

Stopping early shrinks the weights further, so one run stands for a search over the penalty.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nn.table.cells import Mask
from tui_nn.table.text.tfidf import Design, Weights

MAX_STEPS = 30
PATIENCE = 2
MIN_GAIN = 1e-4
"""Of the correlation between the scores and the outcomes."""


@dataclass(frozen=True)
class Step:
    """The linear model after some steps."""

    weights: Weights  # [terms, outcomes]
    intercept: Weights
    scores: Weights  # [texts, outcomes], also for the texts that it does not learn from.


def fit_ridge(design: Design, outcomes: Weights, penalty: float, steps: int) -> Step:
    """The model of all the texts, after so many steps."""
    return next(islice(_steps(design, outcomes, np.ones(len(outcomes), bool), penalty), steps - 1, None))


def out_of_fold(
    design: Design, outcomes: Weights, folds: NDArray[np.uint8], penalty: float
) -> Iterator[Weights]:
    """After each step, every text's scores from a model of the other folds."""
    held_out = [folds == fold for fold in np.unique(folds)]
    for steps in zip(*(_steps(design, outcomes, ~held, penalty) for held in held_out), strict=True):
        scores = np.empty_like(outcomes)
        for held, step in zip(held_out, steps, strict=True):
            scores[held] = step.scores[held]
        yield scores


def best_step(path: Iterator[Weights], outcomes: Weights) -> tuple[int, Weights, float]:
    """The number of steps at which scores and outcomes correlate best, the scores, and the correlation."""
    best = (0, outcomes, -np.inf)
    for count, scores in enumerate(path, 1):
        correlation = float(
            np.vdot(scores, outcomes) / (np.linalg.norm(scores) * np.linalg.norm(outcomes) or 1)
        )
        if correlation > best[2] + MIN_GAIN:
            best = (count, scores, correlation)
        elif count >= best[0] + PATIENCE:
            break
    return best


def _steps(design: Design, outcomes: Weights, train: Mask, penalty: float) -> Iterator[Step]:
    """Conjugate gradients on the normal equations, for each outcome. The terms are centred on `train`."""
    mask: Any = train[:, None].astype(np.float32)
    count = max(1, int(train.sum()))
    gradient = design.transposed_dot((outcomes - (outcomes * mask).sum(axis=0) / count) * mask)
    direction, size = gradient, _squares(gradient)
    weights, scores = np.zeros_like(gradient), np.zeros_like(outcomes)
    for _ in range(MAX_STEPS):
        change = design.dot(direction)
        centred = (change - (change * mask).sum(axis=0) / count) * mask
        rate: Any = size / (_squares(centred) + penalty * _squares(direction))
        weights = weights + rate * direction
        scores = scores + rate * change
        intercept = -(scores * mask).sum(axis=0) / count
        yield Step(weights, intercept, scores + intercept)
        gradient = gradient - rate * (design.transposed_dot(centred) + penalty * direction)
        previous, size = size, _squares(gradient)
        direction = gradient + size / previous * direction


def _squares(columns: Weights) -> Any:
    """Each column's sum of squares. It is never 0, so a solved column stays where it is."""
    return np.einsum("ij,ij->j", columns, columns) + np.float32(1e-20)
