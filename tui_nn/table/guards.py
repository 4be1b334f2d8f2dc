"""Inputs that cannot help, judged on training rows only."""

import re
from typing import Any

import numpy as np
import pandas as pd

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|idx|no|nr|number|serial|row)\.?$|^id[\W_])|[a-z]I[dD]$"
)
_TIME_NAME = re.compile(r"year|month|week|day|time|date|age", re.IGNORECASE)


def useless(name: str, column: "pd.Series[Any]") -> str:
    """Why a column cannot be an input, or "". Its index holds the rows' places in the table."""
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    known = column.notna().to_numpy()
    values = (column.cat.codes if is_category else column).to_numpy()[known]
    if not len(values):
        return "empty"
    if (values == values[0]).all():
        return "constant" if known.all() else ""
    if is_category:
        once = np.bincount(values) == 1
        if len(values) < 6 or once.sum() < 0.8 * len(values):
            return ""
        words = np.mean([text.count(" ") + 1 for text in column.cat.categories[:100]])
        return "free text" if words > 3 else "an ID: nearly every row has its own value"
    if values.dtype.kind != "f" or len(values) < 5 or (values[:100] % 1).any() or (values % 1).any():
        return ""
    steps, timed = np.diff(values), _TIME_NAME.search(name)
    if (steps == np.diff(column.index.to_numpy()[known])).all() and not timed:
        return "a row number"
    distinct = len(np.unique(values)) / len(values)
    if _ID_NAME.search(name) and distinct > (0.5 if "id" in name.lower() else 0.99):
        return "an ID, by its name and its many different whole numbers"
    if distinct == 1 and len(values) >= 50 and not timed and (steps > 0).all():
        return "an ID: whole numbers that rise with every row"
    return ""
