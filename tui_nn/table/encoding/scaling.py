"""The rescalings of a number."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.records import stored
from tui_nn.table.cells import Floats

FARTHEST = 1e15
"""Scaled values stop here, so that float32 networks stay finite on any input."""


@stored("Scale")
@dataclass(frozen=True)
class Scale:
    """z = (value − center) / spread, clipped to least..most; then, if `smooth`, z / sqrt(1 + (z/3)²)."""

    center: float
    spread: float
    least: float = -FARTHEST
    most: float = FARTHEST
    smooth: bool = False

    @classmethod
    def fit(cls, values: Floats, method: str, span: tuple[float, float] | None, clip: bool = False) -> Self:
        """`span` replaces the values' least and greatest."""
        low, high = span or (values.min(), values.max())
        values = values.clip(low, high) if clip else values
        center: float
        spread: float
        match method:
            case "standardized":
                center, spread = values.mean(), values.std(ddof=len(values) > 1)
            case "robust":
                first, center, third = np.quantile(values, [0.25, 0.5, 0.75])
                spread = third - first or (high - low) / 2
            case "normalized":
                center, spread = low, high - low
            case "adjusted_normalized":
                center, spread = (low + high) / 2, (high - low) / 2
            case _:
                center, spread = 0, 1
        center, spread = float(center), float(spread if low < high else 1) or 1.0
        ends = (
            (float(low - center) / spread, float(high - center) / spread) if clip else (-FARTHEST, FARTHEST)
        )
        return cls(center, spread, *ends, smooth=method == "robust")

    @property
    def unclipped(self) -> float:
        """A size under which no value is clipped."""
        return max(0, min(-self.least, self.most) * self.spread / 2 - abs(self.center))

    def apply(self, z: Floats, clip: bool = True) -> Floats:
        """It overwrites the values that it is given."""
        z -= self.center
        z /= self.spread
        if clip:
            z.clip(self.least, self.most, out=z)
        return z / np.sqrt(1 + (z / 3) ** 2) if self.smooth else z
