"""The times of the week at which a series has rows, such as a shop's opening hours."""

from typing import Any

import numpy as np

from tui_nn.table.cells import Mask

HOUR = 3_600_000_000  # In microseconds, as dates are.
DAY = 24 * HOUR
WEEK = 7 * DAY
MIN_REPEATS = 2
"""A weekday or a time of day must have come round this often before its absence means anything."""
MAX_EXCEPTIONS = 0.2
"""A time is closed if it has at most this fraction of the rows that the usual open time has."""
MIN_FILLED = 0.5
"""Rows must fill this fraction of the open times. Scattered events have no opening times."""
CLOCK_CHANGE_MONTHS = (2, 3, 4, 9, 10, 11)
LAST_CLOCK_CHANGE_HOUR = 3


def opening_times(times: Any) -> list[int]:
    """The open times, in microseconds into the week, from distinct rising dates. Empty if it never closes."""
    moments = times.astype(np.int64)
    days, within_day = np.divmod(moments, DAY)
    times_of_day, repeats = np.unique(within_day, return_counts=True)
    if np.median(repeats) < MIN_REPEATS:
        return []
    weeks = (days[-1] - days[0] + 1) / 7
    passed = np.bincount(
        np.arange(days[0], days[0] + min(7 * weeks, 7 * MIN_REPEATS), dtype=int) % 7, minlength=7
    )
    open_days = np.flatnonzero((np.bincount(days % 7, minlength=7) > 0) | (passed < MIN_REPEATS))
    openings = (open_days[:, None] * DAY + times_of_day).ravel()
    rows = np.bincount(openings.searchsorted(moments % WEEK), minlength=len(openings))
    usual = np.median(rows[rows > 0])
    if usual > MIN_REPEATS:
        openings = openings[rows > MAX_EXCEPTIONS * usual]
    evenly_spaced = np.ptp(np.diff(openings, append=openings[0] + WEEK)) == 0
    if evenly_spaced or len(times) < MIN_FILLED * weeks * len(openings):
        return []
    return [int(opening) for opening in openings]


def may_repeat(times: Any) -> Mask:
    """Which local times could come twice, in a night when summer time ends in either hemisphere."""
    if times.dtype.kind != "M":
        return np.zeros(len(times), bool)
    months = times.astype("datetime64[M]").astype(np.int64) % 12 + 1
    hours = times.astype(np.int64) % DAY // HOUR
    return np.isin(months, CLOCK_CHANGE_MONTHS) & ((hours <= LAST_CLOCK_CHANGE_HOUR) | (hours == 23))
