"""The one description of how values become features and outputs, fitted on training rows only."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from tui_nn.settings import Settings
from tui_nn.table.cells import Mask, Rows, Table
from tui_nn.table.columns.one_hot import CLASS, read_one_hot
from tui_nn.table.columns.reading import Reading, doubt, read_columns
from tui_nn.table.dataset import Dataset
from tui_nn.table.encoding.features import CategoryInput, Features, Input, level_means
from tui_nn.table.encoding.fitting import fit_parts, summarise
from tui_nn.table.encoding.targets import Target
from tui_nn.table.guards.duplicates import Hashes, row_hashes
from tui_nn.table.limits import check_memory
from tui_nn.table.roles import with_table_names
from tui_nn.table.threads import by_column
from tui_nn.table.time.series import Series

FOLDS = 10


@dataclass(frozen=True)
class Encoder:
    inputs: tuple[Input, ...]
    targets: tuple[Target, ...]
    readings: tuple[Reading, ...]
    one_hot: list[str]
    series: Series | None
    folds: NDArray[np.uint8]  # Of the training rows, where level means must be cross-fitted.

    @classmethod
    def fit(cls, dataset: Dataset, settings: Settings, logged: Collection[str] = ()) -> Self:
        """`logged` names the number targets that are learnt as logarithms."""
        # Arrow holds on to the memory of cells that were let go, and training needs it.
        pa.default_memory_pool().release_unused()
        inputs, targets = fit_parts(dataset, with_table_names(dataset.table, settings), logged)
        rows, series = dataset.samples["train"], dataset.series
        width = sum(part.width for part in (*inputs, *targets))
        count = len(dataset.values)
        check_memory(dataset.table.size + 12 * count * width, f"{count:,} rows of {width:,} encoded values")
        folds = np.empty(0, np.uint8)
        if any(isinstance(part, CategoryInput) and part.means.size for part in inputs):
            folds = (
                dataset.held_back(rows, FOLDS, 1 / FOLDS, settings.seed + 1).argmax(axis=0).astype(np.uint8)
            )
        used = {*dataset.inputs, *dataset.targets, series.name if series else ""}
        readings = tuple(dataset.readings[name] for name in sorted(used) if name in dataset.readings)
        return cls(inputs, targets, readings, dataset.one_hot, series, folds)

    @property
    def continuous(self) -> Mask:
        return np.array([flag for part in self.inputs for flag in part.continuous], bool)

    def read(self, table: Table) -> pd.DataFrame:
        """New rows as values, by the stored kinds. Targets are read too, where the table has them."""
        targets = [target.name for target in self.targets]
        columns = read_columns(table, self.readings, targets)
        values = {name: parsed.values for name, parsed in columns.items()}
        if self.one_hot and all(map(table.match, self.one_hot)):
            values[CLASS] = read_one_hot(table, self.one_hot)
        if self.series:
            values = self.series.continued(values, self.readings, table)
        values |= {doubt(name): parsed.unread for name, parsed in columns.items() if parsed.unread.any()}
        return pd.DataFrame(values, copy=False)

    def encode(self, values: pd.DataFrame) -> Features:
        return _encode(self.inputs, values)

    def encode_training(self, values: pd.DataFrame) -> Features:
        """As `encode`, for the rows it was fitted on, but with no row's own target in its level's means."""
        features, end = self.encode(values), 0
        summary = summarise(self.targets, values) if len(self.folds) else np.empty((0, 0))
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

    def unfamiliar(self, values: pd.DataFrame) -> ExtensionArray:
        """For each row, the columns whose value lies outside what training saw, joined by "; "."""

        def rows_of(part: Input) -> Rows:
            rows, doubted = part.unfamiliar(values), doubt(part.name)
            return np.flatnonzero(rows | values[doubted].to_numpy(bool) if doubted in values else rows)

        found = list(by_column(rows_of, self.inputs, len(values)))
        rows: Rows = np.concatenate(found)
        inputs = np.repeat(np.arange(len(found)), list(map(len, found)))
        names = pa.array([part.name for part in self.inputs]).take(inputs[rows.argsort(kind="stable")])
        starts = np.bincount(rows + 1, minlength=len(values) + 1).cumsum()
        return pd.array(pc.binary_join(pa.LargeListArray.from_arrays(starts, names), "; "), "str")

    def fingerprint(self, values: pd.DataFrame) -> Hashes:
        """Enough to recognise these labelled rows again with `seen`."""
        return np.sort(self._hashes(values))

    def seen(self, fingerprint: Hashes, values: pd.DataFrame) -> Mask:
        return pd.Series(self._hashes(values)).isin(fingerprint).to_numpy()

    def _hashes(self, values: pd.DataFrame) -> Hashes:
        return row_hashes(values, [part.name for part in (*self.inputs, *self.targets)])


def _encode(parts: Sequence[Input | Target], values: pd.DataFrame) -> Features:
    edges = np.cumsum([0, *(part.width for part in parts)])
    out = np.empty((len(values), edges[-1]), np.float32, order="F")  # It is filled column by column.
    for part, start, end in zip(parts, edges, edges[1:], strict=False):
        part.encode(values, out[:, start:end])
    return out
