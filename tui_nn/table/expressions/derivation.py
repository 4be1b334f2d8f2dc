"""`data.derive` and `data.filter`, in the form that a model stores to work them out again on new rows."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Mask, Table, name_key, tidy
from tui_nn.table.columns.blanking import with_codes
from tui_nn.table.columns.reading import Reading
from tui_nn.table.columns.sentinels import find_sentinels
from tui_nn.table.expressions.evaluate import evaluate, rows_where
from tui_nn.table.expressions.operators import choose
from tui_nn.table.expressions.scope import Scope
from tui_nn.table.expressions.syntax import ColumnName, Constant, ExpressionError, Operation, parse, walk
from tui_nn.table.expressions.values import Value

FILTER = "data.filter"


@stored("Derivation")
@dataclass(frozen=True)
class Derivation:
    """The derived columns and the row filter, with how the file's columns that they use are read."""

    expressions: dict[str, str] = field(default_factory=dict)  # Each may use those before it.
    condition: str = ""
    readings: tuple[Reading, ...] = ()
    targets: list[str] = field(default_factory=list)  # The derived columns that are targets.

    @classmethod
    def fit(cls, table: Table, data: Data) -> Self:
        """Check the settings' expressions against the table, and settle how their columns are read."""
        expressions = {name: text for name, text in data.derive.items() if text.strip()}
        if not expressions and not data.filter.strip():
            return cls()
        table = without_derived(table)
        for name in expressions:
            if not name or name != tidy(name):
                raise InputError(f"data.derive: {name!r} cannot name a column. Take out the stray spaces.")
            if table.match(name):
                raise InputError(
                    f"data.derive: the table has a column {name!r} already. Choose another name."
                )
        target_keys = set(map(name_key, data.targets))
        targets = [name for name in expressions if name_key(name) in target_keys]
        draft = cls(expressions, data.filter.strip(), targets=targets)
        derivation = draft._with_readings(table, data)
        first_row = table.take(np.arange(1))  # Any fault shows on one row, since types do not depend on rows.
        derivation.kept(derivation._with_columns(first_row, expressions))
        return derivation

    def apply(self, table: Table, optional: Collection[str] = ()) -> Table:
        """The table with the derived columns after its own.

        A table that lacks what a column is made from must hold that column itself, unless it is `optional`.
        """
        if not self.expressions:
            return table
        table = without_derived(table)
        possible = []
        for name in self.expressions:
            absent = [column for column in self.file_columns([name]) if not table.match(column)]
            if not absent:
                possible.append(name)
            elif not table.match(name) and name not in self._needed(optional):
                raise InputError(
                    f"The model derives {name!r} from a column that is absent: {absent[0]!r}. "
                    "Add it, even if its cells are empty."
                )
        return self._with_columns(table, possible)

    def kept(self, table: Table) -> Mask:
        """The rows that the filter keeps, of a table that has its derived columns."""
        if not self.condition:
            return np.ones(len(table), bool)
        table = without_derived(table)
        scope = self._scope(table, self._needed(_names_in(FILTER, self.condition)))
        with _named_faults(FILTER, self.condition):
            return rows_where(self.condition, scope)

    def filter_expressions(self) -> dict[str, str]:
        """The derived columns that the filter uses, directly or through others."""
        needed = self._needed(_names_in(FILTER, self.condition))
        return {name: text for name, text in self.expressions.items() if name in needed}

    def only(self, columns: Iterable[str]) -> Self:
        """What is needed to work out these columns in new rows, which are never filtered.

        The missing codes of the filter's columns stay too, because scoring applies the filter again.
        """
        needed = self._needed(name for name in columns if name in self.expressions)
        filtered = self._needed(_names_in(FILTER, self.condition)) if self.condition else []
        coded = [reading.name for reading in self.readings if reading.missing_codes]
        stay = {*needed, *set(filtered).intersection(coded)}
        return replace(
            self,
            expressions={name: text for name, text in self.expressions.items() if name in needed},
            condition="",
            readings=tuple(reading for reading in self.readings if reading.name in stay),
        )

    def file_columns(self, columns: Iterable[str]) -> list[str]:
        """The columns that a file must have for these, some of which may be derived."""
        return [name for name in self._needed(columns) if name not in self.expressions]

    def leaks(self, inputs: Iterable[str], targets: Collection[str], keep: Collection[str]) -> dict[str, str]:
        """The inputs to set aside because a derived target is made from them, each with the reason.

        Raises `InputError` for an input that is made from a target.
        """
        found = {}
        for name in inputs if self.expressions else ():
            sources = set(map(name_key, self._needed([name])))
            for target in targets:
                if name in self.expressions and name_key(target) in sources:
                    raise InputError(
                        f"The derived column {name!r} is made from the target {target!r}, so it cannot be an "
                        "input. Remove it from data.derive, or list it in data.ignore."
                    )
                ingredients = self.file_columns([target]) if target in self.expressions else []
                hidden = set(map(name_key, ingredients)) - set(map(name_key, keep))
                if sources & hidden and name not in keep:
                    found[name] = f"part of what the target {target!r} is made from"
        return found

    def _with_readings(self, table: Table, data: Data) -> Self:
        """Settle how the file's columns that the expressions use are read."""
        used = {name for setting, text in self._texts() for name in _names_in(setting, text)}
        names, scope = sorted(used - set(self.expressions)), Scope(table, data)
        readings = tuple(scope.reading(name) for name in names if table.match(name))
        if data.detect_missing:
            readings = tuple(self._with_sentinels(reading, table, data) for reading in readings)
        return replace(self, readings=readings)

    def _with_sentinels(self, reading: Reading, table: Table, data: Data) -> Reading:
        """The reading with the column's undeclared missing codes.

        All rows are searched, because the filter and the derived columns come before the split.
        """
        column, key = table.match(reading.name) or reading.name, name_key(reading.name)
        settled = map(name_key, [*data.missing_codes, *table.missing_codes, *data.categories])
        if reading.kind != "number" or key in settled:
            return reading
        values = reading.read(table, column).values
        is_target = key in map(name_key, [*data.targets, *self.file_columns(self.targets)])
        # An expression such as `age != -999` deals with the code itself, and would not match a blank.
        named = self._constants_beside(key)
        codes = [code for code in find_sentinels(values, is_target=is_target) if code not in named]
        return with_codes(table, column, reading, values, codes)

    def _constants_beside(self, key: str) -> set[float | str]:
        """The constants of the expressions that use the column with this name key."""
        return {
            node.value
            for setting, text in self._texts()
            if key in map(name_key, _names_in(setting, text))
            for node in walk(parse(text))
            if isinstance(node, Constant)
        }

    def _texts(self) -> Iterator[tuple[str, str]]:
        yield from ((f"data.derive.{name}", text) for name, text in self.expressions.items())
        if self.condition:
            yield FILTER, self.condition

    def _needed(self, columns: Iterable[str]) -> list[str]:
        """These columns and all that they are made from."""
        needed = dict.fromkeys(columns)
        for name, text in reversed(self.expressions.items()):
            if name in needed:
                needed |= dict.fromkeys(_names_in(f"data.derive.{name}", text))
        return list(needed)

    def _with_columns(self, table: Table, names: Collection[str]) -> Table:
        scope = self._scope(table, names)
        derived = {name: scope.value(name).cells() for name in names}
        # A file that `predict` or the app wrote may hold a derived column. It is worked out anew.
        own = {name: cells for name, cells in table.columns.items() if name not in derived}
        return replace(table, columns=own | derived, derived=tuple(derived))

    def _scope(self, table: Table, names: Collection[str]) -> Scope:
        """A scope in which the derived columns among `names` are defined."""
        scope = Scope(table, readings=self.readings)
        for name, text in self.expressions.items():
            if name in names:
                with _named_faults(f"data.derive.{name}", text):
                    value = evaluate(text, scope)
                scope.define(name, _label(value, text, scope) if name in self.targets else value)
        return scope


