"""The step between a series' rows: a number, a length of time, some months, or a weekday."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Rows

DAY = 86_400e6
_SEASONS: dict[str, list[float]] = {
    "months": [12],
    "weekdays": [5],
    "microseconds": [DAY / 24, DAY, 7 * DAY, 364 * DAY],
    "number": [],
}


@stored("Calendar")
@dataclass(frozen=True)
class Calendar:
    """The unit in which a series counts time, and how many units one period lasts."""

    unit: Literal["number", "microseconds", "months", "weekdays"]
    step: float

    @classmethod
    def fit(cls, times: Any) -> Self:
        """The calendar of at least two distinct, rising times."""
        unit: Literal["number", "microseconds", "months", "weekdays"] = "number"
        if times.dtype.kind == "M":
            gaps = np.diff(times) / np.timedelta64(1, "D")
            unit = "microseconds"
            if gaps.min() >= 25 and (gaps % 7).any():
                unit = "months"
            elif (
                np.median(gaps) == 1 and len(times) > 10 and np.is_busday(times.astype("datetime64[D]")).all()
            ):
                unit = "weekdays"
        gaps = np.diff(cls(unit, 1).counts(times))
        return cls(unit, float(f"{np.quantile(gaps, 0.4, method='lower'):.12g}") or 1.0)

    @property
    def season(self) -> int:
        """Steps in the shortest natural cycle of the calendar, or 0."""
        steps = [round(cycle / self.step) for cycle in _SEASONS[self.unit]]
        return next((count for count in steps if count >= 2), 0)

    def counts(self, times: Any) -> Floats:
        """The times as numbers of the calendar's unit."""
        if self.unit == "weekdays":
            return np.busday_count(np.datetime64(0, "D"), times.astype("datetime64[D]")).astype(np.float64)
        return (times.astype("datetime64[M]") if self.unit == "months" else times).astype(np.float64)

    def periods(self, times: Any) -> Rows:
        """The number of each of these rising times' period, from 0. Each row has a period of its own."""
        steps = np.round(np.diff(self.counts(times)) / self.step).clip(1, 1e9)
        return np.concatenate([[0], steps.cumsum()])[: len(times)].astype(np.intp)

    def steps(self, start: Any, times: Any) -> Rows:
        """How many periods each time lies after `start`; 0 for a blank."""
        counts = self.counts(np.append(start, np.where(pd.isna(times), start, times)))
        return np.round((counts[1:] - counts[0]) / self.step).clip(-1e9, 1e9).astype(np.intp)

    def after(self, times: Any, count: int) -> Any:
        """The `count` periods that follow the last of `times`."""
        last, steps = times[-1], np.arange(1, count + 1) * self.step
        match self.unit:
            case "number":
                return np.round(last + steps, 10)
            case "microseconds":
                return last + steps.astype("timedelta64[us]")
            case "weekdays":
                day = last.astype("datetime64[D]")
                return np.busday_offset(day, steps.astype(int), "backward") + (last - day)
        month = last.astype("datetime64[M]")
        months = month + steps.astype("timedelta64[M]")
        ends = (months + np.timedelta64(1, "M")).astype(last.dtype) - np.timedelta64(1, "D")
        return (
            ends if pd.DatetimeIndex(times).is_month_end.all() else np.minimum(months + (last - month), ends)
        )
