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
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_array(cells)
    return hashes
