"""Numbers: a scaled value, and a flag for blanks."""

from dataclasses import dataclass, replace
from math import floor, log10
from typing import Any, ClassVar, Self

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Values
from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import read_numbers, without_unit
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.kinds.base import Features, Input, Supervision

FAMILIAR_MARGIN = 0.1
"""A number is unfamiliar once it lies this fraction of the training range beyond either end of it."""


@stored("NumberInput")
@dataclass(frozen=True)
class NumberInput(Input):
    """The scaled value, with `fill` for a blank; then, if `flag`, 1 for a blank."""

    kind: ClassVar[Kind] = "number"
    noun: ClassVar[str] = "a number"
    help: ClassVar[str] = "An amount, a measurement or a count."
    setting: ClassVar[str] = "numbers"
    target_kind: ClassVar[Kind | None] = "number"

    scale: Scale
    fill: float
    flag: bool
    low: float
    high: float

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        return "numbers" if column.holds_numbers else ""

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        return replace(column.notation, unit=column.unit), f"numbers in {column.unit}" if column.unit else ""

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        unit = notation.unit if notation.version > 1 else None
        return read_numbers(without_unit(cells, notation.unit), notation.decimal, notation.name, unit)

    @classmethod
    def write(cls, values: Any) -> list[str]:
        return [f"{value:.0f}" if 1e5 <= abs(value) < 1e12 else f"{value:.6g}" for value in values]

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision | None = None) -> Self:
        known = np.sort(values[~np.isnan(values)])
        has_blanks = len(known) < len(values)
        if not len(known):
            known = np.zeros(1)
        scale = Scale.fit(known, scaling.inputs, scaling.ranges.get(name), scaling.clip)
        median = float(known[len(known) // 2])
        return cls(name, scale, median, has_blanks, float(known[0]), float(known[-1]))

    @property
    def feature_names(self) -> list[str]:
        return [self.name, f"{self.name} (blank)"] if self.flag else [self.name]

    @property
    def continuous(self) -> list[bool]:
        return [True, False] if self.flag else [True]

    def encode(self, values: Values, out: Features) -> Mask | bool:
        return False  # The encoder scales all numbers together.

    @property
    def number(self) -> Self:
        return self

    @property
    def familiar(self) -> tuple[float, float]:
        """The least and the greatest value that is not reported as unfamiliar."""
        margin = FAMILIAR_MARGIN * (self.high - self.low)
        return self.low - margin, self.high + margin

    def describe(self) -> str:
        low, high, median = (f"{value:,.7g}" for value in (self.low, self.high, self.fill))
        return f"{low} to {high}, median {median}" + (", with blanks" if self.flag else "")

    def condition(self, low: Floats, high: Floats) -> str:
        return self.range_condition(
            low, high, *(self._rounded(self.scale.undo(z)) for z in (low[0], high[0]))
        )

    def range_condition(self, low: Floats, high: Floats, start: str, end: str) -> str:
        """As `condition`, given the two ends of the range as text."""
        if self.flag and low[1] > 0.5:
            return f"{self.name} is blank"
        blank = " or blank" if self.flag and high[1] > 0.5 else ""
        if low[0] <= 0 and high[0] >= 1:
            return f"{self.name} is not blank" if self.flag and not blank else ""
        return f"{self.name} is {start}{blank}" if start == end else f"{self.name} {start} to {end}{blank}"

    def _rounded(self, value: float) -> str:
        decimals = 3 - floor(log10(self.scale.spread))
        return np.format_float_positional(
            round(value, decimals) + 0.0, trim="-"
        )  # Adding 0.0 turns -0 into 0.
