"""Dates: a trend, and the seasons that the training rows span."""

import re
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Values
from tui_nn.table.columns.dates import (
    SERIAL_DAYS,
    as_numbers,
    date_order,
    from_serials,
    in_local_time,
    read_dates,
    read_zoned_dates,
    write_dates,
)
from tui_nn.table.columns.evidence import MAX_UNREAD_FRACTION, Evidence
from tui_nn.table.columns.names import is_date_name, is_id_name
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import all_whole
from tui_nn.table.kinds.base import Features, Input, Supervision
from tui_nn.table.kinds.number import NumberInput
from tui_nn.table.kinds.seasons import wave_names, waves

YEAR = 365.2425
PERIODS = (YEAR, YEAR / 2, 7.0, 1.0, 0.5)
MIN_STEPS_PER_PERIOD = 2.5
"""A season that is sampled more sparsely than this cannot be told from its aliases."""
MIN_DISTINCT_DAYS = 3
_ZONE = re.compile(r":\d\d.*(Z|UTC|[+-]\d\d)", re.IGNORECASE)


@stored("DateInput")
@dataclass(frozen=True)
class DateInput(Input):
    """A sine and a cosine for each season that training spans; then the trend, as a number of days."""

    kind: ClassVar[Kind] = "date"
    noun: ClassVar[str] = "a date"
    help: ClassVar[str] = "A day or a moment. It gives a trend and seasons."
    setting: ClassVar[str] = "dates"

    trend: NumberInput | None
    periods: list[float]  # In days.

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        if column.holds_numbers:
            return _why_numbers_are_dates(column)
        if not pc.any(pc.match_substring_regex(column.head, r"\d\d")).as_py():
            return ""
        unread = read_dates(column.head, "day_first")[1] & read_dates(column.head, "month_first")[1]
        return "dates" if unread.mean() <= MAX_UNREAD_FRACTION else ""

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        notation = cls.adapt(column.notation, column.cells, column.notation.date_order)
        if notation.version > 1 and any(_ZONE.search(text) for text in column.texts):
            dates, offsets, _ = read_zoned_dates(column.cells, notation.date_order)
            latest_first = offsets[np.argsort(dates)[::-1]]
            notation = replace(
                notation, offsets=[int(offset) for offset in pd.unique(latest_first[~np.isnan(latest_first)])]
            )
        return notation, "" if notation.date_order == "auto" else notation.date_order.replace("_", " ")

    @classmethod
    def adapt(cls, notation: Notation, cells: Cells, chosen_order: str) -> Notation:
        if chosen_order != "auto":
            return replace(notation, date_order=chosen_order)
        return replace(notation, date_order=date_order(cells, notation.name, notation.date_order))

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        if notation.version < 2:
            return read_dates(cells, notation.date_order)
        dates, offsets, unread = read_zoned_dates(cells, notation.date_order, serials=True)
        return in_local_time(dates, offsets, notation.offsets), unread

    @classmethod
    def write(cls, values: Any) -> list[str]:
        return write_dates(values)

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        days = as_numbers(values)
        distinct = np.unique(days[~np.isnan(days)])
        periods = []
        if len(distinct) > 1:
            step, span = np.median(np.diff(distinct)), np.ptp(distinct)
            periods = [
                period for period in PERIODS if MIN_STEPS_PER_PERIOD * step < period <= span + 2 * step
            ]
        return cls(name, NumberInput.fit(name, days, scaling), periods)

    @property
    def feature_names(self) -> list[str]:
        return wave_names(self.name, self.periods, "days") + (self.trend.feature_names if self.trend else [])

    @property
    def continuous(self) -> list[bool]:
        return [True] * 2 * len(self.periods) + (self.trend.continuous if self.trend else [])

    def encode(self, values: Values, out: Features) -> Mask:
        days = as_numbers(values[self.name])
        out[:, : 2 * len(self.periods)] = waves(days, self.periods)
        return np.isnan(days)

    @property
    def number(self) -> NumberInput | None:
        return self.trend

    def describe(self) -> str:
        if not self.trend:
            return "seasons only"
        return f"{_date(self.trend.low, 'D')} to {_date(self.trend.high, 'D')}"

    def condition(self, low: Floats, high: Floats) -> str:
        seasons, span = 2 * len(self.periods), ""
        if self.trend:
            unit = "D" if self.trend.scale.spread > 30 else "m"
            start, end = (_date(self.trend.scale.undo(corner[seasons]), unit) for corner in (low, high))
            span = self.trend.range_condition(low[seasons:], high[seasons:], start, end)
        is_seasonal = (high - low)[:seasons].min(initial=1) < 0.9
        return f"{span or self.name} in some seasons" if is_seasonal else span


def _why_numbers_are_dates(column: Evidence) -> str:
    """20240131 is a date by its form. A serial such as 45322 is one only under a date's name."""
    numbers, name = column.numbers, column.notation.name
    if column.notation.version < 2 or column.is_target or not len(numbers) or numbers.max() < SERIAL_DAYS[0]:
        return ""
    if is_date_name(name) and np.isnat(from_serials(numbers)).mean() <= MAX_UNREAD_FRACTION:
        return "serial numbers, named like a date"
    # Among dates, 0 and 99999999 often stand for none.
    days = numbers[(numbers > 1900_00_00) & (numbers < 2100_00_00)]
    if len(days) < (1 - MAX_UNREAD_FRACTION) * len(numbers) or is_id_name(name) or not all_whole(days):
        return ""
    are_days = pd.to_datetime(days.astype(np.int64).astype(str), format="%Y%m%d", errors="coerce").notna()
    return "yyyymmdd" if np.mean(are_days) >= 0.99 and len(np.unique(days)) >= MIN_DISTINCT_DAYS else ""


def _date(days: float, unit: str) -> str:
    """A number of days since 1970, written to the day ("D") or to the minute ("m")."""
    return str(np.datetime64(round(days * 24 * 60), "m").astype(f"datetime64[{unit}]"))
