"""The rows that the Data screen looks through."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from tui_nn.table import Table, distinct_names
from tui_nn.table.expressions import Scope


@dataclass(frozen=True, eq=False)
class RowSet:
    """A table with each row's number in its file, from 1, and the `target` that plots are set against."""

    scope: Scope
    numbers: np.ndarray
    title: str
    target: str = ""

    @classmethod
    def beside(cls, table: Table, rows: np.ndarray, columns: dict[str, list[str]], title: str) -> Self:
        """Some rows of a table, after further `columns` of text."""
        taken = table.take(rows)
        names = distinct_names([*taken.names, *columns])[len(taken.names) :]
        added = {
            name: pa.chunked_array([cells], pa.string())
            for name, cells in zip(names, columns.values(), strict=True)
        }
        return cls(Scope(replace(taken, columns=added | taken.columns)), rows + 1, title, names[0])

    @property
    def table(self) -> Table:
        """The cells."""
        return self.scope.table
