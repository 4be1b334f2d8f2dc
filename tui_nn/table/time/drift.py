"""A series is learnt relative to its recent level, so that it can leave its training range."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Values
from tui_nn.table.time.series import Series

MIN_DRIFT_R2 = 0.4
"""A series drifts if time explains this fraction of the variance of its level."""


@stored("Level")
@dataclass(frozen=True)
class Level:
    """The mean of a row's lags or, if the swings grow with the level, of their logarithms."""

    lags: list[str]
    logged: bool
    fill: float  # The last training value, for a row that has no lags.
    drifts: bool  # If not, the series only has seasons.

    @classmethod
    def fit(
        cls, series: Series, target: str, values: pd.DataFrame, times: Floats, transform: str
    ) -> Self | None:
        """The target's level, or None for a steady series whose lags span less than a season."""
        lags = series.lag_names(target)
        actual, past = values[target].to_numpy(), values[lags].to_numpy()
        drifts = _drifts(actual, past, times)
        if not (drifts or 1 < series.season <= series.lags):
            return None
        positive = min(actual.min(), past.min()) > 0
        logged = positive and (transform == "log" or (transform == "auto" and _multiplies(actual, past)))
        return cls(lags, bool(logged), float(actual[times.argmax()]), drifts)

    def of(self, values: Values) -> Floats:
        """Each row's level, as a logarithm if `logged`."""
        past = self.transformed(np.array([values[lag] for lag in self.lags], np.float64))
        known = ~np.isnan(past)
        level = np.nansum(past, axis=0) / np.maximum(known.sum(axis=0), 1)
        return np.where(known.any(axis=0), level, self.transformed(np.array(self.fill)))

    def relative(self, values: Values) -> dict[str, Floats]:
        """Each lag less the level."""
        level = self.of(values)
        return {lag: self.transformed(np.asarray(values[lag])) - level for lag in self.lags}

    def transformed(self, numbers: Floats) -> Floats:
        """The numbers on the scale on which they are learnt."""
        return np.log(np.maximum(numbers, 1e-6 * self.fill)) if self.logged else numbers


def _drifts(actual: Floats, past: Floats, times: Floats) -> bool:
    """Whether the level follows time, or wanders further than the values swing about it."""
    level = past.mean(axis=1)
    if len(level) < 3 or not level.var():
        return False
    wanders = level.var() > 2 * (actual - level).var() and past.shape[1] > 3
    return bool(wanders or np.corrcoef(times, level)[0, 1] ** 2 >= MIN_DRIFT_R2)


def _multiplies(actual: Floats, past: Floats) -> bool:
    """Whether swings at low and at high levels are more alike as ratios than as differences."""
    level = past.mean(axis=1)
    high = level > np.median(level)
    if not high.any():
        return False
    windows = np.column_stack([actual, past])
    sizes = [swings.std(axis=1) + 1e-12 for swings in (windows, np.log(windows))]
    added, multiplied = (abs(np.log(size[high].mean() / size[~high].mean())) for size in sizes)
    return bool(multiplied < added)
