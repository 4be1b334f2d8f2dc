"""The questions that can be asked of a model about the rows of one table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.analysis.explain.importance import Importance, importance
from tui_nn.analysis.explain.response import Response, response
from tui_nn.analysis.explain.rules import Rule, rules
from tui_nn.analysis.explain.shapley import shapley_values
from tui_nn.analysis.segments import HeldOut, errors_by, weak_segments
from tui_nn.model import Model, Predictions, Results, quoted_sample, score_table
from tui_nn.model.predictions import class_code
from tui_nn.model.summary import TrainingSummary
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError, nearest
from tui_nn.table import ClassTarget, Input, Reading, Table, Target, distinct_names

__all__ = ["Explainer", "Importance", "Response", "Rule"]

Changes = Mapping[str, object]


class Explainer:
    """Explains a model on the rows of a table. Rows are given by their position, from 0.

    Where a method takes a `target`, the default is the model's first.
    """

    def __init__(self, model: Model, results: Results, table: Table) -> None:
        self.model = model
        self.results = results
        self.table = table if table.derived else model.encoder.derivation.apply(table)
        self.values = model.read(table)
        self.samples = samples = results.samples
        if "unseen" in samples:  # A scored file that holds some of the training rows.
            self.samples = samples | {
                "train": np.setdiff1d(samples["test"], samples["unseen"]),
                "test": samples["unseen"],
            }

    @classmethod
    def of_table(cls, model: Model, table: Table, on_progress: OnProgress = no_progress) -> Self:
        """For any table. Without labels it has contributions, responses and what-if, but no errors."""
        values, targets = model.read(table), model.encoder.targets
        if all(target.name in values and values[target.name].notna().any() for target in targets):
            return cls(model, score_table(model, table, on_progress), table)
        rows = np.arange(len(values))
        samples = dict.fromkeys(("train", "validation", "test"), rows[:0]) | {"unlabelled": rows}
        blanks = {each.name: np.full(len(rows), np.nan if each.kind == "number" else -1) for each in targets}
        return cls(
            model,
            Results(samples, blanks, model.predict_values(values, on_progress=on_progress), rows),
            table,
        )

    def importance(self, on_progress: OnProgress = no_progress) -> Importance:
        """Each input's permutation importance, on rows that the model did not learn if there are any."""
        sample = quoted_sample(name for name in ("validation", "test") if len(self.samples[name]) > 1)
        if len(self.samples[sample]) < 2:
            raise InputError("Importance shuffles values among rows, so it needs two labelled rows or more.")
        return importance(self.model, self.values, sample, self.samples[sample], on_progress)

    def response(
        self, column: str, target: str | None = None, on_progress: OnProgress = no_progress
    ) -> Response:
        """The mean prediction over some training rows, as one input is set to each value in turn."""
        train = self.samples["train"]
        values = self.values.take(train) if len(train) else self.values
        return response(self.model, values, self.input(column), self.model.target(target).name, on_progress)

    def contributions(
        self,
        rows: int | Sequence[int] | np.ndarray,
        target: str | None = None,
        label: object = None,
        on_progress: OnProgress = no_progress,
    ) -> pd.DataFrame:
        """Each input's Shapley contribution to these rows' predictions, and `base`, the usual prediction.

        A row sums to its predicted number, or to the probability of the class `label`. By default that is
        the rarer of two classes, or among more the row's predicted class. `attrs["classes"]` names them.
        """
        found, positions = self.model.target(target), self._positions(rows)
        values = self.values.take(positions)
        outputs = self._explained_outputs(found, values, label)
        shapley = shapley_values(self.model, self._background, values, on_progress)[found.name]
        each = np.arange(len(positions))
        figures = np.column_stack([shapley.contributions[each, :, outputs], shapley.base[each, outputs]])
        base, *inputs = distinct_names(["base", *(part.name for part in self.model.encoder.inputs)])
        frame = pd.DataFrame(figures, pd.Index(positions, name="row"), [*inputs, base])
        if isinstance(found, ClassTarget):
            frame.attrs["classes"] = [found.classes[output] for output in outputs]
        return frame

    def segments(self, target: str | None = None, on_progress: OnProgress = no_progress) -> pd.DataFrame:
        """The model's weakest segments, worst first: `where`, `rows`, `error`, `bias`, `margin`."""
        return weak_segments(self.held_out(target), on_progress)

    def errors_by(self, column: str, target: str | None = None) -> pd.DataFrame:
        """The error and bias for each value or range of any column, in the form of `segments`."""
        return errors_by(self.held_out(target), column)

    def held_out(self, target: str | None = None) -> HeldOut:
        """The rows that the model did not learn, on which segments are measured."""
        return HeldOut.of(self.model, self.results, self.table, self.model.target(target).name)

    def cells(self, row: int) -> dict[str, str]:
        """The row's inputs as text, in the table's order. A lag has no cell, so its value stands in."""
        values = self._changed(row, {}).iloc[0]

        def text(name: str) -> str:
            if column := self.table.match(name):
                return self.table.text(column, slice(row, row + 1))[0]
            return "" if pd.isna(values[name]) else str(values[name])

        positions = {name: position for position, name in enumerate(self.table.names)}
        names = [part.name for part in self.model.encoder.inputs]
        names.sort(key=lambda name: positions.get(self.table.match(name) or "", len(positions)))
        return {name: text(name) for name in names}

    def what_if(self, row: int, changes: Changes) -> Predictions:
        """The row's predictions with some cells changed; "" is a blank. Derived columns follow the change."""
        return self.model.predict_values(self._changed(row, changes))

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

        def block_distances(block: slice) -> np.ndarray:
            return np.linalg.norm(encode(self.values.take(others[block])) - here, axis=1)

        distances = np.concatenate(self.model.in_blocks(block_distances, len(others), on_progress))
        closest = np.argsort(distances, kind="stable")[:count]
        return others[closest], distances[closest]

    def rules(self, member: int = 0, on_progress: OnProgress = no_progress) -> list[Rule]:
        """One SFAM voter's nodes as rules, those that hold most training rows first. An MLP has none."""
        return rules(self.model, member, self.values.take(self.samples["train"]), on_progress)

    def input(self, name: str) -> Input:
        """The model's input of that name."""
        inputs = {part.name: part for part in self.model.encoder.inputs}
        if name not in inputs:
            raise InputError(f"The model has no input {name!r}. {nearest(name, inputs)}")
        return inputs[name]

    @cached_property
    def _background(self) -> pd.DataFrame:
        """A model from before format 3 has no summary of its training rows, so labelled rows give one."""
        if self.model.summary or len(self.samples["unlabelled"]) == len(self.values):
            return self.model.training_summary().background()
        return TrainingSummary.fit(self.model.encoder, self.values, self.results, in_time=False).background()

    def _explained_outputs(self, target: Target, values: pd.DataFrame, label: object) -> np.ndarray:
        if not isinstance(target, ClassTarget):
            return np.zeros(len(values), int)
        if label is not None:
            return np.full(len(values), class_code(target, label))
        if (positive := self.model.positive_class(target.name)) is not None:
            return np.full(len(values), positive)
        return self.model.predict_values(values)[target.name].predicted

    def _positions(self, rows: int | Sequence[int] | np.ndarray) -> np.ndarray:
        positions = np.atleast_1d(np.asarray(rows))
        if not len(positions) or positions.dtype.kind not in "iu" or positions.ndim > 1:
            raise InputError("Give one or more rows by their positions, as whole numbers from 0.")
        if len(absent := positions[(positions < 0) | (positions >= len(self.values))]):
            raise InputError(f"There is no row {absent[0]}. Choose one from 0 to {len(self.values) - 1}.")
        return positions

    def _changed(self, row: int, changes: Changes) -> pd.DataFrame:
        values = self.values.take(self._positions(row))
        derivation = self.model.encoder.derivation
        cells = {name: pa.chunked_array([["" if new is None else str(new)]]) for name, new in changes.items()}
        sources = cells.keys() & derivation.file_columns(derivation.expressions)
        if sources:
            before = self.table.take(np.array([row]))
            typed = {before.match(name) or name: cells[name] for name in sources}
            after = derivation.apply(replace(before, columns=before.columns | typed))
            cells = {name: after.columns[name] for name in after.derived if name in values} | cells
        readings = {reading.name: reading for reading in self.model.encoder.readings}
        targets = {target.name for target in self.model.encoder.targets}
        for name, cell in cells.items():
            if (name in sources and name not in values) or (name in targets and name not in changes):
                continue
            kind = self.input(name).kind
            reading = readings.get(name) or Reading(name, kind)
            parsed = reading.parse(cell)
            if parsed.unread.any():  # In a table of decimal commas, a typed point is still a point.
                parsed = replace(reading, decimal=".").parse(cell)
            if parsed.unread.any():
                raise InputError(
                    f"{cell[0].as_py()!r} is not a {kind}, which {name!r} takes. Type one, or nothing."
                )
            values[name] = parsed.values
        return values