def trial_scope(expression: str, table: Table, data: Data) -> Scope:
    """The table as `expression` would see it if it were added to the settings, missing codes and all."""
    derived = {name: text for name, text in data.derive.items() if text.strip()}
    trial = Derivation(derived | {"": expression}, data.filter.strip())
    return Scope(table, data, trial._with_readings(table, data).readings)


def with_derived(table: Table, data: Data) -> Table:
    """The table with the columns of `data.derive`, in place of any that were derived before."""
    return Derivation.fit(table, data).apply(without_derived(table))


def without_derived(table: Table) -> Table:
    """The table as its file has it."""
    own = table.only(name for name in table.names if name not in table.derived)
    return replace(own, derived=()) if table.derived else table


def _label(value: Value, expression: str, scope: Scope) -> Value:
    """A derived target. `price > 100` is false for a blank price, but such a row has no label to learn."""
    nodes = list(walk(parse(expression)))
    if any(isinstance(node, Operation) and node.name in ("blank", "fill") for node in nodes):
        return value
    unknown = np.zeros(len(scope), bool)
    for node in nodes:
        if isinstance(node, ColumnName):
            unknown |= scope.value(node.name).blank
    return choose(unknown, Value.of_constant("", len(scope)), value)


def _names_in(setting: str, expression: str) -> list[str]:
    with _named_faults(setting, expression):
        return [node.name for node in walk(parse(expression)) if isinstance(node, ColumnName)]


@contextmanager
def _named_faults(setting: str, expression: str) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        raise error.within(setting, expression) from None
