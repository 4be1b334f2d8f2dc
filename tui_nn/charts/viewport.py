"""The part of the data that is in view, and the map from values to cells."""

from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

MARGIN = 0.02  # The fraction of the data's range that is left free at each end.
MIN_RELATIVE_LENGTH = 1e-9  # In a span much shorter than this, float64 could not tell cells apart.


def _finite(values: Array) -> Array:
    kept = np.isfinite(values)
    return values if kept.all() else values[kept]


@dataclass(frozen=True)
class Span:
    """A range of values along one axis."""

    low: float
    high: float

    @classmethod
    def around(cls, *arrays: Array) -> Self:
        """A span with every finite value strictly inside."""
        finite = [kept for values in arrays if len(kept := _finite(values))]
        low = float(min((values.min() for values in finite), default=0))
        high = float(max((values.max() for values in finite), default=1))
        if high > low:
            margin = max((high - low) * MARGIN, abs(high) * MIN_RELATIVE_LENGTH)
        else:  # A single value has no range to take a fraction of.
            margin = abs(high) / 2 or 1
        return cls(low - margin, high + margin)

    @property
    def length(self) -> float:
        """The distance from `low` to `high`."""
        return self.high - self.low

    def at(self, fraction: Any) -> Any:
        """The value at a fraction of the way along, or the values at an array of fractions."""
        return self.low + fraction * self.length

    def cells(self, values: Array, count: int) -> Array:
        """Each value's cell among `count`, as a float: outside 0..count when out of view, NaN for NaN."""
        cells = values - self.low
        cells *= count / self.length
        return np.floor(cells, out=cells)

    def zoomed(self, factor: float, centre: float, limit: "Span") -> "Span":
        """A span `factor` times as long, centred at the fraction `centre` of this one, within `limit`."""
        length = max(
            self.length * factor, max(abs(self.low), abs(self.high), limit.length) * MIN_RELATIVE_LENGTH
        )
        return limit._window(self.at(centre) - length / 2, length)

    def panned(self, fraction: float, limit: "Span") -> "Span":
        """This span moved by a fraction of its length, within `limit`."""
        return limit._window(self.at(fraction), self.length)

    def ticks(self, max_count: float) -> list[float]:
        """About `max_count` round values at most, spaced by 1, 2 or 5 times a power of ten."""
        minimum = self.length / max(max_count, 2)
        power = floor(log10(minimum))
        step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= minimum)
        steps = range(ceil(self.low / step), floor(self.high / step) + 1)
        return [round(index * step, -power) for index in steps]

    def _window(self, low: float, length: float) -> "Span":
        """The span of that start and length, shifted or cut so that it lies inside this one."""
        if length >= self.length * (1 - MIN_RELATIVE_LENGTH):
            return self
        low = min(max(low, self.low), self.high - length)
        return Span(low, low + length)


@dataclass(frozen=True)
class Viewport:
    """The rectangle of values that is in view."""

    x: Span
    y: Span
