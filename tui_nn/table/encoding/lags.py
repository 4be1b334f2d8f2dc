"""The inputs that a series adds: its own earlier values."""

from dataclasses import dataclass
from typing import Self

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Floats
from tui_nn.table.kinds.number import NumberInput
from tui_nn.table.time.drift import Level


@stored("LagInput")
@dataclass(frozen=True)
class LagInput(NumberInput):
    """An earlier value of a series, relative to the row's level."""

    level: Level

    @classmethod
    def fit_relative(cls, name: str, relative: Floats, level: Level, scaling: Scaling) -> Self:
        """Fit the scaling on the training rows' lags, given `relative` to each row's level."""
        return cls(**vars(NumberInput.fit(name, relative, scaling)), level=level)
