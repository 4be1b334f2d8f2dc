"""What a model says of each row, for one target."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np

from tui_nn.engine.voting import Vote

UNDETERMINED = "undetermined"


@dataclass(frozen=True)
class Numbers:
    predicted: np.ndarray
    low: np.ndarray  # NaN where the model has no intervals
    high: np.ndarray

    def columns(self) -> dict[str, Any]:
        return {"predicted": self.predicted, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Classes:
    classes: list[str]
    probabilities: np.ndarray  # [rows, classes]
    predicted: np.ndarray
    vote: Vote
    uncorrected: Vote | None = None  # where the associative correction has moved the votes

    def columns(self) -> dict[str, Any]:
        names = np.array([*self.classes, UNDETERMINED], object)
        return {
            "predicted": names[self.predicted],
            **{f"p_{name}": column for name, column in zip(self.classes, self.probabilities.T, strict=True)},
            "mv": names[self.vote.mv],
            "mv95": names[self.vote.mv95],
        }


Estimates = dict[str, Numbers | Classes]
T = TypeVar("T")


def class_costs(classes: list[str], costs: dict[str, float]) -> list[float]:
    """A class with no stated cost has cost 1."""
    return [costs.get(name, 1.0) for name in classes]


def decide(probabilities: np.ndarray, classes: list[str], costs: dict[str, float]) -> np.ndarray:
    """The class whose miss would be expected to cost most."""
    return (probabilities * class_costs(classes, costs)).argmax(axis=1)


def taken(estimate: T, rows: np.ndarray | slice) -> T:
    """The same estimates, for some of the rows."""
    return _each_array([estimate], lambda arrays: arrays[0][rows])


def joined(parts: Sequence[T]) -> T:
    return parts[0] if len(parts) == 1 else _each_array(parts, np.concatenate)


def _each_array(parts: Sequence[Any], function: Any) -> Any:
    first = parts[0]
    if isinstance(first, np.ndarray):
        return function(parts)
    if isinstance(first, dict):
        return {key: _each_array([part[key] for part in parts], function) for key in first}
    if is_dataclass(first) and not isinstance(first, type):
        names = [field.name for field in fields(first)]
        return replace(
            first, **{n: _each_array([getattr(part, n) for part in parts], function) for n in names}
        )
    return first
