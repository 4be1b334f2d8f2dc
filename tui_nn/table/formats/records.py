"""Rows that are read one at a time, and the parts of a table that they make."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa

from tui_nn.settings import InputError
from tui_nn.table.cells import Table

PART_CELLS = 1 << 18
Record = tuple[int, list[str]]
"""A row's first line, from 1, and its cells."""


def in_parts(records: Iterator[Record], names: list[str]) -> Iterator[Table]:
    """The rows as tables of bounded size. One with too few or too many cells is refused by its line."""
    while part := list(islice(records, PART_CELLS // (len(names) or 1))):
        for line, cells in part:
            if len(cells) < len(names) or filled_width(cells) > len(names):
                raise InputError(
                    f"Line {line} has {len(cells)} cells, but the table has {len(names)} columns. "
                    "Mend that line, or set data.separator or data.header."
                )
        lines, rows = zip(*part, strict=True)
        columns = (pa.chunked_array([cells], pa.string()) for cells in zip(*rows, strict=False))
        yield Table(dict(zip(names, columns, strict=False)), lines=np.array(lines, np.intp))


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is not empty."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)
