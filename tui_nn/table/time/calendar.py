"""The step between a series' rows: a number, a length of time, some months, or opening times."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Mask, Rows
from tui_nn.table.time.opening import DAY, WEEK, opening_times

Unit = Literal["number", "microseconds", "months", "weekdays", "openings"]
MIN_MONTH_DAYS = 25
_SEASONS: dict[str, list[float]] = {
    "months": [12],
    "weekdays": [5],
    "microseconds": [DAY / 24, DAY, WEEK, 52 * WEEK],
    "number": [],
}


@stored("Calendar")
@dataclass(frozen=True)
class Calendar:
    """The unit in which a series counts time, and how many units one period lasts."""

    unit: Unit
    step: float
    openings: list[int] = field(default_factory=list)  # For that unit, the open times within a week.

    @classmethod
    def fit(cls, times: Any) -> Self:
        """The calendar of at least two distinct, rising times."""
        unit: Unit = "number"
        if times.dtype.kind == "M":
            gaps = np.diff(times) / np.timedelta64(1, "D")
            unit = "microseconds"
            if gaps.min() >= MIN_MONTH_DAYS and (gaps % 7).any():
                unit = "months"
            elif (
                np.median(gaps) == 1 and len(times) > 10 and np.is_busday(times.astype("datetime64[D]")).all()
            ):
                unit = "weekdays"
        return cls(unit, _usual_gap(np.diff(cls(unit, 1).counts(times))))

    @classmethod
    def fit_many(cls, times: Any, follows: Mask) -> Self:
        """The calendar of several series, without the days and hours at which all of them are closed.

        `times` are sorted by series and then by time. `follows` marks the gaps that lie within one series.
        """
        unit: Unit = "number"
        openings: list[int] = []
        if times.dtype.kind == "M":
            days = np.diff(times)[follows] / np.timedelta64(1, "D")
            if days.min() >= MIN_MONTH_DAYS and (days % 7).any():
                unit = "months"
            else:
                openings = opening_times(np.unique(times))
                unit = "openings" if openings else "microseconds"
        return cls(unit, _usual_gap(np.diff(cls(unit, 1, openings).counts(times))[follows]), openings)

    @property
    def season(self) -> int:
        """The periods in the calendar's shortest natural cycle, or 0 if it has none."""
        return min(self.seasons, default=0)

    @property
    def seasons(self) -> list[int]:
        """The periods in each natural cycle, such as a day and a week, from the shortest."""
        cycles: list[float]
        if self.unit == "openings":
            each_day = set(np.bincount(np.array(self.openings) // DAY).tolist()) - {0}
            cycles = [*each_day, len(self.openings)] if len(each_day) == 1 else [len(self.openings)]
        else:
            cycles = _SEASONS[self.unit]
        return [periods for cycle in cycles if (periods := round(cycle / self.step)) >= 2]

    def counts(self, times: Any) -> Floats:
        """The times as numbers of the calendar's unit."""
        if self.unit == "openings":
            weeks, within = np.divmod(times.astype(np.int64), WEEK)
            return np.asarray(weeks * len(self.openings) + np.searchsorted(self.openings, within), np.float64)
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
            case "openings":
                weeks, opening = np.divmod((self.counts(times[-1:]) + steps).astype(int), len(self.openings))
                return (weeks * WEEK + np.take(self.openings, opening)).astype(last.dtype)
            case "weekdays":
                day = last.astype("datetime64[D]")
                return np.busday_offset(day, steps.astype(int), "backward") + (last - day)
        month = last.astype("datetime64[M]")
        months = month + steps.astype("timedelta64[M]")
        ends = (months + np.timedelta64(1, "M")).astype(last.dtype) - np.timedelta64(1, "D")
        if (times.astype("datetime64[M]") != (times + np.timedelta64(1, "D")).astype("datetime64[M]")).all():
            return ends
        return np.minimum(months + (last - month), ends)


def _usual_gap(gaps: Floats) -> float:
    """A gap a little under the median, since missing periods only make gaps longer."""
    return float(f"{np.quantile(gaps, 0.4, method='lower'):.12g}") or 1.0
