"""Read a table's targets and inputs, and set aside the inputs that the guards reject."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.progress import OnProgress, counted, in_turn
from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Floats, Kind, Mask, Rows, Table
from tui_nn.table.columns.blanking import with_missing, without_target_codes
from tui_nn.table.columns.codes import code_reason
from tui_nn.table.columns.kinds import (
    InferredColumn,
    infer_column,
    infer_columns,
    listed_kind,
    subsample,
    told_kind,
)
from tui_nn.table.columns.one_hot import CLASS, read_one_hot
from tui_nn.table.columns.reading import Reading
from tui_nn.table.columns.sentinels import differ_in_outcome, find_sentinels
from tui_nn.table.guards.leaks import leaks
from tui_nn.table.guards.useless import is_saved_index, may_be_id, useless
from tui_nn.table.guards.wild import wild_rows
from tui_nn.table.kinds import KINDS
from tui_nn.table.limits import check_classes
from tui_nn.table.preparing.proposal import propose_target
from tui_nn.table.preparing.roles import reserved

MAX_SAMPLE_ROWS = 20_000


@dataclass
class SchemaInference:
    """The columns read so far, and what was found out about them."""

    table: Table
    settings: Settings
    time_column: str = ""  # The column whose times of day are a part of data.order.
    inferred: dict[str, InferredColumn] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # By column, the cells that were found to stand for missing, with the cause.
    blanked: dict[str, list[tuple[str, Mask]]] = field(default_factory=dict)

    def read_targets(self, rows: Rows) -> dict[str, Kind]:
        """Read the targets, or a proposed one. `rows` decide whether each is a number or a category."""
        data, names = self.settings.data, self.settings.data.targets
        if data.one_hot:
            if not names:
                raise InputError("data.one_hot needs the class columns. Count them in data.outputs.")
            self.values[CLASS] = read_one_hot(self.table, names)
            check_classes(CLASS, len(names))
            return {CLASS: "category"}
        if not names:
            name, reason = propose_target(self.table, self.settings)
            self.warnings.append(
                f"No target was named, so {name!r} is taken: {reason}. data.targets chooses another."
            )
            names = [name]
        for name in names:
            if name in (data.order, data.weight, self.settings.split.column):
                raise InputError(
                    f"{name!r} cannot be a target and also order, weight or split the rows. Choose one."
                )
            self._add(
                infer_column(self.table, name, data, rows, classes=self.settings.member_kind.classes_only)
            )
            check_classes(name, len(self.inferred[name].reading.levels))
        return {name: _target_kind(self.inferred[name].reading) for name in names}

    def read_inputs(
        self,
        targets: dict[str, Kind],
        train: Rows,
        times: InferredColumn | None,
        subject: str,
        on_progress: OnProgress,
    ) -> None:
        """Read the other columns, and set aside the useless ones. `subject` names the rows' subjects."""
        data = self.settings.data
        taken = {*targets, *data.targets}
        self.ignored = {name: reason for name, reason in reserved(self.settings).items() if name not in taken}
        if self.time_column:
            self.ignored[self.time_column] = f"the time of day of {data.order!r}"
        if data.one_hot and CLASS in self.table.columns and CLASS not in data.targets:
            self.ignored[CLASS] = "named like the class variable"
        names = sorted(set(self.table.names) - taken - set(self.ignored))
        inferred = infer_columns(self.table, [name for name in names if name != data.order], data, train)
        sample = subsample(train, MAX_SAMPLE_ROWS)
        outcome = _outcome(self.values[next(iter(targets))][sample])
        for name in counted(names, on_progress):
            self._add(times if times and name == data.order else next(inferred))
            if name == subject:
                if name != data.order and not listed_kind(name, data):
                    self._read_as_category(name, train, "it names the subjects")
            elif name not in data.keep and is_saved_index(self.table, name, self.values[name], train):
                self.ignored[name] = "the unnamed index of a saved data frame"
            else:
                if name != data.order and self.inferred[name].reading.kind == "number":
                    self._find_codes(name, train, sample, outcome)
                self._set_aside_if_useless(name, train, sample, targets)

    def blank_target_codes(self, targets: dict[str, Kind], train: Rows) -> dict[str, Kind]:
        """Read the targets' undeclared missing codes as missing. That may change their kinds."""
        kinds = dict(targets)
        for name in filter(self._detects_missing, targets):
            column = without_target_codes(self.table, self.inferred[name], self.settings, train)
            self._replace(column, "a missing code")
            kinds[name] = _target_kind(column.reading)
        return kinds

    def blank_wild_targets(self, targets: dict[str, Kind], samples: Mapping[str, Rows]) -> None:
        """Read as missing the number targets that lie far beyond all others."""
        numbers = [self.values[name] for name, kind in self.inputs(targets).items() if kind == "number"]
        for name in (name for name in targets if targets[name] == "number" and self._detects_missing(name)):
            wild = self.values[name][wild_rows(self.values[name], samples, numbers)]
            column = with_missing(self.table, self.inferred[name], np.unique(wild).tolist())
            self._replace(column, "a slip, far beyond all other values")

    def labelled(self, targets: dict[str, Kind]) -> Mask:
        """Which rows have every target."""
        return ~np.any([pd.isna(self.values[name]) for name in targets], axis=0)

    def inputs(self, targets: dict[str, Kind]) -> dict[str, Kind]:
        """The kinds of the columns that are inputs so far."""
        names = sorted(self.inferred.keys() - targets.keys() - self.ignored.keys())
        return {name: self.inferred[name].reading.kind for name in names}

    def drop_leaks(
        self, targets: dict[str, Kind], train: Rows, subject: str, on_progress: OnProgress
    ) -> None:
        """Set aside the inputs that give a target away, and warn of those that nearly do."""
        data = self.settings.data
        for target, step in in_turn(targets, on_progress):
            # A series may follow its time column perfectly, and that is known beforehand.
            inputs = {
                name: self.values[name] for name in self.inputs(targets) if name not in (data.order, subject)
            }
            found, warnings = leaks(inputs, target, self.values[target], train, data.keep, step)
            self.ignored |= found
            self.warnings += warnings
            self.warnings += [f"{name!r} is set aside: it is {reason}." for name, reason in found.items()]

    def missing(self, inputs: dict[str, Kind]) -> dict[str, Mask]:
        """The rows that lack an input, by cause."""
        coded, blank = np.zeros((2, len(self.table)), bool)
        for name in inputs:
            missing = pd.isna(self.values[name])
            coded |= missing & self.inferred[name].parsed.coded
            blank |= missing
        return {"a user-missing input": coded, "a blank input": blank}

    def _find_codes(self, name: str, train: Rows, sample: Rows, outcome: Floats) -> None:
        """A number input may be all codes, and so a category, or may hold a few codes for missing."""
        data, values = self.settings.data, self.values[name]
        guessed = data.detect_codes and not told_kind(self.table, name, data)
        if guessed and (reason := code_reason(name, values, train, sample, outcome)):
            self._read_as_category(name, train, reason)
        elif self._detects_missing(name):
            codes = find_sentinels(values[train], is_target=False)
            if codes and not differ_in_outcome(values[sample], codes, outcome):
                self._replace(with_missing(self.table, self.inferred[name], codes), "a missing code")

    def _set_aside_if_useless(self, name: str, train: Rows, sample: Rows, targets: dict[str, Kind]) -> None:
        data, values = self.settings.data, self.values[name]
        kind = self.inferred[name].reading.kind
        if name in data.keep:
            return
        reason = useless(name, kind, values, train)
        if not reason and not listed_kind(name, data):
            reason = KINDS[kind].why_useless(
                values, {target: self.values[target] for target in targets}, sample
            )
        if reason:
            self.ignored[name] = "orders the rows" if name == data.order else reason
        elif kind == "number" and name != data.order and may_be_id(name, values, train):
            self.warnings.append(
                f"{name!r} rises with every row, and is used as a measurement. "
                "If it is an ID, list it in data.ignore."
            )

    def _read_as_category(self, name: str, train: Rows, reason: str) -> None:
        if self.inferred[name].reading.kind != "category":
            data = self.settings.data.model_copy(update={"categories": [name]})
            self._add(replace(infer_column(self.table, name, data, train), reason=reason))

    def _detects_missing(self, name: str) -> bool:
        data = self.settings.data
        declared = name in data.missing_codes or name in self.table.missing_codes
        return data.detect_missing and name in self.inferred and not declared

    def _replace(self, column: InferredColumn, cause: str) -> None:
        """Replace a column by a reading with more missing cells, and note those cells with their cause."""
        name = column.reading.name
        if (cells := column.parsed.coded & ~self.inferred[name].parsed.coded).any():
            self.blanked.setdefault(name, []).append((cause, cells))
        self._add(column)

    def _add(self, column: InferredColumn) -> None:
        self.inferred[column.reading.name] = column
        self.values[column.reading.name] = column.parsed.values


def _target_kind(reading: Reading) -> Kind:
    if kind := KINDS[reading.kind].target_kind:
        return kind
    held = KINDS[reading.kind].setting or reading.kind
    raise InputError(f"The target {reading.name!r} holds {held}. Predict a number, such as days, or classes.")


def _outcome(target: Any) -> Floats:
    """A target as one bounded number: its rank, or whether it is the commonest class."""
    if isinstance(target, pd.Categorical):
        return (target.codes == np.bincount(target.codes, minlength=1).argmax()).astype(np.float64)
    return np.asarray(pd.Series(target).rank(pct=True), np.float64)
