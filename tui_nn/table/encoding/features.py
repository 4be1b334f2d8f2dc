"""How each kind of input becomes features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Floats, Kind, Mask, Rows, Values
from tui_nn.table.columns.levels import level_codes, level_counts
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.time.drift import Level

Features = NDArray[np.float32]
ONE_HOT_LEVELS = 64
PRIOR_ROWS = 10
FAR = 0.1
"""A number is unfamiliar this share of the training range beyond either end of it."""


@stored("NumberInput")
@dataclass(frozen=True)
class NumberInput:
    """The scaled value, with `fill` for a blank; then, if `flag`, 1 for a blank."""

    kind: ClassVar[Kind] = "number"
    name: str
    scale: Scale
    fill: float
    flag: bool
    low: float
    high: float

    @classmethod
    def fit(cls, name: str, values: Floats, scaling: Scaling) -> Self:
        known = np.sort(values[~np.isnan(values)])
        flag = len(known) < len(values)
        known = known if len(known) else np.zeros(1)
        scale = Scale.fit(known, scaling.inputs, scaling.ranges.get(name), scaling.clip)
        return cls(name, scale, float(known[len(known) // 2]), flag, float(known[0]), float(known[-1]))

    @property
    def continuous(self) -> list[bool]:
        return [True] + [False] * self.flag

    @property
    def width(self) -> int:
        return len(self.continuous)

    @property
    def familiar(self) -> tuple[float, float]:
        margin = FAR * (self.high - self.low)
        return self.low - margin, self.high + margin

    def numbers(self, values: Values) -> Any:
        return values[self.name]


@stored("LagInput")
@dataclass(frozen=True)
class LagInput(NumberInput):
    """An earlier value of a series, relative to the row's level."""

    level: Level

    @classmethod
    def fit_relative(cls, name: str, relative: Floats, level: Level, scaling: Scaling) -> Self:
        return cls(**vars(NumberInput.fit(name, relative, scaling)), level=level)


@stored("CategoryInput")
@dataclass(frozen=True)
class CategoryInput:
    """One-hot for the commonest levels; with more levels than that, also each level's mean targets."""

    kind: ClassVar[Kind] = "category"
    name: str
    levels: list[str]  # Commonest first. A blank is the level "".
    means: Features  # [levels + 1, k]. The last row is for a level that training never saw.

    @classmethod
    def fit(cls, name: str, column: "pd.Series[Any]", targets: Callable[[], Floats]) -> Self:
        """`targets()` is [rows, k], within 0..1."""
        values = pd.Categorical(column)
        ranked = sorted(zip((-level_counts(values)).tolist(), ["", *values.categories.tolist()], strict=True))
        levels = [level for count, level in ranked if count]
        if len(levels) <= ONE_HOT_LEVELS:
            return cls(name, levels, np.empty((len(levels) + 1, 0), np.float32))
        return cls(name, levels, level_means(_codes(column, levels), targets(), len(levels) + 1))

    @property
    def indicators(self) -> Features:
        """[one-hot levels + 1, features]. The last row serves all other levels."""
        if len(self.levels) == 2:
            return np.array([[0], [1], [0.5]], np.float32)
        shown = min(len(self.levels), ONE_HOT_LEVELS)
        return np.eye(shown + 1, shown, dtype=np.float32)

    @property
    def continuous(self) -> list[bool]:
        return [False] * self.indicators.shape[1] + [True] * self.means.shape[1]

    @property
    def width(self) -> int:
        return len(self.continuous)

    @property
    def named_levels(self) -> Mask:
        """For each code, whether it stands for a level that training saw and that is not the blank."""
        return np.array([*(level != "" for level in self.levels), False])

    def codes(self, values: Values) -> Rows:
        return _codes(values[self.name], self.levels)

    def encode(self, values: Values, out: Features) -> Mask:
        """Fill in `out`, and tell which rows are unfamiliar."""
        codes, indicators = self.codes(values), self.indicators
        out[:, : indicators.shape[1]] = indicators.take(codes, axis=0, mode="clip")
        out[:, indicators.shape[1] :] = self.means[codes]
        return codes == len(self.levels)


def _codes(column: Any, levels: list[str]) -> Rows:
    return level_codes(column, levels, blank=levels.index("") if "" in levels else len(levels))


def level_means(codes: Rows, targets: Floats, count: int) -> Features:
    """Each level's mean targets, drawn towards the overall mean as if by a few more rows."""
    sums = np.stack([np.bincount(codes, target, count) for target in targets.T], axis=1)
    rows = np.bincount(codes, minlength=count)[:, None]
    return ((sums + PRIOR_ROWS * targets.mean(axis=0)) / (rows + PRIOR_ROWS)).astype(np.float32)


@stored("DateInput")
@dataclass(frozen=True)
class DateInput:
    """The trend, as a number of days; then a sine and a cosine for each season that training spans."""

    kind: ClassVar[Kind] = "date"
    name: str
    trend: NumberInput | None
    periods: list[float]  # In days.

    @classmethod
    def fit(cls, name: str, column: "pd.Series[Any]", scaling: Scaling, *, trend: bool) -> Self:
        days = _days(column)
        distinct = np.unique(days[~np.isnan(days)])
        periods = []
        if len(distinct) > 1:
            step, span = np.median(np.diff(distinct)), np.ptp(distinct)
            periods = [
                days
                for days in (365.2425, 365.2425 / 2, 7.0, 1.0, 0.5)
                if 2.5 * step < days <= span + 2 * step
            ]
        return cls(name, NumberInput.fit(name, days, scaling) if trend else None, periods)

    @property
    def continuous(self) -> list[bool]:
        return [True] * 2 * len(self.periods) + (self.trend.continuous if self.trend else [])

    @property
    def width(self) -> int:
        return len(self.continuous)

    def numbers(self, values: Values) -> Floats:
        return _days(values[self.name])

    def encode(self, values: Values, out: Features) -> Mask:
        """Fill in the seasons, and tell which rows are blank. A trend is encoded and judged as a number."""
        days = self.numbers(values)
        angles = 2 * np.pi * days[:, None] / np.array(self.periods)
        waves = np.nan_to_num(np.hstack([np.sin(angles), np.cos(angles)]))
        out[:, : waves.shape[1]] = 0.5 + 0.5 * waves
        return np.isnan(days)


Input = NumberInput | LagInput | CategoryInput | DateInput


def as_numbers(column: Any) -> Floats:
    """A column of numbers as floats, or one of dates as days."""
    return _days(column) if column.dtype.kind == "M" else np.asarray(column, np.float64)


def _days(column: Any) -> Floats:
    return (np.asarray(column, "datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
