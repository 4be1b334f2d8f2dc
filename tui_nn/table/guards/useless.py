"""Inputs that cannot help, judged on training rows only."""

import re
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.table.cells import Rows

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|idx|no|nr|number|serial|row)\.?$|^id[\W_])|[a-z]I[dD]$"
)
_TIME_NAME = re.compile(r"year|month|week|day|time|date|age", re.IGNORECASE)


def useless(name: str, column: Any, rows: Rows) -> str:
    """Why a column cannot be an input, judged on these rows, or ""."""
    head = column[rows[:100]]
    is_category = isinstance(column, pd.Categorical)
    if column.dtype.kind == "f" and np.nanmax(head % 1, initial=0) > np.nanmin(head % 1, initial=1):
        return ""  # Fractions that vary, which is the usual case.
    known = ~pd.isna(column)[rows]
    values = (column.codes if is_category else column)[rows[known]]
    if not len(values):
        return "empty"
    if (values == values[0]).all():
        return "constant" if known.all() else ""
    if is_category:
        once = np.bincount(values) == 1
        if len(values) < 6 or once.sum() < 0.8 * len(values):
            return ""
        words = np.mean([text.count(" ") + 1 for text in column.categories[:100]])
        return "free text" if words > 3 else "an ID: nearly every row has its own value"
    if values.dtype.kind != "f" or len(values) < 5 or (values % 1).any():
        return ""
    steps, timed = np.diff(values), _TIME_NAME.search(name)
    if (steps == np.diff(rows[known])).all() and not timed:
        return "a row number"
    distinct = len(pd.unique(values)) / len(values)
    if _ID_NAME.search(name) and distinct > (0.5 if "id" in name.lower() else 0.99):
        return "an ID, by its name and its many different whole numbers"
    if distinct == 1 and len(values) >= 50 and not timed and (steps > 0).all():
        return "an ID: whole numbers that rise with every row"
    return ""
