"""Intervals for forecasts: a multiple of each row's spread, which grows with the steps ahead."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.records import stored
from tui_nn.table import Remainder, Values
from tui_nn.table.time.series_set import PERIODS_KNOWN, STEPS, STRETCH

PRIOR_STRETCHES = 8
"""The prior counts as much as the errors of this many stretches of one horizon."""
PRIOR_FREEDOM = 3
"""The prior is Student's t, since forecast errors have longer tails than a smoothing model expects."""
PRIOR_GROWTH = 0.1
MAX_GROWTH = 0.5
MIN_SCORES = 10
LONE_VALUE_REACH = 0.5
"""One value shows no noise, so the interval after it reaches this fraction of the value."""


@stored("ForecastIntervals")
@dataclass(frozen=True)
class ForecastIntervals:
    """The interval reaches `quantile` × steps ** `growth` spreads to each side of the forecast."""

    remainder: Remainder
    quantile: float
    growth: float

    @classmethod
    def fit(cls, remainder: Remainder, predicted: np.ndarray, values: Values, level: float) -> Self:
        """From out-of-fold forecasts, drawn towards a prior so that a short series has intervals too."""
        from scipy.special import stdtrit

        prior = float(stdtrit(PRIOR_FREEDOM, 0.5 + level / 2))
        if len(predicted) < MIN_SCORES:
            return cls(remainder, prior, PRIOR_GROWTH)
        actual, steps = np.asarray(values[remainder.target]), np.asarray(values[STEPS])
        misses = np.log(actual / np.maximum(predicted, 1e-300)) if remainder.logged else actual - predicted
        scores = np.abs(misses) / remainder.spread(values) + 1e-9
        # A forecast has all of a series' past, so the origins that had the most of it are the fairest guide.
        known = np.asarray(values[PERIODS_KNOWN])
        fair = known >= np.median(known)
        scores, steps = scores[fair], steps[fair]
        stretches = len(np.unique(np.asarray(values[STRETCH])[fair]))
        trust = stretches / (stretches + PRIOR_STRETCHES)

        growth = PRIOR_GROWTH
        far = steps > np.median(steps)
        if far.any():
            rise = np.log(np.quantile(scores[far], level) / np.quantile(scores[~far], level))
            slope = rise / (np.log(steps[far]).mean() - np.log(steps[~far]).mean())
            growth += trust * (np.clip(slope, 0, MAX_GROWTH) - PRIOR_GROWTH)
        quantile = np.quantile(scores / steps**growth, level, method="higher")
        # Errors above the prior are believed at once: an interval had better be too wide than too narrow.
        return cls(remainder, float(max(quantile, prior + trust * (quantile - prior))), float(growth))

    def around(self, x: np.ndarray, predicted: np.ndarray, values: Values) -> tuple[np.ndarray, np.ndarray]:
        """The low and the high end for each row."""
        reach = self.quantile * np.asarray(values[STEPS]) ** self.growth * self.remainder.spread(values)
        lone = LONE_VALUE_REACH * (np.asarray(values[PERIODS_KNOWN]) == 1)
        reach += lone if self.remainder.logged else lone * np.abs(predicted)
        if self.remainder.logged:
            factor = np.exp(np.minimum(reach, 50))
            return predicted / factor, predicted * factor
        return predicted - reach, predicted + reach
