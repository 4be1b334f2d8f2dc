"""Conformal intervals that are wider where the model is less sure.

A ridge regression learns the size of the out-of-fold errors from the prediction and the inputs. Each error,
divided by the size expected without its own row, is a conformal score; their quantile sets the width.
"""

from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from tui_nn.model.extrapolation import Extrapolation
from tui_nn.records import stored
from tui_nn.scores.linear import principal_axes, ridge_penalty
from tui_nn.table import Values

MAX_ROWS = 20_000
MAX_INPUTS = 24
KNOTS = 7
BLOCK_ROWS = 8192


@stored("Clues")
@dataclass(frozen=True)
class ScaleFeatures:
    """What predicts the size of an error: ramps of the prediction, and a few inputs."""

    knots: np.ndarray
    inputs: np.ndarray
    least: np.ndarray
    middle: np.ndarray
    greatest: np.ndarray

    @classmethod
    def fit(cls, x: np.ndarray, predicted: np.ndarray, errors: np.ndarray) -> Self:
        """Choose the inputs that covary most with the absolute errors."""
        covariance = np.abs((errors - errors.mean()) @ x) / np.maximum(x.std(axis=0), 1e-9)
        # A small table gets few inputs, since choosing many would overfit its errors.
        inputs = np.argsort(-covariance, kind="stable")[: min(MAX_INPUTS, len(x) // 40)]
        chosen = x[:, inputs].astype(float)
        knots = np.unique(np.quantile(predicted, np.linspace(0, 1, KNOTS)))
        return cls(knots, inputs, chosen.min(axis=0), chosen.mean(axis=0), chosen.max(axis=0))

    @property
    def spans(self) -> np.ndarray:
        """The range of each chosen input."""
        return np.maximum(self.greatest - self.least, 1e-9)

    def of(self, x: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """The features [features, rows], each within -1..1."""
        ramps = np.clip((predicted - self.knots[:-1, None]) / np.diff(self.knots)[:, None], 0, 1)
        chosen = np.clip(x[:, self.inputs], self.least, self.greatest) - self.middle
        chosen = (chosen / self.spans).T
        return np.vstack([ramps, chosen, np.abs(chosen)])


@stored("Intervals", scale_features="clues")
@dataclass(frozen=True)
class Intervals:
    """One target's model of its errors' size, and the conformal quantile that scales it."""

    scale_features: ScaleFeatures
    slopes: np.ndarray
    intercept: float
    floor: float
    quantile: float
    # Errors are fractions of the prediction, so they grow with it past the training range.
    relative: bool = False
    extrapolation: Extrapolation | None = None

    @classmethod
    def fit(
        cls,
        x: np.ndarray,
        predicted: np.ndarray,
        actual: np.ndarray,
        level: float,
        relative: bool = False,
        latest: np.ndarray | None = None,
    ) -> Self | None:
        """From encoded inputs and out-of-fold predictions; None if the rows are too few for the level.

        `latest` marks the rows that were predicted from earlier ones alone. Rows to come will be like them.
        """
        rows = np.flatnonzero(np.isfinite(predicted) & np.isfinite(actual))
        rows = rows[:: len(rows) // MAX_ROWS + 1]
        rank = ceil(round((len(rows) + 1) * level, 9))
        if rank > len(rows) or len(rows) < 3:
            return None
        x, predicted, errors = x[rows], predicted[rows], np.abs(actual[rows] - predicted[rows])
        if relative:
            errors /= predicted
        scale_features = ScaleFeatures.fit(x, predicted, errors)

        # The root of an error is near enough to normal that a few wild rows do not steer the fit.
        roots = np.sqrt(errors)
        features = scale_features.of(x, predicted).T
        mean = features.mean(axis=0)
        axes, energy = principal_axes(features - mean)
        z = (features - mean) @ axes
        shrunk = energy + ridge_penalty(z, energy, roots[:, None])
        along = roots @ z / shrunk
        leverage = 1 / len(rows) + z**2 @ (1 / shrunk)
        left_out = roots - (roots - roots.mean() - z @ along) / (1 - leverage)

        floor = float(roots.mean()) / 4 or 1.0
        scores = errors / np.maximum(left_out, floor) ** 2
        quantile = np.sort(scores)[rank - 1]
        if latest is not None and latest[rows].any():
            quantile = max(quantile, np.quantile(scores[latest[rows]], level))
        slopes = axes @ along
        return cls(
            scale_features, slopes, float(roots.mean() - mean @ slopes), floor, float(quantile), relative
        )

    def around(self, x: np.ndarray, predicted: np.ndarray, values: Values) -> tuple[np.ndarray, np.ndarray]:
        """The low and high ends of each prediction's interval."""
        root = np.full(len(x), self.intercept)
        for start in range(0, len(x), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            root[rows] += self.slopes @ self.scale_features.of(x[rows], predicted[rows])
        half_width = self.quantile * np.maximum(root, self.floor) ** 2 * (predicted if self.relative else 1)
        if self.extrapolation:
            half_width += self.extrapolation.of(values)
        return predicted - half_width, predicted + half_width
