"""How much an interval widens for a row that lies outside what training saw.

There the model's error grows with the distance, and with how much that input matters.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.table import CategoryInput, Encoder, LagInput, NumberTarget, Values
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.numbers import is_finite

MAX_INPUTS = 12  # Each costs time in every prediction, and the others matter less.
BINS = 8
# A straight effect spans 3.5 of its standard deviations. A curved one may be three times as steep at its end.
RANGE_DEVIATIONS = 10
UNSEEN_DEVIATIONS = 2  # How far the effect of an unseen level may lie from the mean effect.
SKIP_UNCERTAINTY = 0.15  # The skip connection extends an effect, so only this part of it is uncertain.


@stored("Overshoot")
@dataclass(frozen=True)
class Overshoot:
    """A number or a date adds `rate` for each unit that it lies outside low..high."""

    name: str
    low: float
    high: float
    rate: float

    def of(self, values: Values) -> np.ndarray:
        """What each row adds to its interval."""
        numbers = as_numbers(values[self.name])
        distance = np.abs(numbers - numbers.clip(self.low, self.high))
        return self.rate * np.where(is_finite(numbers), distance, 0)


@stored("UnseenLevel")
@dataclass(frozen=True)
class UnseenLevel:
    """A level that training never saw adds `margin`."""

    input: CategoryInput
    margin: float

    def of(self, values: Values) -> np.ndarray:
        """What each row adds to its interval."""
        return self.margin * (self.input.codes(values) == len(self.input.levels))


@stored("Extrapolation")
@dataclass(frozen=True)
class Extrapolation:
    """The margins of the inputs that matter most."""

    margins: list[Overshoot | UnseenLevel]

    @classmethod
    def fit(cls, encoder: Encoder, target: NumberTarget, values: pd.DataFrame, predicted: np.ndarray) -> Self:
        """Measure each input's effect on the out-of-fold predictions of some training rows."""
        straight = [term.name for term in target.skip.terms] if target.skip else []
        found: list[tuple[float, Overshoot | UnseenLevel]] = []
        for part in encoder.inputs:
            if category := part.category:
                effect = _effect(category.codes(values), predicted)
                found.append((effect, UnseenLevel(category, UNSEEN_DEVIATIONS * effect)))
            number = part.number
            if number and number.high > number.low and not isinstance(number, LagInput):
                numbers = as_numbers(values[part.name])
                edges = np.sort(numbers)[np.arange(1, BINS) * len(numbers) // BINS]
                effect = _effect(edges.searchsorted(numbers, "right"), predicted)
                uncertain = SKIP_UNCERTAINTY if part.name in straight else 1
                rate = uncertain * RANGE_DEVIATIONS * effect / (number.high - number.low)
                found.append((effect, Overshoot(part.name, number.low, number.high, rate)))
        found.sort(key=lambda pair: -pair[0])
        return cls([margin for effect, margin in found[:MAX_INPUTS] if effect > 0])

    def of(self, values: Values) -> np.ndarray | float:
        """What each row adds to its interval on either side."""
        return sum((margin.of(values) for margin in self.margins), 0.0)


def _effect(groups: np.ndarray, predicted: np.ndarray) -> float:
    """The standard deviation of the groups' mean predictions, less what chance would give."""
    _, groups, counts = np.unique(groups, return_inverse=True, return_counts=True)
    residuals = predicted - (np.bincount(groups, predicted) / counts)[groups]
    within = np.square(residuals).sum() / max(len(predicted) - len(counts), 1)
    return float(np.sqrt(max(predicted.var() - within, 0)))
