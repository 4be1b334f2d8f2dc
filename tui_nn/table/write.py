"""Write a table as CSV, xlsx, Parquet or SPSS, with its text kept as text."""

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
from tui_nn.table.cells import Cells, Table, distinct_names, printable
from tui_nn.table.formats.csv_text import csv_text
from tui_nn.table.formats.typed import PARQUET, from_frame, to_arrow

PART_CELLS = 1 << 20  # This bounds the memory that writing CSV or Parquet takes.
TEXT = ("", ".csv", ".tsv", ".txt", ".gz")


def write_table(
    frames: Iterable[pd.DataFrame],
    path: Path | None,
    on_rows: Callable[[int], None] = no_progress,
    source: Callable[[], Table | None] = lambda: None,
) -> None:
    """Write the frames as one table, in the format that the name ends in, or as CSV on standard output.

    `on_rows` is told how many rows are written so far, and may raise to cancel. `source` gives the table that
    the frames came from, once they are read, for the labels of a .sav file.
    """
    if path is None:
        for text in csv_text(_parts(map(_plain_table, frames), on_rows), ","):
            # As UTF-8, like a file, whatever the locale.
            sys.stdout.buffer.write(printable(text.decode(), but="\t\n").encode())
        return
    suffix = path.suffix.lower()
    if suffix not in (*TEXT, ".xlsx", ".sav", *PARQUET):
        raise InputError(
            f"A table cannot be written as {suffix}. End the name in .csv, .xlsx, .parquet or .sav."
        )
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{str(path)!r} cannot be written. Name a file in a folder that exists.")
    with atomic_write(path) as partial:
        if suffix in PARQUET:
            _write_parquet(_parts(map(_typed_table, frames), on_rows), partial)
        elif suffix == ".xlsx":
            from tui_nn.table.formats.xlsx import write_xlsx

            write_xlsx(_whole(frames), partial, on_rows)
        elif suffix == ".sav":
            from tui_nn.table.formats.sav import write_sav

            table = _whole(frames)
            write_sav(table, partial, source())
            on_rows(len(table))
        else:
            separator = "\t" if path.name.lower().removesuffix(".gz").endswith(".tsv") else ","
            with gzip.open(partial, "wb", 3) if suffix == ".gz" else partial.open("wb") as file:
                file.writelines(csv_text(_parts(map(_plain_table, frames), on_rows), separator))


def _typed_table(frame: pd.DataFrame) -> pa.Table:
    """Columns that Arrow backs keep their very types."""
    columns = [to_arrow(column) for _, column in frame.items()]
    return pa.table(columns, distinct_names(map(str, frame.columns)))


def _plain_table(frame: pd.DataFrame) -> pa.Table:
    """Numbers and booleans as they are, and all else as the text that reading gives it."""
    table = _typed_table(frame)
    return pa.table(list(map(_plain, table.columns)), table.column_names)


def _plain(cells: Cells) -> Cells:
    if pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type) or pa.types.is_boolean(cells.type):
        return cells
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return cells.cast(pa.string())
    return from_frame(pd.DataFrame({"cells": pd.arrays.ArrowExtensionArray(cells)})).columns["cells"]


def _whole(frames: Iterable[pd.DataFrame]) -> pa.Table:
    """A column's type depends on all its cells, so these formats are not written in parts."""
    return pa.concat_tables(map(_plain_table, frames), promote_options="permissive")


def _parts(tables: Iterable[pa.Table], on_rows: Callable[[int], None]) -> Iterator[pa.Table]:
    rows = 0
    for table in tables:
        size = 1 + PART_CELLS // table.num_columns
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
