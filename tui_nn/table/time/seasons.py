"""Classical seasonal adjustment, for many windows of history at once.

A window is a column of an array [periods, windows]. Its last row is the latest period, and NaN marks a gap
or a period before the series began.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.table.cells import Floats, Mask, Rows

MAX_SEASON = 400
MAX_CALENDAR_SEASON = 1440
"""The minutes in a day. The windows of a longer season would take too long to smooth."""
MIN_SEASONS = 3
MIN_SEASON_GAIN = 0.95
"""A longer season is chosen if repeating it leaves less than this fraction of the shorter one's error."""
SEASON_DECAY = 0.8
"""Each season counts this much of the one after it, because seasonal patterns change."""
ADDITIVE_MARGIN = 0.95
"""Differences replace factors if they leave less than this fraction of the factors' squared error."""


@dataclass(frozen=True)
class Seasonality:
    """The seasonal pattern of each window: factors, which need positive values, or else differences."""

    effects: Floats  # [season, windows], starting with the period after the window. Factors are less 1.
    multiplies: Mask

    @classmethod
    def fit(cls, windows: Floats, season: int) -> Self:
        """The windows' length is a multiple of `season`."""
        multiplies = np.nanmin(windows, axis=0) > 0
        if season == 1:
            return cls(np.zeros((1, windows.shape[1])), multiplies)
        trend = _moving_average(windows, season)
        swings, trend = (each.reshape(-1, season, windows.shape[1]) for each in (windows - trend, trend))
        differences = _shrunk_means(swings)
        factors = _shrunk_means(swings / np.where(multiplies & (trend > 0), trend, 1))
        added, multiplied = (
            np.nansum(np.square(swings - fitted), axis=(0, 1)) for fitted in (differences, factors * trend)
        )
        multiplies &= added >= ADDITIVE_MARGIN * multiplied
        return cls(np.where(multiplies, np.maximum(factors, -0.99), differences), multiplies)

    def removed(self, windows: Floats) -> Floats:
        """The windows without their seasonal pattern."""
        effects = np.tile(self.effects, (len(windows) // len(self.effects), 1))
        return (windows - effects * ~self.multiplies) / (1 + effects * self.multiplies)

    def ahead(self, windows: Rows, steps: Rows) -> tuple[Floats, Floats]:
        """The factor and the difference that put the pattern back, `steps` after each of these windows."""
        effects = self.effects[(steps - 1) % len(self.effects), windows]
        return 1 + effects * self.multiplies[windows], effects * ~self.multiplies[windows]


def choose_season(lines: list[Floats], seasons: list[int]) -> int:
    """Of a calendar's cycles, from the shortest, the one that these series repeat most closely."""
    chosen, *longer = seasons
    if chosen > MAX_CALENDAR_SEASON:
        return 1
    for season in longer:
        long_enough = [line for line in lines if len(line) >= MIN_SEASONS * season]
        if season <= MAX_CALENDAR_SEASON and long_enough:
            ratios = [
                _repeat_error(line, chosen // 2, season) / _repeat_error(line, chosen // 2, chosen)
                for line in long_enough
            ]
            chosen = season if np.median(ratios) < MIN_SEASON_GAIN else chosen
    return chosen


def _repeat_error(values: Floats, span: int, season: int) -> float:
    """How much the changes over `span` periods differ from those a season before. Changes hide the trend."""
    changes = values[span:] - values[:-span]
    return float(np.abs(changes[season:] - changes[:-season]).mean()) + 1e-200


def find_season(values: Floats) -> int:
    """The lag of the highest peak in the autocorrelation about the trend, or 1 if no peak stands out."""
    if len(values) < 12:
        return 1
    steps = np.arange(len(values))
    swing = values - np.polynomial.Polynomial.fit(steps, values, 2)(steps)
    covariance = np.fft.irfft(np.abs(np.fft.rfft(swing, 2 * len(swing))) ** 2)
    covariance = covariance[: min(len(values) // 2, MAX_SEASON)]
    after_a_dip = np.minimum.accumulate(covariance) < 0
    lag = int(np.argmax(covariance * after_a_dip))
    return lag if lag > 1 and covariance[lag] > max(0.3, 3 / len(values) ** 0.5) * covariance[0] else 1


def _moving_average(windows: Floats, season: int) -> Floats:
    """The centred mean over one season. Near a window's ends it goes on at the window's mean slope."""
    known = ~np.isnan(windows)
    length, columns = len(windows), np.arange(windows.shape[1])
    totals = np.pad(np.nancumsum(windows, axis=0), [(1, 0), (0, 0)])
    counts = np.pad(known.cumsum(axis=0), [(1, 0), (0, 0)])
    # The mean of the season that starts at each row.
    means = (totals[season:] - totals[:-season]) / np.maximum(counts[season:] - counts[:-season], 1)
    last = length - season
    first = np.minimum(known.argmax(axis=0), last)
    slope = (means[last] - means[first, columns]) / np.maximum(last - first, 1)
    wanted = np.arange(length)[:, None] - (season - 1) / 2
    start = np.clip(wanted, first, last)
    # With an even season, the centre lies between two rows.
    centred = (means[np.floor(start).astype(int), columns] + means[np.ceil(start).astype(int), columns]) / 2
    return np.asarray(centred + np.clip(slope * (wanted - start), -np.abs(centred) / 2, np.abs(centred) / 2))


def _shrunk_means(swings: Floats) -> Floats:
    """The mean swing at each place in the season, from [seasons, season, windows].

    The means are shrunk towards 0 by the part of their variance that noise explains, as James and Stein do.
    """
    known = ~np.isnan(swings)
    swings = np.nan_to_num(swings)
    weights = known * SEASON_DECAY ** np.arange(len(swings))[::-1, None, None]
    weights /= np.maximum(weights.sum(axis=0), 1e-12)
    means = (weights * swings).sum(axis=0)
    concentration = np.square(weights).sum(axis=0)  # One over the effective number of seasons.
    freedom = (known.any(axis=0) - concentration).sum(axis=0)
    noise = (weights * np.square(swings - means)).sum(axis=(0, 1)) / np.maximum(freedom, 1e-12)
    means -= means.mean(axis=0)
    variance = np.square(means).mean(axis=0) + 1e-200
    explained = np.minimum(noise * concentration.mean(axis=0), variance) / variance
    # Unless half of the season has been seen twice, its pattern cannot be told from noise.
    repeated = (known.sum(axis=0) > 1).mean(axis=0) >= 0.5
    return np.asarray(means * np.where(repeated, 1 - explained, 0))
