"""Read a column again with more missing codes. Its reading keeps them, so new rows are read alike."""

from dataclasses import replace

import numpy as np

from tui_nn.settings import Settings
from tui_nn.table.cells import Floats, Rows, Table, spelt
from tui_nn.table.columns.kinds import InferredColumn, infer_column, told_kind
from tui_nn.table.columns.reading import Reading
from tui_nn.table.columns.sentinels import find_sentinels

MAX_CLASS_CODE = 99
"""Up to this, a code among classes may be the class "other"."""


def with_codes(table: Table, name: str, reading: Reading, values: Floats, missing: list[float]) -> Reading:
    """The reading of a number column that holds `values`, with those in `missing` as further codes."""
    codes = list(map(spelt, missing))
    if reading.unit:  # A code with a unit after it is matched as text.
        codes += table.text(name, np.flatnonzero(np.isin(values, missing)))
    return replace(reading, missing_codes=list(dict.fromkeys(reading.missing_codes + codes)))


def with_missing(table: Table, column: InferredColumn, values: list[float]) -> InferredColumn:
    """A number column in which these values are missing."""
    if not values:
        return column
    name = column.reading.name
    reading = with_codes(table, name, column.reading, column.parsed.values, values)
    return replace(column, reading=reading, parsed=reading.parse(table.columns[name]))


def without_target_codes(
    table: Table, column: InferredColumn, settings: Settings, train: Rows
) -> InferredColumn:
    """A target with its undeclared missing codes read as missing. Its kind may change with that."""
    name, data = column.reading.name, settings.data
    if column.reading.kind in ("number", "duration"):
        return with_missing(table, column, find_sentinels(column.parsed.values[train], is_target=True))
    if column.reading.kind != "category" or told_kind(table, name, data) or column.reason == "text":
        return column
    # A code may be what made whole numbers look like classes.
    numbers = replace(column.reading, kind="number").parse(table.columns[name]).values
    if not (codes := find_sentinels(numbers[train], is_target=True)):
        return column
    data = data.model_copy(update={"missing_codes": {name: codes}, "user_missing": "exclude"})
    again = infer_column(
        table, name, data, np.flatnonzero(~np.isnan(numbers)), classes=settings.member_kind.classes_only
    )
    may_be_class = again.reading.kind == "category" and any(0 < code <= MAX_CLASS_CODE for code in codes)
    return column if may_be_class else again
