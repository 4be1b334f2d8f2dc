"""From a table and settings to a dataset: roles, kinds, the split and the guards."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Kind, Mask, Rows, Table
from tui_nn.table.columns.kinds import Guess, guess
from tui_nn.table.columns.one_hot import CLASS, read_one_hot
from tui_nn.table.dataset import Dataset
from tui_nn.table.guards.leaks import leaks
from tui_nn.table.guards.useless import useless
from tui_nn.table.limits import check_classes, check_memory
from tui_nn.table.proposal import propose_target
from tui_nn.table.remarks import column_notes, sample_warnings, unread_cells
from tui_nn.table.roles import reserved, with_table_names
from tui_nn.table.samples.cases import Cases, check_enough, read_weights, totals_rows
from tui_nn.table.samples.split import dealer_for, listed_rows, split_rows
from tui_nn.table.time.timeline import read_times, with_lags


def prepare(table: Table, settings: Settings, samples: Mapping[str, Rows] | None = None) -> Dataset:
    """The table made ready for training. `samples` (train, validation, test) replaces the settings' split."""
    dataset = draft(table, settings, samples)
    check_enough(dataset, settings)
    return replace(dataset, warnings=[*dataset.warnings, *sample_warnings(dataset)])


def draft(table: Table, settings: Settings, samples: Mapping[str, Rows] | None = None) -> Dataset:
    """As `prepare`, even if what is left cannot be trained on."""
    check_memory(table.size + 16 * len(table) * len(table.names), "The table and its values")
    settings = with_table_names(table, settings)
    data, columns = settings.data, _Columns(table, settings)
    cases = Cases(len(table))
    cases.exclude(
        listed_rows(data.exclude_rows, len(table), "data.exclude_rows"), "listed in data.exclude_rows"
    )
    if data.skip_totals:
        cases.exclude(totals_rows(table), "totals, by data.skip_totals")
    targets = columns.read_targets(np.flatnonzero(cases.kept))
    if times := read_times(table, data):
        cases.exclude(pd.isna(times.parsed.values), "no time")
    time = times.parsed.values if times else None
    order = np.arange(len(table)) if time is None else np.argsort(time, kind="stable")
    timeline = order[cases.kept[order]]
    labelled = cases.kept & ~np.any([pd.isna(columns.values[name]) for name in targets], axis=0)
    dealer = dealer_for(table, settings, columns.values[next(iter(targets))], time)
    cases.deal(samples or split_rows(table, settings, dealer, np.flatnonzero(labelled)), labelled)
    weights = read_weights(table, data.weight, cases) if data.weight and settings.model == "mlp" else None

    inputs = columns.read_inputs(targets, cases.samples["train"], times)
    if data.missing == "drop":
        for cause, rows in columns.missing(inputs).items():
            cases.exclude(rows & labelled, cause)
    used = {name: column for name, column in columns.guesses.items() if name not in columns.ignored}
    for name, column in used.items():
        columns.warnings += unread_cells(table, name, column.reading.kind, column.parsed.unread & cases.kept)
    dataset = Dataset(
        table=table,
        values=pd.DataFrame({name: columns.values[name] for name in (*inputs, *targets)}, copy=False),
        inputs=inputs,
        targets=targets,
        ignored={name: columns.ignored[name] for name in table.names if name in columns.ignored},
        warnings=columns.warnings,
        notes=table.notes + [note for name in used for note in column_notes(used[name], name in targets)],
        samples=cases.samples,
        excluded=cases.excluded,
        weights=weights,
        label=data.label or None,
        order=order,
        timeline=timeline,
        time=None if time is None else pd.Series(time, name=data.order),
        readings={name: column.reading for name, column in used.items()},
        reasons={name: column.reason for name, column in columns.guesses.items()},
        one_hot=data.targets if data.one_hot else [],
        series=None,
        dealer=dealer,
    )
    return with_lags(dataset, settings, cases, times)


@dataclass
class _Columns:
    """The columns read so far, and what was found out about them."""

    table: Table
    settings: Settings
    guesses: dict[str, Guess] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def read_targets(self, rows: Rows) -> dict[str, Kind]:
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
            self._add(guess(self.table, name, data, rows, classes=self.settings.model == "sfam"))
            if self.guesses[name].reading.kind == "date":
                raise InputError(
                    f"The target {name!r} holds dates. Predict a number, such as days, or classes."
                )
            check_classes(name, len(self.guesses[name].reading.levels))
        return {name: self.guesses[name].reading.kind for name in names}

    def read_inputs(self, targets: dict[str, Kind], train: Rows, times: Guess | None) -> dict[str, Kind]:
        data = self.settings.data
        taken = {*targets, *data.targets}
        self.ignored = {name: reason for name, reason in reserved(self.settings).items() if name not in taken}
        if data.one_hot and CLASS in self.table.columns and CLASS not in data.targets:
            self.ignored[CLASS] = "named like the class variable"
        names = sorted(set(self.table.names) - taken - set(self.ignored))
        for name in names:
            self._add(times if times and name == data.order else guess(self.table, name, data, train))
            if name not in data.keep and (reason := useless(name, self.values[name], train)):
                self.ignored[name] = "orders the rows" if name == data.order else reason
        for target in targets:
            # A series may follow its time column perfectly, and that is known beforehand.
            inputs = {
                name: self.values[name] for name in names if name not in self.ignored and name != data.order
            }
            found, warnings = leaks(inputs, target, self.values[target], train, data.keep)
            self.ignored |= found
            self.warnings += warnings
            self.warnings += [f"{name!r} is set aside: it is {reason}." for name, reason in found.items()]
        return {name: self.guesses[name].reading.kind for name in names if name not in self.ignored}

    def missing(self, inputs: dict[str, Kind]) -> dict[str, Mask]:
        """The rows that lack an input, by cause."""
        coded, blank = np.zeros((2, len(self.table)), bool)
        for name in inputs:
            missing = pd.isna(self.values[name])
            coded |= missing & self.guesses[name].parsed.coded
            blank |= missing
        return {"a user-missing input": coded, "a blank input": blank}

    def _add(self, column: Guess) -> None:
        self.guesses[column.reading.name] = column
        self.values[column.reading.name] = column.parsed.values
