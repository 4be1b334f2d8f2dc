"""A time series: earlier values of the targets as inputs, with gaps filled from the past only."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.extensions import take

from tui_nn.records import stored
from tui_nn.settings import InputError
from tui_nn.table.cells import Rows, Table
from tui_nn.table.columns.reading import Reading, unparsed_mask_name
from tui_nn.table.time.calendar import Calendar


@stored("Series")
@dataclass(frozen=True)
class Series:
    """A single series whose next value is predicted from its lags, one step at a time."""

    name: str  # The time column, or "" when the rows are taken as they come.
    targets: list[str]
    lags: int
    season: int  # In periods; 1 when there is none.
    calendar: Calendar
    recent: dict[str, list[str]]  # The cells of the last rows, from which new rows and forecasts go on.
    rows: int

    @property
    def keys(self) -> list[str]:
        """No column tells series apart, since there is only one."""
        return []

    def outcome_columns(self) -> list[str]:
        """The columns besides the targets that these are encoded from."""
        return [lag for target in self.targets for lag in self.lag_names(target)]

    def lag_names(self, target: str) -> list[str]:
        """The names of the inputs that hold the target's earlier values, the latest first."""
        return [f"{target} (lag {lag})" for lag in range(1, self.lags + 1)]

    def lagged(self, values: Mapping[str, Any], times: Any, order: Rows) -> dict[str, Any]:
        """Each target's lags, for the rows in `order` (by time). Other rows, and the earliest, get blanks."""
        periods = self.calendar.periods(times[order])
        columns: dict[str, Any] = {}
        for target in self.targets:
            known = ~pd.isna(values[target])[order]
            sources, source_periods = np.append(-1, order[known]), np.append(-2, periods[known])
            for lag, name in enumerate(self.lag_names(target), 1):
                latest = periods[known].searchsorted(periods - lag, "right")
                rows = np.full(len(times), -1)
                rows[order] = sources[latest]
                columns[name] = take(values[target], rows, allow_fill=True)
                if lag == 1:
                    columns[unparsed_mask_name(name)] = np.ones(len(times), bool)
                    columns[unparsed_mask_name(name)][order] = source_periods[latest] != periods - 1
        return columns

    def past(self, readings: Sequence[Reading]) -> tuple[Any, dict[str, Any]]:
        """The times and the values of the last rows of the training table."""
        values = {
            reading.name: reading.parse(pa.chunked_array([self.recent[reading.name]], pa.string())).values
            for reading in readings
        }
        count = len(values[self.targets[0]])
        return values[self.name] if self.name else np.arange(self.rows - count, self.rows) + 1.0, values

    def continued(self, new: dict[str, Any], readings: Sequence[Reading], table: Table) -> dict[str, Any]:
        """New rows with their lags, taken from one another and from the training table's last rows."""
        past_times, past = self.past(readings)
        labelled = any(not pd.isna(new[name]).all() for name in self.targets if name in new)
        # With no time column, rows with targets are a series of their own, and rows with none come next.
        positions = np.arange(1.0, len(table) + 1) + (-len(table) if labelled else self.rows)
        times = new[self.name] if self.name else positions
        order = np.argsort(times, kind="stable")[: np.count_nonzero(~pd.isna(times))]
        check_distinct(table, table.match(self.name) or "", times, order)
        both = pd.DataFrame(new, times).take(order).combine_first(pd.DataFrame(past, past_times)).sort_index()
        values = self.completed(
            {name: both[name].values for name in past}, both.index.values, np.arange(len(both))
        )
        rows = both.index.get_indexer(pd.Index(times))
        return {
            name: new[name] if name in self.targets else take(column, rows, allow_fill=True)
            for name, column in values.items()
            if name in new or name not in self.targets
        }

    def completed(self, values: Mapping[str, Any], times: Any, order: Rows) -> dict[str, Any]:
        """The values with lags, and with each blank input taking its latest earlier value."""
        filled = {
            name: _filled_forward(column, order)
            for name, column in values.items()
            if name not in self.targets
        }
        return dict(values) | filled | self.lagged(values, times, order)

    def gaps(self, values: Mapping[str, Any], times: Any, order: Rows) -> Iterator[str]:
        """A warning for the missing periods, and one for each column with blanks."""
        if missing := self.calendar.periods(times[order])[-1] + 1 - len(order):
            yield f"Missing periods in the series: {missing:,}. Each is filled from the past."
        for name, column in values.items():
            if blank := int(pd.isna(column)[order].sum()):
                yield f"Blank values of {name!r} in the series: {blank:,}. Each is filled from the past."


def _filled_forward(column: Any, order: Rows) -> Any:
    """The column with each blank taking the latest earlier value."""
    known = ~pd.isna(column)[order]
    rows = np.arange(len(column))
    rows[order] = order[np.maximum.accumulate(np.where(known, np.arange(len(order)), 0))]
    return column[rows]


def check_distinct(table: Table, name: str, times: Any, order: Rows) -> None:
    """Raise an InputError if two of the rows in `order`, which is sorted by time, have the same time."""
    if len(repeats := np.flatnonzero(times[order][1:] == times[order][:-1])):
        rows = order[repeats[0] : repeats[0] + 2]
        raise InputError(
            f"{name!r} is {table.text(name, rows)[0]!r} on both {table.place(rows[0])} and "
            f"{table.place(rows[1])}, but a series has one row for each time. "
            "Name the column that tells series apart in data.series, or set data.lags to 0."
        )
