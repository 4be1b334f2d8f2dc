"""The case summary: which rows are used, which are left out and why, and whether enough remain."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow.compute as pc

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Floats, Mask, Rows, Table
from tui_nn.table.columns.numbers import read_numbers
from tui_nn.table.dataset import Dataset
from tui_nn.table.splitting.split import MIN_ROWS_TO_SPLIT, split_method
from tui_nn.table.time.series_set import SeriesSet

USED = ("train", "validation", "test")
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


class Cases:
    """Tracks which sample each row of a table is in, and counts the excluded rows by cause."""

    def __init__(self, count: int) -> None:
        self.kept = np.ones(count, bool)
        self.samples: dict[str, Rows] = {}
        self.excluded: dict[str, int] = {}

    def assign(self, samples: Mapping[str, Rows], labelled: Mask) -> None:
        """Put the labelled rows in these samples, and exclude those that are in none."""
        self.samples = {name: samples[name][labelled[samples[name]]] for name in USED}
        self.samples["unlabelled"] = np.flatnonzero(self.kept & ~labelled)
        self.samples["overlap"] = samples.get("overlap", np.empty(0, np.intp))
        self.exclude(labelled & ~self.among(*USED), "in no sample of the split")

    def unlabel(self, rows: Mask) -> None:
        """Move rows whose target turned out to be missing to the "unlabelled" sample."""
        if rows.any():
            self.samples = {name: sample[~rows[sample]] for name, sample in self.samples.items()}
            self.samples["unlabelled"] = np.flatnonzero(self.among("unlabelled") | (rows & self.kept))

    def among(self, *samples: str) -> Mask:
        """A mask of the rows that are in any of these samples."""
        rows = np.zeros_like(self.kept)
        rows[np.concatenate([self.samples[name] for name in samples])] = True
        return rows

    def exclude(self, rows: Mask, cause: str) -> None:
        """Take rows out of every sample. A row is counted under its first cause only."""
        if count := int((rows & self.kept).sum()):
            self.excluded[cause] = count
            self.kept &= ~rows
            self.samples = {name: sample[self.kept[sample]] for name, sample in self.samples.items()}


def totals_rows(table: Table) -> Mask:
    """A mask of the last rows, if their first cell says "Total" or the like and no row above does."""
    totals = np.zeros(len(table), bool)
    last = slice(max(0, len(table) - 20), None)
    rows = list(zip(*(table.text(name, last) for name in table.names[:20]), strict=True))
    labels = [next((cell for cell in row if cell.strip()), "") for row in rows]
    named = [bool(_TOTAL.fullmatch(label.strip())) for label in labels]
    count = sum(named)
    if 0 < count <= 3 and all(named[-count:]):
        column = table.columns[table.names[rows[-1].index(labels[-1])]]
        totals[-count:] = pc.sum(pc.equal(column, labels[-1])).as_py() == 1
    return totals


def read_weights(table: Table, name: str, cases: Cases) -> Floats:
    """The rows' training weights, from the column `name`. Rows of weight 0 are excluded."""
    weights, _ = read_numbers(table.columns[name], table.decimal, name)
    if len(wrong := np.flatnonzero(cases.among("train", "validation") & ~(weights >= 0))):
        raise InputError(
            f"The weight column {name!r} has {table.text(name, wrong[:1])[0]!r} on "
            f"{table.place(wrong.item(0))}. A weight must be a number from 0."
        )
    cases.exclude(cases.among("train", "validation") & (weights == 0), "a weight of 0")
    return np.where(weights > 0, weights, 0)


def check_enough(dataset: Dataset, settings: Settings) -> None:
    """Raise an InputError if the dataset has too few rows, a constant target or no input."""
    split, train = settings.split, dataset.samples["train"]
    used = sum(len(dataset.samples[name]) for name in USED)
    by_fractions = split_method(dataset.table, settings) in ("random", "ordered", "group")
    # A series can do without test rows, since smoothing needs few rows and its intervals have a prior.
    needs_test_rows = (split.test or split.validation) and not isinstance(dataset.series, SeriesSet)
    needed = MIN_ROWS_TO_SPLIT if by_fractions and needs_test_rows else 2
    if used < needed or len(train) < 2:
        wanted = (
            f"{needed} rows" if used < needed else f"2 training rows, and the split gives it {len(train)}"
        )
        cure = (
            ', or set data.missing to "impute"' if any("input" in cause for cause in dataset.excluded) else ""
        )
        raise InputError(f"Training needs at least {wanted}. {_summary(dataset, used)} Add rows{cure}.")
    if not np.ptp(dataset.splitter.units[train]):
        raise InputError(
            "The training rows are all of one group or one time. The split needs at least three."
        )
    # A series that has been constant is forecast to stay so.
    for name in () if isinstance(dataset.series, SeriesSet) else dataset.targets:
        values = dataset.values[name].values[train]
        if (values == values[0]).all():
            raise InputError(
                f"The target {name!r} is {str(values[0])!r} in every training row, so there is nothing to "
                "learn. Choose another target or another split."
            )
    if not dataset.inputs:
        reasons = "".join(f" {name!r}: {reason}." for name, reason in list(dataset.ignored.items())[:5])
        raise InputError(
            f"No input is left.{reasons} List a column in data.keep to use it anyway, "
            "or set data.lags to predict a series from its own past."
        )


def _summary(dataset: Dataset, used: int) -> str:
    causes = {"a missing target": len(dataset.samples["unlabelled"])} | dataset.excluded
    left_out = ", ".join(f"{count:,} ({cause})" for cause, count in causes.items() if count)
    return f"Rows kept: {used:,} of {len(dataset.table):,}." + (f" Left out: {left_out}." if left_out else "")
