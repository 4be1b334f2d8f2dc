"""Recognise rows that repeat a training row."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def row_hashes(values: pd.DataFrame, names: Iterable[str]) -> Hashes:
    """A hash of each row's values in these columns."""
    hashes = np.zeros(len(values), np.uint64)
    for name in sorted(names):
        column = values[name]
        cells = column.array if isinstance(column.dtype, pd.CategoricalDtype) else column.to_numpy()
        if column.dtype.kind == "f":
            # Hashes are stored, and only some versions of pandas hash every zero and every NaN alike.
            cells = np.where(column.isna(), np.nan, column.to_numpy() + 0.0)
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(cells)
    return hashes
