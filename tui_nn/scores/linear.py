"""The simple rival of every network: ridge regression for numbers, logistic regression for classes."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

MOST_CELLS = 2_000_000  # A linear model gains little from more, and this bounds its time and memory.
FEWEST_ROWS = 500
PENALTIES = 10.0 ** np.arange(-3, 5.5, 0.5)
MOST_STEPS = 60


@dataclass(frozen=True)
class Linear:
    slopes: np.ndarray  # [outs, features]
    intercept: np.ndarray  # [outs, 1]
    classes: bool

    @classmethod
    def fit(cls, x: np.ndarray, y: np.ndarray, classes: bool, rows: np.ndarray) -> Self:
        """Fit to these `rows` of `y` [rows, outs]. Classes are given one-hot."""
        most = max(FEWEST_ROWS, MOST_CELLS // (x.shape[1] + 8 * y.shape[1]))
        rows = np.random.default_rng(0).permutation(rows)[:most] if len(rows) > most else rows
        centred = x[rows].astype(float)
        mean = centred.mean(axis=0)
        centred -= mean
        # Only wide columns are scaled: a rare indicator keeps the full force of the penalty.
        scale = np.maximum(np.sqrt(np.vecdot(centred.T, centred.T) / len(centred)), 1)
        centred /= scale
        axes, energy = principal_axes(centred)
        slopes, intercept = (_logistic if classes else _ridge)(centred @ axes, energy, y[rows].astype(float))
        slopes = axes @ slopes / scale[:, None]
        return cls(slopes.T, (intercept - mean @ slopes)[:, None], classes)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, outs]: numbers, or the classes' probabilities."""
        outputs = self.slopes @ x.T + self.intercept
        return (np.exp(_log_softmax(outputs)) if self.classes else outputs).T


def principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unit directions [features, axes] in which the rows are uncorrelated, and the sum of squares on each."""
    wide = centred.shape[1] > len(centred)
    energy, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    real = energy > 1e-10 * energy.max(initial=0)
    energy, vectors = energy[real], vectors[:, real]
    return centred.T @ vectors / np.sqrt(energy) if wide else vectors, energy


def ridge_penalty(z: np.ndarray, energy: np.ndarray, y: np.ndarray) -> float:
    """The penalty with the lowest generalised cross-validation error; `z` holds principal components."""
    kept = energy / (energy + PENALTIES[:, None])
    explained = np.square(z.T @ y).sum(axis=1) / energy
    left = np.square(y - y.mean(axis=0)).sum() - (kept * (2 - kept)) @ explained
    freedom = np.maximum(len(z) - 1 - kept.sum(axis=1), 1e-9)
    return float(PENALTIES[np.argmin(left / freedom**2)])


def _ridge(z: np.ndarray, energy: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return z.T @ y / (energy + ridge_penalty(z, energy, y))[:, None], y.mean(axis=0)


def _logistic(z: np.ndarray, energy: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Minimise cross-entropy plus half the squared slopes, in units that give each axis like curvature."""
    unit = (np.append(energy, len(z)) / 10 + 1) ** -0.5
    features = np.vstack([z.T, np.ones(len(z))], dtype=np.float32) * unit[:, None].astype(np.float32)
    penalty = np.append(unit[:-1] ** 2, 0)
    wanted = np.ascontiguousarray(y.T, np.float32)

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        w = flat.reshape(len(wanted), -1)
        logs = _log_softmax(w.astype(np.float32) @ features)
        loss = (penalty * w**2).sum() / 2 - np.vdot(wanted, logs)
        return loss, ((np.exp(logs) - wanted) @ features.T + penalty * w).ravel()

    w = _minimise(loss_and_gradient, np.zeros(len(wanted) * len(unit))).reshape(len(wanted), -1) * unit
    return w[:, :-1].T, w[:, -1]


def _minimise(function: Callable[[np.ndarray], tuple[float, np.ndarray]], point: np.ndarray) -> np.ndarray:
    """Limited-memory BFGS. scipy has it too, but takes longer to import than a small table takes to train."""
    history: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=6)
    loss, gradient = function(point)
    step = -gradient / 10
    for _ in range(MOST_STEPS):
        new_loss, new_gradient = function(point + step)
        if new_loss > loss:
            step /= 3
            continue
        turn = new_gradient - gradient
        if loss - new_loss <= 1e-4 * loss or step @ turn <= 0:
            return point + step
        history.appendleft((step, turn))
        point, loss, gradient = point + step, new_loss, new_gradient

        curvature, step, shares = turn @ turn / (step @ turn), -gradient, []
        for s, y in history:
            shares.append(s @ step / (s @ y))
            step -= shares[-1] * y
        step /= curvature
        for (s, y), share in zip(reversed(history), reversed(shares), strict=True):
            step += (share - y @ step / (s @ y)) * s
    return point


def _log_softmax(outputs: np.ndarray) -> np.ndarray:
    """Over the first axis, which numpy reduces far faster than a short last one."""
    outputs = outputs - outputs.max(axis=0)
    return outputs - np.log(np.exp(outputs).sum(axis=0))
