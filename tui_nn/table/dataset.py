"""A table made ready for training: its values, the columns' roles and the rows' samples."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Kind, Mask, Rows, Table
from tui_nn.table.columns.reading import Reading
from tui_nn.table.expressions.derivation import Derivation
from tui_nn.table.splitting.splitter import Splitter
from tui_nn.table.time.series import Series
from tui_nn.table.time.series_set import SeriesSet


@dataclass(frozen=True)
class Dataset:
    """What `prepare` makes of a table. Rows are positions in the table, from 0."""

    table: Table
    values: pd.DataFrame  # The parsed inputs and targets, for every row.
    inputs: dict[str, Kind]
    targets: dict[str, Kind]
    ignored: dict[str, str]  # The other columns, each with the reason.
    warnings: list[str]
    notes: list[str]
    samples: dict[str, Rows]  # train, validation, test, unlabelled and overlap.
    excluded: dict[str, int]  # How many rows are left out, by cause.
    weights: Floats | None
    label: str | None  # The column that names the rows.
    order: Rows  # All rows, by time if there is one.
    timeline: Rows  # `order` without the rows that are listed for exclusion or have no time.
    time: "pd.Series[Any] | None"
    readings: dict[str, Reading]
    reasons: dict[str, str]  # Why each column has its kind.
    one_hot: list[str]  # The 0/1 columns that together make one class target, under data.one_hot.
    series: Series | SeriesSet | None
    splitter: Splitter
    # By target, the test rows that were left out for a wild value or an undeclared missing code.
    removed_test_rows: dict[str, int] = field(default_factory=dict)
    derivation: Derivation = field(default_factory=Derivation)

    def held_back(self, rows: Rows, members: int, fraction: float, seed: int) -> Mask:
        """Which of `rows` each member holds back: [members, rows]. Members take the folds in turn."""
        return self.splitter.held_back(rows, members, fraction, seed)

    def outcomes(self, rows: Rows) -> pd.DataFrame:
        """The rows' targets, with what they are encoded from: in a series, the lags too."""
        past = self.series.outcome_columns() if self.series else []
        return self.values[[*self.targets, *past]].take(rows)

    def without_cells(self) -> Self:
        """The dataset without its table's cells, which training does not need."""
        return replace(self, table=self.table.take(np.empty(0, np.intp)))

    def with_samples(self, train: Rows, validation: Rows, test: Rows) -> Self:
        """The dataset with another split."""
        samples = {"train": train, "validation": validation, "test": test, "overlap": np.empty(0, np.intp)}
        return replace(self, samples=self.samples | samples)

    def with_inputs(self, names: Iterable[str]) -> Self:
        """The dataset with only these inputs. The others count as pruned."""
        inputs = {name: self.inputs[name] for name in sorted(names)}
        pruned = {name: "pruned" for name in self.inputs if name not in inputs}
        return replace(self, inputs=inputs, ignored=self.ignored | pruned)
