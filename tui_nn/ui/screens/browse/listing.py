"""The rows that Browse lists: their columns, and which of them are kept, in what order."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import figure, percent
from tui_nn.settings import Data
from tui_nn.table import Table, distinct_names, matching_rows, sort_keys
from tui_nn.table.expressions import Scope
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.open_run import Sample

WORST_FRACTION = 0.05
MIN_WORST_ROWS = 20
DETAILS = {"votes", "MV", "MV95", "low", "high"}
EXPORT_ROWS = 50_000  # Rows are written in blocks, so that an export shows progress and can be cancelled.


@dataclass(frozen=True, eq=False)
class ResultColumn:
    """A column of results, with a value for each row of the sample."""

    title: str
    values: Array
    text: Callable[[Any], str]
    is_text: bool = False

    def texts(self, positions: Array) -> list[str]:
        """The cells of these rows, formatted."""
        return [*map(self.text, self.values[positions].tolist())]


class Listing:
    """A sample's results beside the table's own columns, with filters, search and sorting.

    A position is a row's index in the sample. A column is a `ResultColumn`, or a name in the table.
    """

    def __init__(
        self, sample: Sample, table: Table | None, label: str, inputs: Sequence[str], *, details_first: bool
    ) -> None:
        """`inputs` are listed in that order, after the votes or the interval if `details_first`."""
        self.sample, self.table = sample, table
        names = table.names if table else []
        results = _numbers(sample) if sample.is_number else _classes(sample)
        row = ResultColumn("row", sample.rows + 1, str)
        miss = ResultColumn("miss", self.missed, lambda missed: "✗" if missed else "")
        self.results = [row, miss, *results]

        ranks = {name: rank for rank, name in enumerate(inputs)}
        others = [name for name in names if name not in (label, sample.target)]
        others.sort(key=lambda name: ranks.get(name, len(ranks)))
        self.columns: list[ResultColumn | str] = [row, *([label] if label in names else []), miss]
        if details_first:
            self.columns += [*results, *others]
        else:
            self.columns += [column for column in results if column.title not in DETAILS]
            self.columns += [*others, *(column for column in results if column.title in DETAILS)]

    @property
    def has_details(self) -> bool:
        """Whether the results have votes or an interval."""
        return any(column.title in DETAILS for column in self.results)

    def result(self, title: str) -> ResultColumn:
        """The column of results with this title."""
        return next(column for column in self.results if column.title == title)

    @cached_property
    def missed(self) -> Array:
        """A mask of the misses: a wrong class, or a number outside its interval.

        For a model with no intervals, a number is missed when its error exceeds the sample's RMS.
        """
        sample = self.sample
        if not sample.is_number:
            return sample.known & (sample.actual != sample.classes.predicted)
        low, high = sample.numbers.low, sample.numbers.high
        known = self.loss[sample.known]
        outside_band = self.loss > (np.sqrt(np.mean(known**2)) if len(known) else np.inf)
        return np.where(np.isnan(low), outside_band, (sample.actual < low) | (sample.actual > high))

    @cached_property
    def loss(self) -> Array:
        """Each row's absolute error, or 1 minus the probability of its class. It is -1 with no target."""
        sample = self.sample
        if sample.is_number:
            return np.where(sample.known, abs(sample.numbers.predicted - sample.actual), -1)
        probabilities = sample.classes.probabilities
        codes = sample.actual.clip(0, probabilities.shape[1] - 1)
        is_model_class = codes == sample.actual  # A class that was not in training has probability 0.
        of_actual = np.where(is_model_class, probabilities[np.arange(len(codes)), codes], 0)
        return np.where(sample.known, 1 - of_actual, -1)

    @property
    def filters(self) -> dict[str, Callable[[Array], Array]]:
        """Each filter by name. It takes positions, and returns those that it keeps."""
        filters = {
            "": lambda kept: kept,
            "misses": lambda kept: kept[self.missed[kept]],
            "worst": self._worst,
        }
        if not self.sample.is_number:
            filters["undetermined"] = lambda kept: kept[self.sample.classes.vote.mv95[kept] < 0]
        return filters

    def scope(self, data: Data) -> Scope:
        """The table's columns, with the results under their titles. Rows outside the sample have none."""
        table = self.table or Table({"row": pa.chunked_array([np.arange(self.sample.rows.max() + 1) + 1])})
        extra = {}
        for column in self.results:
            if column.title in DETAILS and not self.sample.is_number:
                continue
            spread = np.full(len(table), -1 if column.is_text else 0, column.values.dtype)
            spread[self.sample.rows] = column.values
            if column.is_text:
                names = [column.text(code) for code in range(-1, int(spread.max()) + 1)]
                spread = pa.array(names).take(spread + 1)
            extra[column.title] = spread
        return Scope(table, data, extra=extra)

    def scores_text(self, positions: Array) -> str:
        """The main scores of these rows alone."""
        sample = self.sample
        known = positions[sample.known[positions]]
        if not len(known):
            return ""
        if not sample.is_number:
            return f"error {percent(self.missed[known].mean())}"
        errors = sample.numbers.predicted[known] - sample.actual[known]
        return f"RMS {figure(np.sqrt(np.mean(errors**2)))} · bias {figure(errors.mean(), 2)}"

    def _worst(self, positions: Array) -> Array:
        known = positions[self.sample.known[positions]]
        if not len(known):
            return known
        count = min(max(round(len(known) * WORST_FRACTION), MIN_WORST_ROWS), len(known))
        worst = known[np.argpartition(-self.loss[known], count - 1)[:count]]
        return worst[np.argsort(-self.loss[worst], kind="stable")]

    def texts(self, column: ResultColumn | str, positions: Array) -> list[str]:
        """A column's cells for these rows, formatted."""
        if isinstance(column, ResultColumn):
            return column.texts(positions)
        assert self.table
        return self.table.text(column, self.sample.rows[positions])

    def containing(self, text: str, positions: Array, job: Job) -> Array:
        """The positions of the rows with that text in a cell of the table, or with that row number."""
        rows = self.sample.rows[positions]
        found = np.zeros(len(rows), bool)
        if text.isdecimal():
            found |= rows + 1 == int(text)
        if self.table:
            for done, name in enumerate(self.table.names):
                job.advance(done / len(self.table.names))
                found |= matching_rows(self.table, name, text)[rows]
        return positions[found]

    def sorted(self, positions: Array, column: ResultColumn | str, descending: bool) -> Array:
        """The positions in the order of a column. Blanks come last in either direction."""
        if isinstance(column, ResultColumn):
            ranks = column.values[positions].astype(float)
        else:
            assert self.table
            ranks = sort_keys(self.table, column)[self.sample.rows[positions]]
        return positions[np.argsort(-ranks if descending else ranks, kind="stable")]

    def frames(self, positions: Array) -> Iterator[pd.DataFrame]:
        """The rows to export, in blocks: the table's own cells, then the results at full precision."""
        cells = self.table.frame() if self.table else pd.DataFrame(index=range(self.sample.rows.max() + 1))
        names = distinct_names([*cells, *(column.title for column in self.results)])[cells.shape[1] :]
        for start in range(0, len(positions) or 1, EXPORT_ROWS):
            part = positions[start : start + EXPORT_ROWS]
            results = {
                name: column.texts(part) if column.is_text else column.values[part]
                for name, column in zip(names, self.results, strict=True)
            }
            own = cells.take(self.sample.rows[part]).reset_index(drop=True)
            yield pd.concat([own, pd.DataFrame(results)], axis=1)


