"""Inputs that surely cannot help, judged on training rows only."""

import re
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.table.cells import Floats, Kind, Rows, Table
from tui_nn.table.columns.names import (
    is_code_name,
    is_counter_name,
    is_id_name,
    is_quantity_name,
    is_time_name,
)
from tui_nn.table.columns.numbers import all_whole

MIN_COUNT = 50
"""Fewer values in equal steps may be the settings of an experiment."""
MIN_EQUAL_STEPS = 0.8


def useless(name: str, kind: Kind, column: Any, rows: Rows) -> str:
    """Why a column cannot be an input, judged on these rows, or ""."""
    head = column[rows[:100]]
    is_category = isinstance(column, pd.Categorical)
    if column.dtype.kind == "f" and np.nanmax(head % 1, initial=0) > np.nanmin(head % 1, initial=1):
        return ""  # Numbers whose fractions differ are neither constant nor IDs, so the rest is not read.
    known = ~pd.isna(column)[rows]
    values = (column.codes if is_category else column)[rows[known]]
    if not len(values):
        return "empty"
    if (values == values[0]).all():
        return "constant" if known.all() else ""
    if kind == "category":
        once = np.bincount(values) == 1
        if len(values) < 6 or once.sum() < 0.8 * len(values):
            return ""
        words = np.mean([text.count(" ") + 1 for text in column.categories[:100]])
        return "free text" if words > 3 else "an ID: nearly every row has its own value"
    if kind != "number" or len(values) < 5 or not all_whole(values):
        return ""
    return _numbering(name, values, rows[known])


def is_saved_index(table: Table, name: str, column: Any, rows: Rows) -> bool:
    """Whether this is the index that a data frame was saved with: first, unnamed, and of whole numbers."""
    unnamed = name == "column_1" and "column_2" not in table.columns
    if not (unnamed or re.fullmatch(r"Unnamed: 0(\.\d+)?", name)) or column.dtype.kind != "f":
        return False
    return all_whole(column[rows]) and len(pd.unique(column[rows])) > len(rows) / 3


def may_be_id(name: str, column: Any, rows: Rows) -> bool:
    """Whether a column holds whole numbers that rise with every row, as IDs and some measurements do."""
    if column.dtype.kind != "f" or len(rows) < MIN_COUNT or is_time_name(name):
        return False
    if not (np.diff(column[rows[:MIN_COUNT]]) > 0).all():
        return False
    return all_whole(column[rows]) and bool((np.diff(column[rows]) > 0).all())


def _numbering(name: str, values: Floats, rows: Rows) -> str:
    """Why whole numbers only number the rows, or "". Unlike a measurement, a counter has equal steps."""
    steps, gaps = np.diff(values), np.diff(rows)
    if (steps == gaps).all() and not is_time_name(name):
        return "a row number"
    rises = (steps >= 0).all()
    if not (rises or is_id_name(name) or is_counter_name(name)):
        return ""
    distinct = len(pd.unique(values))
    fraction = distinct / len(values)
    if (is_id_name(name) and fraction > 0.5) or (is_counter_name(name) and fraction > 0.99):
        return "an ID, by its name and its many different whole numbers"
    if not rises or distinct < MIN_COUNT or is_quantity_name(name):
        return ""
    # A counter skips numbers where rows were deleted.
    per_row = steps / gaps
    equal_steps = np.median(per_row) > 0 and (per_row == np.median(per_row)).mean() >= MIN_EQUAL_STEPS
    # Some counters stay on each number for a few rows. So does the code of a shop in a sorted table.
    slope = (values[-1] - values[0]) / (rows[-1] - rows[0])
    repeating = slope < 1 and np.ptp(values - slope * rows) < 2 and not is_code_name(name)
    if equal_steps or repeating or is_counter_name(name):
        return "a counter that follows the order of the rows"
    return ""
