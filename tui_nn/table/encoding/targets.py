"""How each kind of target becomes outputs, and outputs become its own units again."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Floats, Kind, Rows, Values
from tui_nn.table.columns.levels import in_natural_order, level_codes
from tui_nn.table.encoding.features import Features
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.time.drift import Level

MARGIN = 0.1
"""The share of a bounded output's range that is left free at each end, where the unit saturates."""


@dataclass(frozen=True)
class NumberTarget:
    """The output is the scaled value, or log(value + shift) if `logged`, less any `level` of its series."""

    kind: ClassVar[Kind] = "number"
    width: ClassVar[int] = 1
    name: str
    scale: Scale
    low: float
    high: float
    logged: bool
    shift: float
    level: Level | None

    @classmethod
    def fit(
        cls, name: str, values: pd.DataFrame, settings: Settings, logged: bool, level: Level | None
    ) -> Self:
        actual = values[name].to_numpy(np.float64)
        span = settings.scaling.ranges.get(name) or (float(actual.min()), float(actual.max()))
        least = min(span[0], actual.min())
        if logged and least < 0:
            raise InputError(
                f'{name!r} has negative values, so it has no logarithm. Set data.target_transform to "none".'
            )
        logged = level.logged if level else logged
        unscaled = cls(name, Scale(0, 1), *span, logged, float(logged and least == 0 and not level), level)
        learnt = unscaled.learnt(values)
        low, high = (learnt.min(), learnt.max()) if level else unscaled._transformed(np.array(span))
        method = {"sigmoid": "normalized", "tanh": "adjusted_normalized"}.get(settings.mlp.output)
        margin = (high - low) * MARGIN / (1 - 2 * MARGIN) if method else 0
        return replace(
            unscaled,
            scale=Scale.fit(learnt, method or settings.scaling.target, (low - margin, high + margin)),
        )

    def actual(self, values: pd.DataFrame) -> Floats:
        return values[self.name].to_numpy(np.float64)

    def learnt(self, values: pd.DataFrame) -> Floats:
        return self._transformed(self.actual(values)) - self._base(values)

    def encode(self, values: pd.DataFrame, out: Features) -> None:
        out[:, 0] = self.scale.apply(self.learnt(values))

    def decode(self, outputs: Features, values: Values) -> Floats:
        """Outputs [..., rows] in the target's own units."""
        learnt = outputs.astype(np.float64) * self.scale.spread + self.scale.center + self._base(values)
        return np.exp(np.minimum(learnt, 300)) - self.shift if self.logged else learnt

    def _transformed(self, numbers: Floats) -> Floats:
        return np.log(np.maximum(numbers + self.shift, 1e-300)) if self.logged else numbers

    def _base(self, values: Values) -> Floats | float:
        return self.level.of(values) if self.level else 0.0


@dataclass(frozen=True)
class ClassTarget:
    kind: ClassVar[Kind] = "category"
    name: str
    classes: list[str]

    @classmethod
    def fit(cls, name: str, values: pd.DataFrame) -> Self:
        return cls(name, in_natural_order(values[name].dropna().unique().tolist()))

    @property
    def width(self) -> int:
        return len(self.classes)

    def actual(self, values: pd.DataFrame) -> Rows:
        """Class codes: −1 for a blank, and len(classes) for a class that training never saw."""
        return level_codes(values[self.name], self.classes, blank=-1)

    def encode(self, values: pd.DataFrame, out: Features) -> None:
        out[:] = self.actual(values)[:, None] == np.arange(self.width)


Target = NumberTarget | ClassTarget
