"""How a number is scaled: by its mean, its quartiles or its range."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.records import stored
from tui_nn.table.cells import Floats

FARTHEST = 1e15
"""Scaled values stop here, so that float32 networks stay finite on any input."""


@stored("Scale", lower="least", upper="most")
@dataclass(frozen=True)
class Scale:
    """z = (value − center) / spread, clipped to lower..upper; then, if `smooth`, z / sqrt(1 + (z/3)²)."""

    center: float
    spread: float
    lower: float = -FARTHEST
    upper: float = FARTHEST
    smooth: bool = False

    @classmethod
    def fit(cls, values: Floats, method: str, span: tuple[float, float] | None, clip: bool = False) -> Self:
        """The scale of a method of scaling.inputs. `span` replaces the values' least and greatest."""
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
        center = float(center)
        spread = float(spread) if low < high and spread else 1.0
        smooth = method == "robust"
        if not clip:
            return cls(center, spread, smooth=smooth)
        return cls(center, spread, float(low - center) / spread, float(high - center) / spread, smooth)

    def apply(self, z: Floats) -> Floats:
        """The scaled values. The array that is passed in is overwritten."""
        z -= self.center
        z /= self.spread
        z.clip(self.lower, self.upper, out=z)
        return z / np.sqrt(1 + (z / 3) ** 2) if self.smooth else z

    def undo(self, z: float) -> float:
        """The value that a scale which is not `smooth` turns into `z`."""
        return self.center + self.spread * float(z)
