"""Times of day: features that wrap round at midnight."""

import re
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Values
from tui_nn.table.columns.clock import HOUR, number_unit, read_times_of_day, write_durations
from tui_nn.table.columns.evidence import MAX_UNREAD_FRACTION, Evidence
from tui_nn.table.columns.names import is_clock_name, is_duration_name
from tui_nn.table.columns.notation import Notation
from tui_nn.table.kinds.base import Features, Input, Supervision
from tui_nn.table.kinds.date import DateInput
from tui_nn.table.kinds.seasons import wave_names, waves

PERIODS = (24.0, 12.0)
"""In hours. The second lets a morning and an evening peak be told from noon."""
_ONLY_TIMES = re.compile(r"[ap]\.?m|\.\d\d\.", re.IGNORECASE)


@stored("TimeInput")
@dataclass(frozen=True)
class TimeInput(Input):
    """A sine and a cosine for each of `PERIODS`; then, if `flag`, 1 for a blank."""

    kind: ClassVar[Kind] = "time"
    noun: ClassVar[str] = "a time of day"
    help: ClassVar[str] = "A time of day, such as 17:30. It wraps round at midnight."
    setting: ClassVar[str] = "times"
    target_kind: ClassVar[Kind | None] = "number"
    min_version: ClassVar[int] = 2

    flag: bool
    low: float  # In seconds since midnight.
    high: float

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        if not column.may_be_times:
            return ""
        seconds, unread = read_times_of_day(column.head)
        if unread.mean() > MAX_UNREAD_FRACTION or DateInput.recognise(column):  # 10.05.24 is a date.
            return ""
        if _ONLY_TIMES.search(column.texts[0]):
            return "times of day"
        return "" if _may_be_durations(column, seconds[~unread]) else "times of day"

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        unit = number_unit(column.numbers) if column.holds_numbers else ""
        return replace(column.notation, unit=unit), f"numbers in {unit}" if unit else ""

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        return read_times_of_day(cells, notation.unit, notation.decimal)

    @classmethod
    def write(cls, values: Any) -> list[str]:
        return [text and text.zfill(8) for text in write_durations(values)]

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        known = values[~np.isnan(values)]
        low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
        return cls(name, len(known) < len(values), low, high)

    @property
    def feature_names(self) -> list[str]:
        names = wave_names(self.name, PERIODS, "hours")
        return [*names, f"{self.name} (blank)"] if self.flag else names

    @property
    def continuous(self) -> list[bool]:
        return [index < 2 * len(PERIODS) for index in range(self.width)]

    def encode(self, values: Values, out: Features) -> Mask | bool:
        seconds = np.asarray(values[self.name], np.float64)
        out[:, : 2 * len(PERIODS)] = waves(seconds / HOUR, PERIODS)
        if not self.flag:
            return np.isnan(seconds)
        out[:, -1] = np.isnan(seconds)
        return False

    def describe(self) -> str:
        return " to ".join(self.write([self.low, self.high])) + (", with blanks" if self.flag else "")

    def condition(self, low: Floats, high: Floats) -> str:
        """The stretches of the day that lie in the box, to the minute."""
        if self.flag and low[-1] > 0.5:
            return f"{self.name} is blank"
        minutes, count = np.arange(24 * 60), 2 * len(PERIODS)
        features = waves(minutes / 60, PERIODS)
        within_a_minute = np.pi / (60 * min(PERIODS))
        distances = np.maximum(low[:count] - features, features - high[:count])
        inside = distances.max(axis=1) <= within_a_minute / 2
        starts = minutes[inside & ~np.roll(inside, 1)]
        ends = minutes[inside & ~np.roll(inside, -1)]
        if inside[0] and inside[-1]:  # The last stretch runs past midnight.
            ends = np.roll(ends, -1)
        spans = zip(self.write(60 * starts), self.write(60 * ends), strict=True)
        stretches = " or ".join(f"{start[:5]} to {end[:5]}" for start, end in spans)
        return stretches and f"{self.name} {stretches}"


def _may_be_durations(column: Evidence, seconds: Floats) -> bool:
    """Whether cells that fit a clock are more likely lengths of time, by their name or their values."""
    name = column.notation.name
    if is_duration_name(name) or any(
        re.match(r"\s*(-|2[5-9]:|[3-9]\d:|\d{3,}:)", text) for text in column.texts
    ):
        return True
    # Few events happen only in the small hours, but most durations are short.
    early, late = np.quantile(seconds, [0.1, 0.9]) / HOUR
    return bool(early < 4 and late < 12 and not is_clock_name(name))
