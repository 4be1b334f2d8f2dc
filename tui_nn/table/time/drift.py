"""A drifting series is learnt relative to its recent level, so that it can leave its training range."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats

DRIFT_SHARE = 0.4


@dataclass(frozen=True)
class Level:
    """The mean of a row's lags, or of their logarithms."""

    lags: list[str]
    logged: bool
    fill: float

    @classmethod
    def fit(
        cls, target: str, lags: list[str], values: pd.DataFrame, times: Floats, transform: str
    ) -> Self | None:
        """None for a series that keeps to one level. Logarithms serve one whose swings grow with it."""
        actual, past = values[target].to_numpy(), values[lags].to_numpy()
        level = past.mean(axis=1)
        if len(level) < 3 or not np.ptp(level):
            return None
        wanders = level.var() > 2 * (actual - level).var() and len(lags) > 3
        if np.corrcoef(times, level)[0, 1] ** 2 < DRIFT_SHARE and not wanders:
            return None
        positive = min(actual.min(), past.min()) > 0
        logged = positive and (transform == "log" or (transform == "auto" and _multiplies(actual, past)))
        return cls(lags, bool(logged), float(actual[times.argmax()]))

    def of(self, values: pd.DataFrame) -> Floats:
        past = self.learnt(values[self.lags].to_numpy(np.float64))
        known = ~np.isnan(past)
        level = np.where(known, past, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)
        return np.where(known.any(axis=1), level, self.learnt(np.array(self.fill)))

    def learnt(self, numbers: Floats) -> Floats:
        return np.log(np.maximum(numbers, 1e-6 * self.fill)) if self.logged else numbers


def _multiplies(actual: Floats, past: Floats) -> bool:
    """Whether swings at low and at high levels are more alike as ratios than as differences."""
    level = past.mean(axis=1)
    high = level > np.median(level)
    if not high.any():
        return False
    sizes = [np.abs(change) + 1e-12 for change in (actual - level, np.log(actual / level))]
    added, multiplied = (abs(np.log(size[high].mean() / size[~high].mean())) for size in sizes)
    return bool(multiplied < added)
