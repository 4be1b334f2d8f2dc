"""A linear skip connection: the part of a number target that is linear in some unsquashed inputs.

The networks learn only the rest. Their inputs are squashed, so alone they can follow neither a long tail nor
a trend past the training range.
"""

from dataclasses import dataclass

import numpy as np

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Values
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.numbers import HUGE
from tui_nn.table.kinds.category import CategoryInput


@stored("NumberTerm")
@dataclass(frozen=True)
class NumberTerm:
    """A number, or a date in days, with `fill` for a blank and clipped to low..high; or its logarithm."""

    name: str
    fill: float
    low: float
    high: float
    logged: bool = False
    max_distance: float = HUGE  # A value further than this from `fill` counts as a blank.

    def feature(self, values: Values) -> Floats:
        """The term's value for each row."""
        numbers = as_numbers(values[self.name])
        numbers = np.where(np.abs(numbers - self.fill) < self.max_distance, numbers, self.fill).clip(
            self.low, self.high
        )
        return np.log(numbers) if self.logged else numbers


@stored("LevelEffects")
@dataclass(frozen=True)
class LevelEffects:
    """What each level of a category adds to the target."""

    input: CategoryInput
    effects: Floats  # For each level, and last for an unseen one.

    @property
    def fitted_levels(self) -> np.ndarray:
        """The codes of the levels that have an effect."""
        return np.flatnonzero(self.effects[:-1])


@stored("Skip")
@dataclass(frozen=True)
class Skip:
    """An intercept, a slope for each number term, and the effects of some categories' levels."""

    intercept: float
    terms: list[NumberTerm]
    slopes: list[float]
    categories: list[LevelEffects]

    @property
    def columns(self) -> list[str]:
        """The inputs that it reads."""
        return [*(term.name for term in self.terms), *(each.input.name for each in self.categories)]

    @property
    def size(self) -> int:
        """How many slopes and effects were fitted."""
        return len(self.terms) + sum(len(each.fitted_levels) for each in self.categories)

    def features(self, values: Values) -> Floats:
        """The design matrix [rows, size]."""
        levels = [each.input.codes(values)[:, None] == each.fitted_levels for each in self.categories]
        return np.column_stack([*(term.feature(values) for term in self.terms), *levels]).astype(float)

    def of(self, values: Values) -> Floats:
        """The linear part of each row's target."""
        total = np.full(len(values[self.columns[0]]), self.intercept)
        for term, slope in zip(self.terms, self.slopes, strict=True):
            total += slope * term.feature(values)
        for category in self.categories:
            total += category.effects[category.input.codes(values)]
        return total
