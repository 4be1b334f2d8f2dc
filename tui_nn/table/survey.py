"""Read a table's targets and inputs, and set aside the inputs that the guards find against."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Kind, Mask, Rows, Table
from tui_nn.table.columns.kinds import Guess, guess, guess_all
from tui_nn.table.columns.one_hot import CLASS, read_one_hot
from tui_nn.table.guards.leaks import leaks
from tui_nn.table.guards.useless import useless
from tui_nn.table.limits import check_classes
from tui_nn.table.progress import OnProgress, counted, in_turn, stretch
from tui_nn.table.proposal import propose_target
from tui_nn.table.roles import reserved


@dataclass
class Survey:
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

    def read_inputs(
        self, targets: dict[str, Kind], train: Rows, times: Guess | None, on_progress: OnProgress
    ) -> dict[str, Kind]:
        data = self.settings.data
        taken = {*targets, *data.targets}
        self.ignored = {name: reason for name, reason in reserved(self.settings).items() if name not in taken}
        if data.one_hot and CLASS in self.table.columns and CLASS not in data.targets:
            self.ignored[CLASS] = "named like the class variable"
        names = sorted(set(self.table.names) - taken - set(self.ignored))
        guesses = guess_all(self.table, [name for name in names if name != data.order], data, train)
        for name in counted(names, stretch(on_progress, 0, 0.6)):
            self._add(times if times and name == data.order else next(guesses))
            if name not in data.keep and (reason := useless(name, self.values[name], train)):
                self.ignored[name] = "orders the rows" if name == data.order else reason
        for target, step in in_turn(targets, stretch(on_progress, 0.6, 1)):
            # A series may follow its time column perfectly, and that is known beforehand.
            inputs = {
                name: self.values[name] for name in names if name not in self.ignored and name != data.order
            }
            found, warnings = leaks(inputs, target, self.values[target], train, data.keep, step)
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
