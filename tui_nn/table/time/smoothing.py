"""The theta method and exponential smoothing with a damped trend, for many windows of history at once.

Both are fitted to the seasonally adjusted window. Their parameters are not optimized: a small grid of them
is run, and the forecasts are averaged by likelihood. That is as accurate on short series, and vectorizes.
Theta is simple exponential smoothing with half the linear trend as its drift (Hyndman and Billah, 2003).
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from tui_nn.table.cells import Floats, Rows
from tui_nn.table.time.seasons import Seasonality

THETA_ALPHAS = np.array([0.02, 0.1, 0.2, 0.35, 0.5, 0.7, 0.85, 1.0])
ALPHAS = (0.05, 0.2, 0.45, 0.7, 1.0)
BETAS = (0.005, 0.2)
"""The trend's smoothing, as a fraction of the level's."""
DAMPINGS = np.array([0.88, 0.999])
FIRST_VALUES = 4
"""The initial level comes from this many values."""
FEW_VALUES = 3
ERROR_DECAY = 0.95
"""In the size of the errors, each period counts this much of the one after it."""


@dataclass(frozen=True)
class Smoothing:
    """Both methods' final states. Each array has one entry for each window, on its last axis."""

    seasonality: Seasonality
    adjusted: Floats  # The seasonally adjusted windows.
    theta_level: Floats
    drift: Floats
    damped_level: Floats
    trends: Floats  # [dampings, windows], each times its weight in the average.
    theta_weight: Floats  # The theta method's weight in the blend of the two.
    alpha: Floats  # The fraction of an error that stays in the level.
    error: Floats  # The root mean square of the one-step errors, at the latest volatility.

    @classmethod
    def fit(cls, windows: Floats, season: int) -> Self:
        """`windows` is [periods, windows], with NaN for gaps. Each window's last value is known."""
        seasonality = Seasonality.fit(windows, season)
        adjusted = seasonality.removed(windows)
        # The filters run in single precision, on values near 1.
        last, size = adjusted[-1], np.nanstd(adjusted, axis=0) + 1e-300
        scaled = (adjusted - last) / size
        counts = np.count_nonzero(~np.isnan(windows), axis=0)
        start, slope = _initial_state(scaled)

        # With a trend that is neither updated nor damped, Holt's recursion is the theta method.
        levels, _, losses = _filter(scaled, start, slope / 2, THETA_ALPHAS, np.zeros(1), np.ones(1))
        weights = _likelihoods(losses, counts)
        theta_level, theta_losses = (weights * levels).sum(axis=0), (weights * losses).sum(axis=0)
        alpha = THETA_ALPHAS @ weights

        dampings, alphas, betas = np.array([*product(DAMPINGS, ALPHAS, BETAS)]).T
        levels, trends, losses = _filter(scaled, start, slope, alphas, alphas * betas, dampings)
        weights = _likelihoods(losses, counts)
        damped_level, damped_losses = (weights * levels).sum(axis=0), (weights * losses).sum(axis=0)
        trends = (weights * trends).reshape(len(DAMPINGS), -1, len(last)).sum(axis=1)

        theta_weight = (damped_losses + 1e-12) / (theta_losses + damped_losses + 2e-12)
        losses = theta_weight * theta_losses + (1 - theta_weight) * damped_losses
        return cls(
            seasonality,
            adjusted,
            theta_level=last + size * theta_level,
            drift=size * slope / 2,
            damped_level=last + size * damped_level,
            trends=size * trends,
            theta_weight=theta_weight,
            alpha=alpha,
            error=size * _one_step_error(scaled, losses, counts),
        )

    def theta(self, windows: Rows, steps: Rows) -> Floats:
        """The theta method's seasonally adjusted forecast, `steps` after each of these windows."""
        return self.theta_level[windows] + steps * self.drift[windows]

    def damped(self, windows: Rows, steps: Rows) -> Floats:
        """The damped trend's seasonally adjusted forecast, `steps` after each of these windows."""
        damping = DAMPINGS[:, None]
        reach = damping * (1 - damping**steps) / (1 - damping)
        return np.asarray(self.damped_level[windows] + (reach * self.trends[:, windows]).sum(axis=0))

    def expected_error(self, windows: Rows, steps: Rows) -> Floats:
        """The standard error that simple exponential smoothing has so many steps ahead."""
        return self.error[windows] * np.sqrt(1 + (steps - 1) * self.alpha[windows] ** 2)


def _initial_state(windows: Floats) -> tuple[Floats, Floats]:
    """Each window's level just before its first value, and its least-squares slope."""
    known = ~np.isnan(windows)
    values, times = np.nan_to_num(windows), np.arange(len(windows))[:, None] - known.argmax(axis=0) + 1.0
    centred = (times - np.average(times, 0, known)) * known
    slope = (centred * values).sum(axis=0) / np.maximum(np.square(centred).sum(axis=0), 1e-12)
    early = known & (known.cumsum(axis=0) <= FIRST_VALUES)
    return np.average(values - slope * times, 0, early), slope


def _filter(
    windows: Floats, start: Floats, slope: Floats, alphas: Floats, betas: Floats, dampings: Floats
) -> tuple[Floats, Floats, Floats]:
    """Holt's damped recursion. Final levels, trends and sums of absolute errors: [parameters, windows]."""
    known = ~np.isnan(windows)
    # With the longest windows first, those that have begun at any period are a slice.
    order = np.argsort(known.argmax(axis=0), kind="stable")
    begun = known.argmax(axis=0)[order].searchsorted(np.arange(len(windows)), "right")
    values, known = np.nan_to_num(windows[:, order]).astype(np.float32), known[:, order].astype(np.float32)
    alpha, beta, damping = (each[:, None].astype(np.float32) for each in (alphas, betas, dampings))
    state = np.zeros((3, len(alphas), len(order)), np.float32)
    state[0], state[1] = start[order], slope[order]
    for period in np.flatnonzero(begun):
        level, trend, losses = state[:, :, : begun[period]]
        trend *= damping
        level += trend
        error = (values[period, : begun[period]] - level) * known[period, : begun[period]]
        level += alpha * error
        trend += beta * error
        losses += np.abs(error)
    levels, trends, sums = state[:, :, np.argsort(order)].astype(np.float64)
    return levels, trends, sums


def _one_step_error(windows: Floats, losses: Floats, counts: Rows) -> Floats:
    """The standard error one step ahead, from the sums of absolute errors, at the latest volatility."""
    changes = np.square(np.diff(windows, axis=0))
    known, changes = ~np.isnan(changes), np.nan_to_num(changes)
    weights = ERROR_DECAY ** np.arange(len(changes))[::-1]
    recent = weights @ changes / (weights @ known + 1e-12) + 1e-12
    overall = changes.sum(axis=0) / (known.sum(axis=0) + 1e-12) + 1e-12
    # For normal errors, the variance is π/2 times the square of the mean absolute error.
    fitted = np.pi / 2 * losses**2 / (counts * np.maximum(counts - 2, 1))
    # A line fits a few values too well. Their variance, which is 1, stands in until there are more.
    variance = fitted * recent / overall + (FEW_VALUES / counts) ** 4
    return np.asarray(np.sqrt(variance))


def _likelihoods(losses: Floats, counts: Rows) -> Floats:
    """Each set of parameters' weight: its Laplace likelihood, which one outlier cannot decide."""
    weights = ((losses.min(axis=0) + 1e-12) / (losses + 1e-12)) ** counts
    return np.asarray(weights / weights.sum(axis=0))
