"""The rows of one or more series, laid out so that any row's past can be read at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Mask, Rows
from tui_nn.table.limits import check_memory
from tui_nn.table.time.calendar import Calendar


class History:
    """Rows sorted by series and then by time. Row numbers here count in that order.

    The series lie end to end on one line of periods, on which each row has a position. A missing period
    leaves its position empty, and rows of the same series and time have the same one.
    """

    def __init__(
        self, frame: pd.DataFrame, keys: Sequence[str], time: str, targets: Sequence[str], calendar: Calendar
    ) -> None:
        """Every row of `frame` has a time. `keys` are the columns that tell the series apart."""
        series = series_numbers(frame, keys)
        self.order: Rows = np.lexsort((frame[time].to_numpy(), series))  # Each row's place in `frame`.
        self.frame = frame.take(self.order).reset_index(drop=True)
        self.series: Rows = series[self.order]
        self.times: Any = self.frame[time].to_numpy()
        self.firsts: Rows = np.flatnonzero(np.diff(self.series, prepend=-1))  # Each series' first row.
        self.lasts: Rows = np.append(self.firsts[1:], len(frame)) - 1
        self.labelled: Rows = np.flatnonzero(self.frame[list(targets)].notna().all(axis=1))

        gaps = np.diff(calendar.counts(self.times)) / calendar.step
        steps = np.append(0, np.where(gaps > 0, np.round(gaps).clip(1, 1e9), 0))
        steps[self.firsts[1:]] = 1
        self.positions: Rows = steps.cumsum().astype(np.intp)
        self.starts: Rows = self.positions[self.firsts][self.series]  # The position of each row's series.
        check_memory(40 * int(self.positions[-1]), f"A series of {self.positions[-1]:,} periods")

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def periods(self) -> Rows:
        """Each row's period within its own series, from 0."""
        return self.positions - self.starts

    def fill_forward(self, names: list[str]) -> None:
        """Give each blank in these columns the latest earlier value of its series."""
        self.frame[names] = self.frame[names].groupby(self.series).ffill()

    def origins(self, steps: Rows | int) -> Rows:
        """For each row, the last labelled row of its series that is at least `steps` earlier; else -1."""
        found = self.positions[self.labelled].searchsorted(self.positions - steps, "right")
        origins = np.append(-1, self.labelled)[found]
        return np.where(origins >= self.firsts[self.series], origins, -1)

    def last_before(self, tested: Mask) -> Rows:
        """For each row, its series' last labelled row that is not `tested`; its first row if it has none."""
        before = self.labelled[~tested[self.labelled]]
        last = self.firsts.copy()
        np.maximum.at(last, self.series[before], before)
        return last[self.series]

    def backtest_steps(self, tested: Mask, horizon: int) -> Rows:
        """Each row's steps ahead, if forecasts start before the `tested` rows and again every `horizon`.

        It is 0 for the rows before that.
        """
        since = self.positions - self.positions[self.last_before(tested)]
        return np.where(since > 0, (since - 1) % horizon + 1, 0)

    def line(self, values: Floats) -> Floats:
        """The rows' values at every position, with NaN where there is none."""
        known = ~np.isnan(values)
        line = np.full(self.positions[-1] + 1, np.nan)
        line[self.positions[known]] = values[known]
        return line

    def windows(self, line: Floats, origins: Rows, length: int) -> Floats:
        """The `length` periods up to each origin: [length, origins]. NaN lies before a series' start."""
        positions = self.positions[origins] + np.arange(1 - length, 1)[:, None]
        return np.where(positions >= self.starts[origins], line[np.maximum(positions, 0)], np.nan)

    def seasonal_changes(self, line: Floats, season: int) -> Floats:
        """Each row's absolute difference from the value `season` periods before it, or NaN."""
        earlier = np.where(self.periods >= season, line[np.maximum(self.positions - season, 0)], np.nan)
        return np.abs(line[self.positions] - earlier)

    def running_mean(self, values: Floats, span: int | None = None) -> Floats:
        """The mean of the known values of each row's series up to that row, or of only the last `span`."""
        parts = pd.DataFrame({"total": np.nan_to_num(values), "count": ~np.isnan(values)}, dtype=float)
        sums = parts.groupby(self.series).cumsum()
        if span:
            sums -= sums.groupby(self.series).shift(span, fill_value=0)
        return (sums["total"] / sums["count"]).to_numpy()


def series_numbers(frame: pd.DataFrame, keys: Sequence[str]) -> Rows:
    """Each row's series, numbered from 0 in the order of first appearance."""
    if not keys:
        return np.zeros(len(frame), np.intp)
    return (
        frame.groupby(list(keys), sort=False, dropna=False, observed=True).ngroup().to_numpy().astype(np.intp)
    )


def series_names(frame: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """The name of each row's series, such as "north / tea"."""
    cells = frame[list(keys)].astype(object).fillna("")
    return [" / ".join(row) for row in cells.to_numpy().tolist()]
