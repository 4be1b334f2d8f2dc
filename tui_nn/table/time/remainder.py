"""What the networks learn of a series: the remainder that the classical methods leave."""

from dataclasses import dataclass, field

import numpy as np

from tui_nn.records import stored
from tui_nn.table.cells import Floats, Values
from tui_nn.table.time.effects import Effect, total_effect

BASE_PARTS = ("smoothing", "autoregression", "size", "spread")
MAX_SPREADS = 50
"""A remainder is cut off here. After a constant stretch, the spread says nothing of the next change."""
KNEE = 0.3
"""A robust remainder is linear up to about this many spreads, and logarithmic beyond."""


def derived_name(column: str, part: str) -> str:
    """The name of a column that is worked out from another's past, such as "sales (theta)"."""
    return f"{column} ({part})"


@stored("Remainder")
@dataclass(frozen=True)
class Remainder:
    """A target less its base forecast, in units of that forecast's expected error, its spread.

    This puts series of any size on one scale. The base forecast is the smoothing forecast, blended with an
    autoregression's, plus the linear effects of what is known ahead.
    """

    target: str
    logged: bool  # The base forecast and the spread are those of the logarithm.
    robust: bool  # The remainder passes through asinh, so that shocks do not dominate the loss.
    resolution: float  # The least change that the training values show.
    effects: list[Effect] = field(default_factory=list)  # Each is a multiple of the row's "size" column.
    autoregression: list[float] = field(default_factory=list)  # Its slopes, the latest lag's first.
    autoregression_weight: float = 0.0

    @property
    def columns(self) -> list[str]:
        """The columns that the base forecast and the spread are read from."""
        derived = [derived_name(self.target, part) for part in BASE_PARTS]
        return [*derived, *dict.fromkeys(effect.name for effect in self.effects)]

    def part(self, part: str, values: Values) -> Floats:
        """One of the columns that are derived from the target's past."""
        return np.asarray(values[derived_name(self.target, part)], np.float64)

    def of(self, values: Values) -> Floats:
        """Each row's base forecast."""
        smoothing = self.part("smoothing", values)
        blend = smoothing + self.autoregression_weight * (self.part("autoregression", values) - smoothing)
        return blend + self.part("size", values) * total_effect(self.effects, values)

    def spread(self, values: Values) -> Floats:
        """The expected error of each row's base forecast."""
        return self.part("spread", values)

    def removed(self, numbers: Floats, values: Values) -> Floats:
        """The remainder of these values of the target."""
        remainder = ((numbers - self.of(values)) / self.spread(values)).clip(-MAX_SPREADS, MAX_SPREADS)
        return np.arcsinh(remainder / KNEE) if self.robust else remainder

    def restored(self, remainder: Floats, values: Values) -> Floats:
        """The values of the target that have this remainder: [..., rows]."""
        if self.robust:
            limit = np.arcsinh(MAX_SPREADS / KNEE)
            remainder = KNEE * np.sinh(remainder.clip(-limit, limit))
        return self.of(values) + remainder * self.spread(values)
