"""How each kind of target becomes outputs, and outputs become its own units again."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Floats, Kind, Rows, Values
from tui_nn.table.columns.levels import in_natural_order, level_codes
from tui_nn.table.encoding.bounds import target_bounds
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.encoding.skip import Skip
from tui_nn.table.kinds.base import Features
from tui_nn.table.time.drift import Level
from tui_nn.table.time.remainder import Remainder

MARGIN = 0.1
"""The fraction of a bounded output's range that is left free at each end, where the unit saturates."""

LABEL_TYPES: dict[str, Callable[[str], Any]] = {
    "str": str,
    "bool": lambda text: text.lower() == "true",
    "int": int,
    "float": float,
}
_SPELLINGS = {
    "bool": re.compile("true|false", re.IGNORECASE),
    "int": re.compile(r"0|-?[1-9][0-9]{0,17}"),
    "float": re.compile(r"-?(0|[1-9][0-9]{0,14})(\.(0|[0-9]*[1-9]))?"),
}


@stored("NumberTarget")
@dataclass(frozen=True)
class NumberTarget:
    """The output is the scaled value, or log(value + shift) if `logged`, less any `level` or `skip`."""

    kind: ClassVar[Kind] = "number"
    width: ClassVar[int] = 1
    name: str
    scale: Scale
    low: float
    high: float
    logged: bool
    shift: float
    level: Level | Remainder | None
    skip: Skip | None = None
    bounds: tuple[float, float] = (-np.inf, np.inf)  # No prediction and no interval passes these.

    @classmethod
    def fit(
        cls,
        name: str,
        values: pd.DataFrame,
        settings: Settings,
        logged: bool,
        level: Level | Remainder | None,
        skip: Skip | None = None,
    ) -> Self:
        """The target's scaling and limits, from the training rows' `values`."""
        actual = values[name].to_numpy(np.float64)
        span = settings.scaling.ranges.get(name) or (float(actual.min()), float(actual.max()))
        lowest = min(span[0], actual.min())
        if logged and lowest < 0:
            raise InputError(
                f'{name!r} has negative values, so it has no logarithm. Set data.target_transform to "none".'
            )
        logged = level.logged if level else logged
        shift = 1.0 if logged and lowest == 0 and not level else 0.0
        unscaled = cls(name, Scale(0, 1), *span, logged, shift, level, skip)
        if settings.decision.limits:
            unscaled = replace(unscaled, bounds=target_bounds(actual))
        learnt = unscaled.learnt(values)
        low, high = (learnt.min(), learnt.max()) if level or skip else unscaled._transformed(np.array(span))
        method = {"sigmoid": "normalized", "tanh": "adjusted_normalized"}.get(settings.mlp.output)
        margin = (high - low) * MARGIN / (1 - 2 * MARGIN) if method else 0
        scale = Scale.fit(learnt, method or settings.scaling.target, (low - margin, high + margin))
        if isinstance(level, Remainder) and not method:
            scale = replace(scale, center=0.0)  # An output of 0 then leaves the smoothing forecast as it is.
        return replace(unscaled, scale=scale)

    @property
    def offset_columns(self) -> list[str]:
        """The inputs that the level or the skip connection reads."""
        if isinstance(self.level, Remainder):
            return self.level.columns
        if self.level:
            return self.level.lags
        return self.skip.columns if self.skip else []

    def actual(self, values: pd.DataFrame) -> Floats:
        """The target in its own units. A blank is NaN."""
        return values[self.name].to_numpy(np.float64)

    def learnt(self, values: pd.DataFrame) -> Floats:
        """What is left for the networks to learn, before it is scaled."""
        numbers = self._transformed(self.actual(values))
        if isinstance(self.level, Remainder):
            return self.level.removed(numbers, values)
        return numbers - self.offset(values)

    def encode(self, values: pd.DataFrame, out: Features) -> None:
        """Fill in the output [rows, 1] that the members are to learn."""
        out[:, 0] = self.scale.apply(self.learnt(values))

    def decode(self, outputs: Features, values: Values) -> Floats:
        """Outputs [..., rows] in the target's own units."""
        learnt = outputs.astype(np.float64) * self.scale.spread + self.scale.center
        if isinstance(self.level, Remainder):
            learnt = self.level.restored(learnt, values)
        else:
            learnt += self.offset(values)
        return np.exp(np.minimum(learnt, 300)) - self.shift if self.logged else learnt

    def _transformed(self, numbers: Floats) -> Floats:
        return np.log(np.maximum(numbers + self.shift, 1e-300)) if self.logged else numbers

    def offset(self, values: Values) -> Floats | float:
        """The part of each row's target that the level or the skip connection gives."""
        offset = self.level or self.skip
        return offset.of(values) if offset else 0.0


@stored("ClassTarget")
@dataclass(frozen=True)
class ClassTarget:
    """An output for each class that the training rows have."""

    kind: ClassVar[Kind] = "category"
    name: str
    classes: list[str]
    label_type: str = "str"  # The type that the classes have in Python: a key of LABEL_TYPES.

    @classmethod
    def fit(cls, name: str, values: pd.DataFrame, typed_as_text: bool = False) -> Self:
        """With `typed_as_text`, the source says that a label such as "1" is a string."""
        classes = in_natural_order(values[name].dropna().unique().tolist())
        possible = ["bool"] if typed_as_text else ["bool", "int", "float"]
        label_type = next((kind for kind in possible if all(map(_SPELLINGS[kind].fullmatch, classes))), "str")
        return cls(name, classes, label_type)

    @property
    def labels(self) -> list[Any]:
        """The classes in their own type."""
        return list(map(LABEL_TYPES[self.label_type], self.classes))

    @property
    def width(self) -> int:
        """The number of outputs: one for each class."""
        return len(self.classes)

    def actual(self, values: pd.DataFrame) -> Rows:
        """Class codes: −1 for a blank, and len(classes) for a class that training never saw."""
        return level_codes(values[self.name], self.classes, blank=-1)

    def encode(self, values: pd.DataFrame, out: Features) -> None:
        """Fill in the one-hot outputs [rows, classes]."""
        out[:] = self.actual(values)[:, None] == np.arange(self.width)


Target = NumberTarget | ClassTarget