def _numbers(sample: Sample) -> list[ResultColumn]:
    predictions = sample.numbers
    stride = len(sample.rows) // 1000 + 1  # A thousand rows are enough to choose the decimals.
    size = np.abs(predictions.predicted[::stride]).max()
    decimals = len(figure(float(size)).partition(".")[2])
    text = partial(_number_text, decimals)
    columns = {"actual": sample.actual, "predicted": predictions.predicted}
    columns["difference"] = predictions.predicted - sample.actual
    if np.isfinite(predictions.low).any():
        columns |= {"low": predictions.low, "high": predictions.high}
    return [ResultColumn(title, values, text) for title, values in columns.items()]


def _number_text(decimals: int, value: float) -> str:
    """Format a number with its column's decimals, unless it is too small or too large for them."""
    if math.isnan(value):
        return ""
    if value == 0 or 10**-decimals <= abs(value) < 1e12:
        return f"{value:,.{decimals}f}"
    return figure(value, 1)


def _classes(sample: Sample) -> list[ResultColumn]:
    predictions, every = sample.classes, np.arange(len(sample.rows))
    vote, members = predictions.vote, int(predictions.vote.votes[0].sum())
    return [
        ResultColumn("actual", sample.actual, sample.class_name, is_text=True),
        ResultColumn("predicted", predictions.predicted, sample.class_name, is_text=True),
        ResultColumn("votes", vote.votes[every, vote.mv], lambda votes: f"{votes}/{members}"),
        ResultColumn("MV", vote.mv, sample.class_name, is_text=True),
        ResultColumn("MV95", vote.mv95, partial(sample.class_name, otherwise="undetermined"), is_text=True),
        ResultColumn("probability", predictions.probabilities[every, predictions.predicted], percent),
    ]
