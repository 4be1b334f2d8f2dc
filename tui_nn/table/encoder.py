"""The one description of how values become features and outputs, fitted on training rows only."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tui_nn.settings import InputError, Scaling, Settings, nearest
from tui_nn.table.cells import Floats, Mask, Table
from tui_nn.table.dataset import Dataset
from tui_nn.table.features import CategoryInput, DateInput, Features, NumberInput, level_means
from tui_nn.table.limits import check_memory
from tui_nn.table.one_hot import CLASS, read_one_hot
from tui_nn.table.reading import Reading
from tui_nn.table.targets import ClassTarget, NumberTarget

Input = NumberInput | CategoryInput | DateInput
Target = NumberTarget | ClassTarget
MEAN_FEATURES = 8
FOLDS = 10


@dataclass(frozen=True)
class Encoder:
    inputs: tuple[Input, ...]
    targets: tuple[Target, ...]
    readings: tuple[Reading, ...]
    one_hot: list[str]
    folds: NDArray[np.uint8]  # Of the training rows, where level means must be cross-fitted.

    @classmethod
    def fit(cls, dataset: Dataset, settings: Settings, logged: Collection[str] = ()) -> Self:
        rows = dataset.samples["train"]
        scaling = settings.scaling
        if settings.model == "sfam":
            scaling = Scaling(inputs="normalized", ranges=scaling.ranges, clip=True)
        known = dataset.values[list(dataset.targets)].take(rows)
        targets = tuple(
            NumberTarget.fit(name, known, settings, name in logged)
            if kind == "number"
            else ClassTarget.fit(name, known)
            for name, kind in dataset.targets.items()
        )
        summary = _summary(targets, known) if "category" in dataset.inputs.values() else np.empty((0, 0))
        inputs: list[Input] = []
        for name, kind in dataset.inputs.items():
            column = dataset.values[name]
            if kind == "number":
                inputs.append(NumberInput.fit(name, column.to_numpy()[rows], scaling))
            elif kind == "category":
                inputs.append(CategoryInput.fit(name, column.take(rows), summary))
            else:
                inputs.append(DateInput.fit(name, column.take(rows), scaling, trend=True))
        width = sum(part.width for part in (*inputs, *targets))
        check_memory(
            8 * len(dataset.values) * width, f"{len(dataset.values):,} rows of {width:,} encoded values"
        )
        folds = np.empty(0, np.uint8)
        if any(isinstance(part, CategoryInput) and part.means.size for part in inputs):
            folds = (
                dataset.held_back(rows, FOLDS, 1 / FOLDS, settings.seed + 1).argmax(axis=0).astype(np.uint8)
            )
        used = [name for name in (*dataset.inputs, *dataset.targets) if name in dataset.readings]
        return cls(
            tuple(inputs), targets, tuple(dataset.readings[name] for name in used), dataset.one_hot, folds
        )

    @property
    def continuous(self) -> Mask:
        return np.array([flag for part in self.inputs for flag in part.continuous], bool)

    def read(self, table: Table) -> pd.DataFrame:
        """New rows as values, by the stored kinds. Targets are read too, where the table has them."""
        targets = {target.name for target in self.targets}
        columns = {reading.name: table.match(reading.name) for reading in self.readings}
        if absent := [name for name, found in columns.items() if found is None and name not in targets]:
            others = [name for name in table.names if name not in columns.values()]
            raise InputError(
                f"The table lacks the model's input {', '.join(map(repr, absent[:10]))}. "
                f"Add or rename the column. {nearest(absent[0], others).replace('Did you mean', 'Is it')}"
            )
        values: dict[str, Any] = {
            reading.name: reading.read(table, found).values
            for reading in self.readings
            if (found := columns[reading.name])
        }
        if self.one_hot and all(map(table.match, self.one_hot)):
            values[CLASS] = read_one_hot(table, self.one_hot)
        return pd.DataFrame(values, copy=False)

    def encode(self, values: pd.DataFrame) -> Features:
        return _encode(self.inputs, values)

    def encode_training(self, values: pd.DataFrame) -> Features:
        """As `encode`, for the rows it was fitted on, but with no row's own target in its level's means."""
        features, end = self.encode(values), 0
        summary = _summary(self.targets, values) if len(self.folds) else np.empty((0, 0))
        for part in self.inputs:
            end += part.width
            if isinstance(part, CategoryInput) and part.means.size:
                codes = part.codes(values)
                for fold in np.unique(self.folds):
                    held = self.folds == fold
                    means = level_means(codes[~held], summary[~held], len(part.means))
                    features[held, end - summary.shape[1] : end] = means[codes[held]]
        return features

    def encode_targets(self, values: pd.DataFrame) -> Features:
        return _encode(self.targets, values)

    def unfamiliar(self, values: pd.DataFrame) -> NDArray[np.object_]:
        """For each row, the columns whose value lies outside what training saw, joined by "; "."""
        names = np.full(len(values), "", object)
        for part in self.inputs:
            rows = np.flatnonzero(part.unfamiliar(values))
            names[rows] = [f"{before}; {part.name}" if before else part.name for before in names[rows]]
        return names


def _encode(parts: Sequence[Input | Target], values: pd.DataFrame) -> Features:
    edges = np.cumsum([0, *(part.width for part in parts)])
    out = np.empty((len(values), edges[-1]), np.float32)
    for part, start, end in zip(parts, edges, edges[1:], strict=False):
        part.encode(values, out[:, start:end])
    return out


def _summary(targets: Sequence[Target], values: pd.DataFrame) -> Floats:
    """A few columns within 0..1 that stand for the targets: a number's rank, or the commonest classes."""
    columns = []
    for target in targets:
        if isinstance(target, NumberTarget):
            columns.append(values[target.name].rank(pct=True).to_numpy())
        else:
            codes = target.actual(values)
            commonest = np.argsort(-np.bincount(codes), kind="stable")[: max(1, target.width - 1)]
            columns.extend(codes == code for code in commonest[:MEAN_FEATURES])
    return np.stack(columns[:MEAN_FEATURES], axis=1).astype(np.float64)
