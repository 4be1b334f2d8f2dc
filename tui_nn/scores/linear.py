"""The linear baseline: least squares for numbers, logistic regression for classes.

A column's slope is penalised only where the rows cannot settle it: in a sparse column, or a wide table.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.records import stored
from tui_nn.scores.logistic import fit_logistic, log_softmax

MAX_CELLS = 2_000_000  # A linear model gains little from more, and this bounds its time and memory.
MIN_ROWS = 500  # However wide the table, this many rows are used.
MAX_SCALING_ROWS = 4000  # Enough for a median, and quick to sort.
MIN_ROWS_PER_SLOPE = 10  # With fewer, an unpenalised slope mostly fits noise.
TINY_PENALTY = 1e-8  # Keeps logistic slopes finite when the classes are separable.
PENALTIES = 10.0 ** np.arange(-3, 5.5, 0.5)
FINE_PENALTIES = 10.0 ** np.arange(-9, 5.5, 0.5)  # Nearly collinear columns may need very little.


@stored("Linear")
@dataclass(frozen=True)
class Linear:
    """A fitted linear or multinomial logistic model."""

    slopes: np.ndarray  # [outs, features]
    intercept: np.ndarray  # [outs, 1]
    classes: bool

    @classmethod
    def fit(
        cls, x: np.ndarray, y: np.ndarray, classes: bool, rows: np.ndarray, weights: np.ndarray | None = None
    ) -> Self:
        """Fit to these `rows` of `x` [all rows, features], `y` [all rows, outs] and `weights` [all rows].

        Classes are given one-hot. Only the ratios of the weights matter.
        """
        if weights is None or not weights[rows].any():
            weights = np.ones(len(x))
        rows = rows[weights[rows] > 0]
        max_rows = max(MIN_ROWS, MAX_CELLS // (x.shape[1] + 8 * y.shape[1]))
        if len(rows) > max_rows:
            rows = np.random.default_rng(0).permutation(rows)[:max_rows]
        weights = weights[rows] / weights[rows].mean(dtype=float)

        features = x[rows].astype(float)
        centre, scale = _centre_and_scale(features)
        features -= centre
        features /= scale
        fit = _logistic if classes else _least_squares
        slopes, intercept = fit(features, y[rows].astype(float), weights)
        slopes = slopes / scale[:, None]
        return cls(slopes.T, (intercept - centre @ slopes)[:, None], classes)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, outs]: numbers, or the classes' probabilities."""
        outputs = self.slopes @ x.T + self.intercept
        return (np.exp(log_softmax(outputs)) if self.classes else outputs).T


def principal_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unit directions [features, axes] in which the rows are uncorrelated, and the sum of squares on each."""
    wide = centred.shape[1] > len(centred)
    energy, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    real = energy > 1e-10 * energy.max(initial=0)
    energy, vectors = energy[real], vectors[:, real]
    return centred.T @ vectors / np.sqrt(energy) if wide else vectors, energy


def ridge_penalty(
    z: np.ndarray, energy: np.ndarray, y: np.ndarray, candidates: np.ndarray = PENALTIES, fitted: int = 1
) -> float:
    """The candidate with the lowest generalised cross-validation error.

    `z` holds principal components. `fitted` counts the unpenalised parameters, such as the intercept.
    """
    centred = y - y.mean(axis=0)
    slopes = z.T @ centred / energy[:, None]
    explained = np.square(slopes).sum(axis=1) * energy
    shrinkage = candidates[:, None] / (energy + candidates[:, None])
    squared_error = np.square(centred - z @ slopes).sum() + shrinkage**2 @ explained
    freedom = len(z) - fitted - (1 - shrinkage).sum(axis=1)
    return float(candidates[np.argmin(squared_error / np.maximum(freedom, 1e-9) ** 2)])


def _centre_and_scale(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's median, and its median distance from that among the rows that differ from it.

    A long tail does not move this scale, and an indicator's is 1 however rare it is.
    """
    x = x[:: 1 + len(x) // MAX_SCALING_ROWS]
    columns = np.sort(np.ascontiguousarray(x.T))
    centre = columns[:, len(x) // 2]
    distances = np.sort(np.abs(columns - centre[:, None]))
    differing = np.count_nonzero(distances, axis=1)
    scale = distances[np.arange(len(columns)), len(x) - 1 - differing // 2]
    return centre, np.where(scale > 0, scale, 1.0)


def _dense_columns(x: np.ndarray) -> np.ndarray:
    """Which columns differ from their median, 0, in enough rows to settle a slope."""
    return np.count_nonzero(x, axis=0) >= MIN_ROWS_PER_SLOPE


def _least_squares(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slopes [features, outs] and intercepts [outs], by weighted least squares."""
    dense = _dense_columns(x)
    tall = len(x) >= MIN_ROWS_PER_SLOPE * dense.sum()
    free = dense & tall
    x_mean, y_mean = weights @ x / len(x), weights @ y / len(y)
    root_weights = np.sqrt(weights)[:, None]
    x, y = (x - x_mean) * root_weights, (y - y_mean) * root_weights

    # Ridge regression works on what the free columns leave unexplained (the Frisch-Waugh theorem).
    others = np.hstack([x[:, ~free], y])
    norms = np.linalg.norm(x[:, free], axis=0)
    through_free = np.linalg.lstsq(x[:, free] / norms, others)[0] / norms[:, None]
    others -= x[:, free] @ through_free
    x_left, y_left = np.hsplit(others, [np.count_nonzero(~free)])

    slopes = np.zeros((x.shape[1], y.shape[1]))
    slopes[~free] = _ridge(x_left, y_left, 1 + int(free.sum()), precise=not tall)
    slopes_on_x, slopes_on_y = np.hsplit(through_free, [x_left.shape[1]])
    slopes[free] = slopes_on_y - slopes_on_x @ slopes[~free]
    return slopes, y_mean - x_mean @ slopes


def _ridge(x: np.ndarray, y: np.ndarray, fitted: int, precise: bool) -> np.ndarray:
    """Ridge slopes for centred `x` and `y`. `precise` is slower, but resolves nearly collinear columns."""
    axes, energy = _precise_axes(x) if precise else principal_axes(x)
    z = x @ axes
    penalty = ridge_penalty(z, energy, y, FINE_PENALTIES if precise else PENALTIES, fitted)
    return axes @ (z.T @ y / (energy + penalty)[:, None])


def _precise_axes(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `principal_axes`, by a singular value decomposition, which keeps twice as many digits."""
    _, singular, axes = np.linalg.svd(x, full_matrices=False)
    real = singular > 1e-12 * singular.max(initial=0)
    return axes[real].T, singular[real] ** 2


def _logistic(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slopes [features, classes] and intercepts [classes], by weighted logistic regression."""
    if x.shape[1] > len(x):
        # The slopes lie in the span of the rows, which is the smaller space to search.
        axes = np.linalg.qr(x.T)[0]
        slopes, intercept = fit_logistic(x @ axes, y, weights, np.ones(axes.shape[1]))
        return axes @ slopes, intercept
    # It is the rows outside the commonest class that settle the slopes.
    informative_rows = len(y) - y.sum(axis=0).max()
    dense = _dense_columns(x)
    tall = informative_rows >= MIN_ROWS_PER_SLOPE * dense.sum() * y.shape[1]
    return fit_logistic(x, y, weights, np.where(dense & tall, TINY_PENALTY, 1.0))
