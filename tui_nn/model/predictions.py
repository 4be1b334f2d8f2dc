"""A model's predictions for some rows, as arrays and as output columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.engine.voting import Vote
from tui_nn.records import stored
from tui_nn.settings import InputError, nearest
from tui_nn.table import ClassTarget

UNDETERMINED = "undetermined"


@stored("Numbers")
@dataclass(frozen=True)
class NumberPredictions:
    """A number target's predictions, with their intervals."""

    predicted: np.ndarray
    low: np.ndarray  # NaN where the model has no intervals.
    high: np.ndarray

    def columns(self) -> dict[str, Any]:
        """The output columns, without the target's name."""
        return {"predicted": self.predicted, "low": self.low, "high": self.high}


@stored("Classes")
@dataclass(frozen=True)
class ClassPredictions:
    """A class target's probabilities, decisions and votes. Classes are given by their codes."""

    classes: list[str]
    probabilities: np.ndarray  # [rows, classes]
    predicted: np.ndarray
    vote: Vote
    uncorrected: Vote | None = None  # The votes before any associative correction.

    def columns(self) -> dict[str, Any]:
        """The output columns, without the target's name."""
        names = pa.array([*self.classes, UNDETERMINED], pa.large_string())
        return {
            "predicted": names.take(self.predicted),
            **{f"p_{name}": column for name, column in zip(self.classes, self.probabilities.T, strict=True)},
            "mv": names.take(self.vote.mv),
            "mv95": names.take(self.vote.mv95 % len(names)),  # −1 is the last name.
        }


Predictions = dict[str, NumberPredictions | ClassPredictions]
T = TypeVar("T")


def prediction_columns(predictions: Mapping[str, NumberPredictions | ClassPredictions]) -> dict[str, Any]:
    """The output columns of all the targets, such as price_predicted."""
    return {
        f"{target}_{name}": column
        for target, found in predictions.items()
        for name, column in found.columns().items()
    }


def class_costs(classes: list[str], costs: dict[str, float]) -> list[float]:
    """The cost of missing each class, which is 1 unless `costs` states it."""
    return [costs.get(name, 1.0) for name in classes]


def decide(probabilities: np.ndarray, classes: list[str], costs: dict[str, float]) -> np.ndarray:
    """The class whose miss would be expected to cost most."""
    risks = probabilities * class_costs(classes, costs) if costs else probabilities
    return risks.argmax(axis=1)


def taken(found: T, rows: np.ndarray | slice) -> T:
    """The predictions for some of the rows."""
    return _each_array([found], lambda arrays: arrays[0][rows])


def joined(parts: Sequence[T]) -> T:
    """The predictions of consecutive blocks of rows, as one."""
    return parts[0] if len(parts) == 1 else _each_array(parts, np.concatenate)


def _each_array(parts: Sequence[Any], function: Any) -> Any:
    """One structure like the parts, in which each array is `function` of their matching arrays."""
    first = parts[0]
    if isinstance(first, np.ndarray):
        return function(parts)
    if isinstance(first, dict):
        return {key: _each_array([part[key] for part in parts], function) for key in first}
    if is_dataclass(first) and not isinstance(first, type):
        names = [field.name for field in fields(first)]
        changed = {name: _each_array([getattr(part, name) for part in parts], function) for name in names}
        return replace(first, **changed)
    return first


def with_typed_labels(frame: pd.DataFrame, target: ClassTarget) -> pd.DataFrame:
    """The prediction columns, with this target's classes as integers, booleans or floats if they were."""
    if target.label_type == "str":
        return frame
    labels = dict(zip(target.classes, target.labels, strict=True))
    or_undetermined = pd.Series(labels | {UNDETERMINED: UNDETERMINED}, dtype=object)
    mappings: dict[str, Any] = {"predicted": labels, "mv": labels, "mv95": or_undetermined}
    columns = {f"{target.name}_{part}": mapping for part, mapping in mappings.items()}
    return frame.assign(**{name: frame[name].map(mapping) for name, mapping in columns.items()})


def class_code(target: ClassTarget, label: object) -> int:
    """The position of a class that the user names, as text or in the labels' own type."""
    if str(label) in target.classes:
        return target.classes.index(str(label))
    if label in target.labels:
        return target.labels.index(label)
    raise InputError(f"{target.name!r} has no class {label!r}. {nearest(str(label), target.classes)}")
