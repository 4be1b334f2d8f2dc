"""Why a model predicts what it does, asked of the rows of one table."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.analysis.explain.importance import Importance, importance
from tui_nn.analysis.explain.rules import Rule, rules
from tui_nn.model import Model, NumberPredictions, Predictions, Results
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError, nearest
from tui_nn.table import CategoryInput, Input, Reading, Table, write_dates

__all__ = ["Explainer", "Importance", "Response", "Rule"]

RESPONSE_ROWS, RESPONSE_POINTS = 100, 25

Changes = Mapping[str, object]


@dataclass(frozen=True)
class Response:
    values: list[float] | list[str]
    curves: dict[str, np.ndarray]  # One named as a number target, or one for each class.


class Explainer:
    """Rows are counted from 0."""

    def __init__(self, model: Model, results: Results, table: Table) -> None:
        self.model, self.table, self.values = model, table, model.read(table)
        self.samples = samples = results.samples
        if "unseen" in samples:  # A scored file that holds some of the training rows.
            self.samples = samples | {
                "train": np.setdiff1d(samples["test"], samples["unseen"]),
                "test": samples["unseen"],
            }

    def importance(self, on_progress: OnProgress = no_progress) -> Importance:
        """On test rows, or else validation rows. Only a model that held none back is judged on its own."""
        sample = next((name for name in ("test", "validation") if len(self.samples[name]) > 1), "train")
        if len(self.samples[sample]) < 2:
            raise InputError("Importance shuffles values among rows, so it needs two labelled rows or more.")
        return importance(self.model, self.values, sample, self.samples[sample], on_progress)

    def response(
        self, column: str, target: str | None = None, on_progress: OnProgress = no_progress
    ) -> Response:
        """The mean prediction over some rows, as one input is set to each value in turn."""
        targets = [each.name for each in self.model.encoder.targets]
        if (target := target or targets[0]) not in targets:
            raise InputError(f"The model does not predict {target!r}. {nearest(target, targets)}")
        part = self._input(column)
        pool = self.samples["train"] if len(self.samples["train"]) else np.arange(len(self.values))
        points = _points(part, self.values[column].take(pool).dropna())
        rows = np.random.default_rng(self.model.settings.seed).permutation(pool)[:RESPONSE_ROWS]
        trials = self.values.take(np.tile(rows, len(points)))
        trials[column] = points.repeat(len(rows))
        estimate = self.model.estimate(trials, on_progress=on_progress)[target]
        outputs = (
            {target: estimate.predicted}
            if isinstance(estimate, NumberPredictions)
            else dict(zip(estimate.classes, estimate.probabilities.T, strict=True))
        )
        curves = {name: output.reshape(len(points), -1).mean(axis=1) for name, output in outputs.items()}
        if part.kind == "category":
            return Response([level or "(blank)" for level in points], curves)
        return Response(write_dates(points) if part.kind == "date" else points.tolist(), curves)

    def cells(self, row: int) -> dict[str, str]:
        """The row's inputs as text, in the table's order. A lag has no cell, so its value stands in."""
        values = self._changed(row, {}).iloc[0]

        def text(name: str) -> str:
            if column := self.table.match(name):
                return self.table.text(column, slice(row, row + 1))[0]
            return "" if pd.isna(values[name]) else str(values[name])

        places = {name: place for place, name in enumerate(self.table.names)}
        names = [part.name for part in self.model.encoder.inputs]
        names.sort(key=lambda name: places.get(self.table.match(name) or "", len(places)))
        return {name: text(name) for name in names}

    def what_if(self, row: int, changes: Changes) -> Predictions:
        """The row's estimates with some cells typed anew; "" is a blank."""
        return self.model.estimate(self._changed(row, changes))

    def nearest(
        self, row: int, changes: Changes | None = None, count: int = 5, on_progress: OnProgress = no_progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """The other training rows that are nearest in the encoded inputs, and their distances."""
        encode, train = self.model.encoder.encode, self.samples["train"]
        if not len(train):
            raise InputError(
                "None of the table's rows is a training row. Explain the table that was trained on."
            )
        here, others = encode(self._changed(row, changes or {})), train[train != row]
        distances = np.concatenate(
            self.model.in_blocks(
                lambda block: np.linalg.norm(encode(self.values.take(others[block])) - here, axis=1),
                len(others),
                on_progress,
            )
        )
        closest = np.argsort(distances, kind="stable")[:count]
        return others[closest], distances[closest]

    def rules(self, member: int = 0, on_progress: OnProgress = no_progress) -> list[Rule]:
        return rules(self.model, member, self.values.take(self.samples["train"]), on_progress)

    def _input(self, name: str) -> Input:
        inputs = {part.name: part for part in self.model.encoder.inputs}
        if name not in inputs:
            raise InputError(f"The model has no input {name!r}. {nearest(name, inputs)}")
        return inputs[name]

    def _changed(self, row: int, changes: Changes) -> pd.DataFrame:
        if not 0 <= row < len(self.values):
            raise InputError(f"There is no row {row}. Choose one from 0 to {len(self.values) - 1}.")
        values = self.values.take([row])
        readings = {reading.name: reading for reading in self.model.encoder.readings}
        for name, change in changes.items():
            reading = readings.get(self._input(name).name) or Reading(name, self._input(name).kind)
            cells = pa.chunked_array([["" if change is None else str(change)]])
            parsed = reading.parse(cells)
            if parsed.unread.any():  # In a table of decimal commas, a typed point is still a point.
                parsed = replace(reading, decimal=".").parse(cells)
            if parsed.unread.any():
                raise InputError(
                    f"{change!r} is not a {reading.kind}, which {name!r} takes. Type one, or nothing."
                )
            values[name] = parsed.values
        return values


def _points(part: Input, known: "pd.Series[Any]") -> np.ndarray:
    """The commonest levels; or else the input's few values, or even steps over all but its extremes."""
    if isinstance(part, CategoryInput):
        return np.array(part.levels[:RESPONSE_POINTS], object)
    distinct = np.unique(known)
    if not len(distinct):
        raise InputError(f"{part.name!r} is blank in all of these rows, so it has no response curve.")
    if len(distinct) <= RESPONSE_POINTS:
        return distinct
    if part.kind == "date":
        return distinct[np.linspace(0, len(distinct) - 1, RESPONSE_POINTS).astype(int)]
    low, high = known.quantile([0.01, 0.99])
    if low == high:
        low, high = distinct[0], distinct[-1]
    return np.linspace(low, high, RESPONSE_POINTS)
