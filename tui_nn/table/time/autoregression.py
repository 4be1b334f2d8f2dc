"""A linear autoregression, shared by all the series. It follows cycles and returns to the mean.

Smoothing does neither, so a blend of the two suits more series than smoothing alone.
"""

import numpy as np

from tui_nn.table.cells import Floats, Rows

MIN_ROWS_PER_LAG = 8


def fit_autoregression(windows: Floats, following: Floats, order: int) -> list[float]:
    """The slopes of `order` lags, the latest first, for the values `following` these windows.

    The windows are [periods, windows], and each is standardized. Too few of them give no slopes.
    """
    mean, spread = np.nanmean(windows, axis=0), np.nanstd(windows, axis=0)
    usable = (spread > 0) & ~np.isnan(windows[-order:]).any(axis=0) & ~np.isnan(following)
    # In a window no longer than the lags, they sum to 0 about its mean, and their slopes are undefined.
    usable &= np.count_nonzero(~np.isnan(windows), axis=0) >= 2 * order
    if usable.sum() < MIN_ROWS_PER_LAG * order:
        return []
    rows = (np.vstack([following, windows[::-1][:order]]) - mean)[:, usable] / spread[usable]
    rows /= np.maximum(np.abs(rows[0]) / 3, 1)  # A leap from a calm stretch must not decide the slopes.
    return [float(slope) for slope in np.linalg.lstsq(rows[1:].T, rows[0], rcond=1e-4)[0]]


def autoregress(slopes: list[float], windows: Floats, which: Rows, steps: Rows) -> Floats:
    """The forecasts `steps` past the end of the windows `which`. A gap counts as the window's mean."""
    mean, reach = np.nanmean(windows, axis=0), 2 * (np.nanmax(windows, axis=0) - np.nanmin(windows, axis=0))
    order = len(slopes)
    # Each row has the weights of the lags in one step's forecast, after the lags' own rows.
    weights = np.zeros((order + steps.max(initial=0), order))
    weights[:order] = np.eye(order)
    for step in range(order, len(weights)):
        weights[step] = np.clip(slopes[::-1] @ weights[step - order : step], -1e6, 1e6)
    lags = np.nan_to_num(windows[len(windows) - order :] - mean)[:, which]
    swing = np.einsum("rl,lr->r", weights[order + steps - 1], lags)
    return np.asarray(mean[which] + swing.clip(-reach[which], reach[which]))
