"""The scores of a number target: NeuNet Pro's four figures and band, the usual ones, and the baselines'."""

from typing import Any

import numpy as np

from tui_nn.scores.comparison import compare
from tui_nn.scores.uncertainty import of_fraction, of_mean

KEYS = (
    *("rms", "normalized_rms", "unexplained_variance", "correlation", "pearson", "mae", "inside_band"),
    *("r2", "bias", "mape", "coverage"),
    *("baseline_rms", "beats_baseline", "worse_than_baseline"),
    *("linear_rms", "beats_linear", "worse_than_linear"),
)


def number_scores(
    actual: np.ndarray,
    predicted: np.ndarray,
    low: float,
    high: float,
    baseline: float,
    linear: np.ndarray | None = None,
    units: np.ndarray | None = None,
    interval: tuple[np.ndarray, np.ndarray] | None = None,
) -> dict[str, Any]:
    """Score the rows that have both values. A figure that does not exist is None.

    `low` and `high` are the target's scaling range, and `baseline` is the constant prediction. For each row,
    `linear` is a linear model's prediction, `units` its subject as an integer, and `interval` its bounds.
    """
    known = np.isfinite(actual) & np.isfinite(predicted)
    actual, predicted = actual[known].astype(float), predicted[known].astype(float)
    scores: dict[str, Any] = {"rows": len(actual), **dict.fromkeys(KEYS), "uncertainty": {}}
    if not len(actual):
        return scores
    if units is not None:
        units = units[known]
        scores["subjects"] = len(np.unique(units))

    for key, (value, influence) in _figures(actual, predicted, float(high - low)).items():
        scores[key] = float(value)
        if influence is not None:
            scores["uncertainty"][key] = of_mean(influence, units)

    flags = {"inside_band": np.abs(predicted - actual) <= scores["rms"]}
    if interval is not None:
        lower, upper = interval[0][known], interval[1][known]
        if not (np.isnan(lower) | np.isnan(upper)).all():
            flags["coverage"] = (lower <= actual) & (actual <= upper)
    for key, flagged in flags.items():
        scores[key] = float(flagged.mean())
        scores["uncertainty"][key] = of_fraction(flagged, units)

    baselines = {"baseline": np.full(len(actual), baseline)}
    if linear is not None:
        baselines["linear"] = linear[known]
    for name, simple in baselines.items():
        squares = (simple - actual) ** 2
        scores[f"{name}_rms"] = float(np.sqrt(squares.mean()))
        scores |= compare(name, (predicted - actual) ** 2, squares, units)
    return scores


def _figures(
    actual: np.ndarray, predicted: np.ndarray, span: float
) -> dict[str, tuple[float, np.ndarray | None]]:
    """Each figure that exists, and each row's influence on it.

    A figure varies between samples as the mean of its influences does (the delta method).
    """
    errors = predicted - actual
    absolute, squares = np.abs(errors), errors**2
    rms = np.sqrt(squares.mean())
    on_rms = squares / (2 * rms) if rms else squares
    figures: dict[str, tuple[float, np.ndarray | None]] = {
        "rms": (rms, on_rms),
        "mae": (absolute.mean(), absolute),
        "bias": (errors.mean(), errors),
    }
    if span > 0:
        figures["normalized_rms"] = (rms / span, on_rms / span)
    if (actual > 0).all():
        relative = absolute / actual
        figures["mape"] = (relative.mean(), relative)
    if np.ptp(actual) == 0:
        return figures

    spread = (actual - actual.mean()) ** 2
    unexplained = squares.mean() / spread.mean()
    on_unexplained = (squares - unexplained * spread) / spread.mean()
    figures["unexplained_variance"] = (unexplained, on_unexplained)
    figures["r2"] = (1 - unexplained, -on_unexplained)
    figures["correlation"] = (0.0, None)
    if unexplained < 1:
        correlation = np.sqrt(1 - unexplained)
        figures["correlation"] = (correlation, -on_unexplained / (2 * correlation))
    if np.ptp(predicted) > 0:
        z_actual = (actual - actual.mean()) / actual.std()
        z_predicted = (predicted - predicted.mean()) / predicted.std()
        products = z_actual * z_predicted
        pearson = np.clip(products.mean(), -1, 1)
        figures["pearson"] = (pearson, products - pearson * (z_actual**2 + z_predicted**2) / 2)
    return figures
