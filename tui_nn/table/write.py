"""Write a table as CSV, xlsx or Parquet, with its text kept as text."""

import gzip
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa

from tui_nn.atomic import atomic_write
from tui_nn.progress import no_progress
from tui_nn.settings import InputError
from tui_nn.table.cells import distinct_names, printable
from tui_nn.table.formats.csv_text import csv_text
from tui_nn.table.formats.typed import PARQUET, to_arrow

PART_CELLS, SHEET_PART_CELLS = 1 << 20, 1 << 15


def write_table(
    frames: Iterable[pd.DataFrame], path: Path | None, on_rows: Callable[[int], None] = no_progress
) -> None:
    """The frames as one table, in the format that the name ends in. With no path, CSV on standard output.

    `on_rows` is told how many rows are written so far, and may raise to cancel.
    """
    tables = map(_to_arrow, frames)
    if path is None:
        for text in csv_text(_parts(tables, PART_CELLS, on_rows), ","):
            # As UTF-8, like a file, whatever the locale.
            sys.stdout.buffer.write(printable(text.decode(), but="\t\n").encode())
        return
    suffix = path.suffix.lower()
    if suffix not in ("", ".csv", ".tsv", ".txt", ".gz", ".xlsx", *PARQUET):
        raise InputError(f"A table cannot be written as {suffix}. End the name in .csv, .xlsx or .parquet.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{str(path)!r} cannot be written. Name a file in a folder that exists.")
    with atomic_write(path) as partial:
        if suffix == ".xlsx":
            from tui_nn.table.formats.xlsx import write_xlsx

            write_xlsx(_parts(tables, SHEET_PART_CELLS, on_rows), partial)
        elif suffix in PARQUET:
            _write_parquet(_parts(tables, PART_CELLS, on_rows), partial)
        else:
            with gzip.open(partial, "wb", 3) if suffix == ".gz" else partial.open("wb") as file:
                file.writelines(
                    csv_text(_parts(tables, PART_CELLS, on_rows), "\t" if suffix == ".tsv" else ",")
                )


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    columns = (to_arrow(column) for _, column in frame.items())
    plain = [cells if pa.types.is_primitive(cells.type) else cells.cast(pa.string()) for cells in columns]
    return pa.table(plain, distinct_names(map(str, frame.columns)))


def _parts(tables: Iterable[pa.Table], cells: int, on_rows: Callable[[int], None]) -> Iterator[pa.Table]:
    rows = 0
    for table in tables:
        size = 1 + cells // table.num_columns
        for start in range(0, len(table) or 1, size):
            part = table.slice(start, size)
            yield part
            rows += len(part)
            on_rows(rows)


def _write_parquet(parts: Iterator[pa.Table], path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(parts)
    # Most columns have too many different values for a dictionary, which is slow to give up.
    with ParquetWriter(path, first.schema, use_dictionary=False) as writer:
        for part in chain([first], parts):
            writer.write_table(part.cast(first.schema))
