"""The one description of how values become features and outputs, fitted on training rows only."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.records import stored
from tui_nn.settings import Settings
from tui_nn.table.cells import Cells, Mask, Table, Values
from tui_nn.table.columns.clock import write_durations
from tui_nn.table.columns.one_hot import CLASS, read_one_hot
from tui_nn.table.columns.reading import Reading, read_columns, unparsed_mask_name
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoding.fitting import fit_parts, supervision
from tui_nn.table.encoding.stacked import StackedNumbers
from tui_nn.table.encoding.targets import NumberTarget, Target
from tui_nn.table.expressions.derivation import Derivation
from tui_nn.table.guards.duplicates import Hashes, row_hashes
from tui_nn.table.kinds.base import Features, Folds, Input
from tui_nn.table.limits import check_memory
from tui_nn.table.preparing.roles import with_table_names
from tui_nn.table.time.drift import Level
from tui_nn.table.time.series import Series
from tui_nn.table.time.series_set import SeriesSet

FOLDS = 10
NUMBER_COLUMNS = ("predicted", "low", "high")
MIN_WHOLE_SECONDS_RANGE = 300
"""Durations that span fewer seconds than this, such as lap times, are written with a fraction."""


@stored("Encoder")
@dataclass(frozen=True)
class Encoder:
    """Reads new rows as the training table was read, and turns values into features and outputs."""

    inputs: tuple[Input, ...]
    targets: tuple[Target, ...]
    readings: tuple[Reading, ...]
    one_hot: list[str]
    series: Series | SeriesSet | None
    folds: Folds  # Each training row's fold, if some input must be cross-fitted; otherwise empty.
    derivation: Derivation = field(default_factory=Derivation)

    @classmethod
    def fit(cls, dataset: Dataset, settings: Settings, logged: Collection[str] = ()) -> Self:
        """Fit on the training rows. `logged` names the number targets that are learnt as logarithms."""
        # Arrow holds on to the memory of cells that were let go, and training needs it.
        pa.default_memory_pool().release_unused()
        draw_folds = cache(lambda: _folds(dataset, settings.seed))
        inputs, targets = fit_parts(dataset, with_table_names(dataset.table, settings), logged, draw_folds)
        series = dataset.series
        width = sum(part.width for part in (*inputs, *targets))
        count = len(dataset.values)
        check_memory(dataset.table.size + 12 * count * width, f"{count:,} rows of {width:,} encoded values")
        folds = draw_folds() if any(part.supervised for part in inputs) else np.empty(0, np.uint8)
        used = {
            *dataset.inputs,
            *dataset.targets,
            *([series.name, *series.keys, *series.outcome_columns()] if series else []),
        }
        readings = tuple(dataset.readings[name] for name in sorted(used) if name in dataset.readings)
        return cls(inputs, targets, readings, dataset.one_hot, series, folds, dataset.derivation.only(used))

    @property
    def continuous(self) -> Mask:
        """For each feature, whether it varies smoothly."""
        return np.array([flag for part in self.inputs for flag in part.continuous], bool)

    @cached_property
    def edges(self) -> list[int]:
        """Where each input's features start, and where the last one's end."""
        return _edges(self.inputs)

    @cached_property
    def target_edges(self) -> list[int]:
        """As `edges`, for the targets' outputs."""
        return _edges(self.targets)

    def read(self, table: Table, as_stored: bool = False) -> dict[str, Any]:
        """New rows as values, by the stored kinds. Targets are read too, where the table has them.

        With `as_stored`, numbers may keep the table's own type, so the values serve only for encoding.
        """
        targets = [target.name for target in self.targets]
        table = self.derivation.apply(table, optional=targets)
        values = read_columns(table, self.readings, targets, as_stored and not self.series)
        if self.one_hot and all(map(table.match, self.one_hot)):
            values[CLASS] = read_one_hot(table, self.one_hot)
        return values | self.series.continued(values, self.readings, table) if self.series else values

    def as_written(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Prediction columns as a file gets them: a target that is a duration or a time as h:mm:ss."""
        kinds = {reading.name: reading.kind for reading in self.readings}
        written = {}
        for target in self.targets:
            if isinstance(target, NumberTarget) and kinds.get(target.name) in ("duration", "time"):
                decimals = 3 if target.high - target.low < MIN_WHOLE_SECONDS_RANGE else 0
                for name in predictions.columns.intersection(
                    [f"{target.name}_{end}" for end in NUMBER_COLUMNS]
                ):
                    written[name] = write_durations(predictions[name].to_numpy(), decimals)
        return predictions.assign(**written)

    def encode(self, values: Values) -> Features:
        """The features [rows, features]."""
        return self.transform(values)[0]

    def transform(self, values: Values) -> tuple[Features, Mask]:
        """The features, and which values lie outside what training saw: [inputs, rows]."""
        values = self._with_relative_lags(values)
        count = len(values[self.inputs[0].name])
        out = np.empty((count, self.edges[-1]), np.float32, order="F")  # It is filled column by column.
        unfamiliar = np.empty((len(self.inputs), count), bool)
        for index, (part, (start, end)) in enumerate(zip(self.inputs, pairwise(self.edges), strict=True)):
            unfamiliar[index] = part.encode(values, out[:, start:end])
        self._numbers.encode(values, out.T, unfamiliar)
        for index, part in enumerate(self.inputs):
            if unparsed_mask_name(part.name) in values:
                unfamiliar[index] |= np.asarray(values[unparsed_mask_name(part.name)], bool)
        return out, unfamiliar

    def unsquashed(self, features: Features, values: Values) -> Features:
        """A copy of these rows' features in which numbers are neither squashed nor clipped."""
        out = features.copy(order="F")
        unfamiliar = np.empty((len(self.inputs), len(out)), bool)
        self._linear_numbers.encode(self._with_relative_lags(values), out.T, unfamiliar)
        return out

    def outcomes(self, values: pd.DataFrame) -> pd.DataFrame:
        """The columns that the targets are encoded from."""
        numbers = [target for target in self.targets if isinstance(target, NumberTarget)]
        offsets = {name for target in numbers for name in target.offset_columns}
        return values[[*(target.name for target in self.targets), *sorted(offsets)]]

    def named(self, marked: Mask) -> Cells:
        """For each row, the names of its inputs that are marked in [inputs, rows], joined by "; "."""
        rows, inputs = np.nonzero(marked.T)
        names = pa.array([part.name for part in self.inputs], pa.large_string())
        starts = rows.searchsorted(np.arange(marked.shape[1] + 1))
        by_row = pa.LargeListArray.from_arrays(starts, names.take(inputs))
        return pc.binary_join(by_row, pa.scalar("; ", pa.large_string()))

    def encode_training(self, values: pd.DataFrame) -> Features:
        """As `encode`, for the rows it was fitted on, but no row's features depend on its own target."""
        features = self.encode(values)
        kinds = {part.name: part.kind for part in self.inputs}
        known = supervision(self.targets, kinds, values, np.arange(len(values)), lambda: self.folds)
        for part, (start, end) in zip(self.inputs, pairwise(self.edges), strict=True):
            if part.supervised:
                part.cross_fit(values, features[:, start:end], known)
        return features

    def encode_targets(self, values: pd.DataFrame) -> Features:
        """What the networks should put out: [rows, outputs]."""
        out = np.empty((len(values), self.target_edges[-1]), np.float32, order="F")
        for target, (start, end) in zip(self.targets, pairwise(self.target_edges), strict=True):
            target.encode(values, out[:, start:end])
        return out

    def fingerprint(self, values: pd.DataFrame) -> Hashes:
        """A sorted hash of each labelled row, by which `seen` recognises it again."""
        return np.sort(self._hashes(values))

    def seen(self, fingerprint: Hashes, values: pd.DataFrame) -> Mask:
        """Which of these labelled rows are among those that the fingerprint was made of."""
        return pd.Series(self._hashes(values)).isin(fingerprint).to_numpy()

    @cached_property
    def _numbers(self) -> StackedNumbers:
        return StackedNumbers(self.inputs, self.edges[1:])

    @cached_property
    def _linear_numbers(self) -> StackedNumbers:
        return StackedNumbers(self.inputs, self.edges[1:], linear=True)

    def _with_relative_lags(self, values: Values) -> Values:
        for target in self.targets:
            if isinstance(target, NumberTarget) and isinstance(target.level, Level):
                values = {**values, **target.level.relative(values)}
        return values

    def _hashes(self, values: pd.DataFrame) -> Hashes:
        if isinstance(self.series, SeriesSet):  # A row's inputs vary with the origin that it is given.
            return row_hashes(values, [*self.series.keys, self.series.name, *self.series.targets])
        return row_hashes(values, [part.name for part in (*self.inputs, *self.targets)])


def _folds(dataset: Dataset, seed: int) -> Folds:
    held = dataset.held_back(dataset.samples["train"], FOLDS, 1 / FOLDS, seed + 1)
    return held.argmax(axis=0).astype(np.uint8)


def _edges(parts: Sequence[Input | Target]) -> list[int]:
    return [0, *accumulate(part.width for part in parts)]
