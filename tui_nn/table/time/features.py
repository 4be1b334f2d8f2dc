"""What is known of a series at a forecast's origin: the simple forecasts, and the networks' inputs.

Nothing here reads a period after the origin.
"""

from dataclasses import dataclass

import numpy as np

from tui_nn.table.cells import Floats, Rows
from tui_nn.table.time.autoregression import autoregress
from tui_nn.table.time.remainder import Remainder
from tui_nn.table.time.smoothing import Smoothing

SIMPLE_FORECASTS = ("naive", "seasonal naive", "theta", "damped trend")
SEASONS_BACK = 3
QUANTILE_SPAN = 24
QUANTILES = {"recent low": 0.1, "recent median": 0.5, "recent high": 0.9}
MEAN_SPANS = (12, 24, 48, 96)


@dataclass(frozen=True)
class Features:
    """Columns by the last part of their names, each with an entry for each forecast."""

    forecasts: dict[str, Floats]  # The classical forecasts and their spread, in the series' units.
    inputs: dict[str, Floats]  # Free of the series' units.


def describe(
    windows: Floats, which: Rows, steps: Rows, season: int, lags: int, remainder: Remainder
) -> Features:
    """The features for forecasting `steps` periods past the end of the windows `which`.

    `windows` is [periods, windows]. The effects of other inputs have been taken out of it.
    """
    smoothing = Smoothing.fit(windows, season)
    theta, damped = smoothing.theta(which, steps), smoothing.damped(which, steps)
    blend = damped + smoothing.theta_weight[which] * (theta - damped)
    counts = np.count_nonzero(~np.isnan(windows), axis=0)[which]
    # Even a constant window may be followed by a change.
    spread = np.sqrt(smoothing.expected_error(which, steps) ** 2 + remainder.resolution**2 / counts)
    factor, difference = smoothing.seasonality.ahead(which, steps)
    floor = np.where(np.nanmin(windows, axis=0) >= 0, 0, -np.inf)[which]

    def seasonal(adjusted: Floats) -> Floats:
        return np.maximum(adjusted * factor + difference, floor)

    def relative(adjusted: Floats) -> Floats:
        """A gap is taken to be at the forecast."""
        return np.nan_to_num((adjusted - blend) / spread)

    same_season = _same_season(steps, season)
    slopes = remainder.autoregression
    forecasts = {
        "theta": seasonal(theta),
        "damped trend": seasonal(damped),
        "smoothing": seasonal(blend),
        "autoregression": autoregress(slopes, windows, which, steps) if slopes else seasonal(blend),
        "spread": spread * factor,
    }

    adjusted = smoothing.adjusted
    inputs = {f"lag {lag}": relative(adjusted[-lag, which]) for lag in range(1, lags + 1)}
    inputs |= {
        f"mean of {span}": relative(np.nanmean(adjusted[-span:], axis=0)[which]) for span in MEAN_SPANS
    }
    inputs |= {
        "trend": steps * smoothing.drift[which] / spread,
        "bend": (damped - theta) / spread,
        "persistence": smoothing.alpha[which],
        "level to noise": np.arcsinh(blend / spread),
    }
    inputs |= {name: relative(each[which]) for name, each in _quantiles(adjusted[-QUANTILE_SPAN:]).items()}
    inputs |= {name: each[which] for name, each in _character(adjusted, season).items()}
    if slopes:
        inputs["cycle"] = (forecasts["autoregression"] - forecasts["smoothing"]) / forecasts["spread"]
    if season > 1:
        inputs["seasonal effect"] = (blend * (factor - 1) + difference) / spread
        for back, rows in enumerate(same_season, 1):
            around = [adjusted[np.minimum(rows + offset, -1), which] for offset in (-2, -1, 1, 2)]
            inputs[f"season {back}"] = relative(adjusted[rows, which])
            inputs[f"around season {back}"] = np.mean([relative(each) for each in around], axis=0)
    return Features(forecasts, inputs)


def naive_forecasts(windows: Floats, which: Rows, steps: Rows, season: int) -> dict[str, Floats]:
    """The last value, and the latest value at the same place in the season, for the windows `which`."""
    seasonal = windows[-1, which]
    for rows in reversed(_same_season(steps, season)):
        seasonal = np.where(np.isnan(windows[rows, which]), seasonal, windows[rows, which])
    return {"naive": windows[-1, which], "seasonal naive": seasonal}


def _quantiles(windows: Floats) -> dict[str, Floats]:
    """Quantiles of each window's known values. `np.nanquantile` would loop over the windows."""
    ordered, last = np.sort(windows, axis=0), np.count_nonzero(~np.isnan(windows), axis=0) - 1
    columns = np.arange(windows.shape[1])
    return {name: ordered[np.round(level * last).astype(int), columns] for name, level in QUANTILES.items()}


def _character(windows: Floats, season: int) -> dict[str, Floats]:
    """What kind of series each window is, by its changes from one period to the next."""
    changes = np.diff(windows, axis=0)
    count = np.maximum(np.count_nonzero(~np.isnan(changes), axis=0), 1)
    changes = np.nan_to_num(changes)
    squares = np.square(changes).sum(axis=0) + 1e-200
    return {
        "smoothness": np.arcsinh(np.nanstd(windows, axis=0) / np.sqrt(squares / count)),
        "evenness": np.abs(changes).sum(axis=0) / np.sqrt(squares * count),
        "momentum": (changes[1:] * changes[:-1]).sum(axis=0) / squares,
        "seasonal momentum": (changes[season:] * changes[:-season]).sum(axis=0) / squares,
    }


def _same_season(steps: Rows, season: int) -> list[Rows]:
    """A window's rows at the same place in the season as each step, the latest first."""
    return [(steps - 1) % season - season * back for back in range(1, SEASONS_BACK + 1)]
