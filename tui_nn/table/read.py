"""Open a table of any format, whole or a part at a time."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from os.path import expanduser
from pathlib import Path
from typing import BinaryIO, TextIO

import pandas as pd
import pyarrow as pa

from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import Data, InputError, nearest
from tui_nn.table.cells import Table, join
from tui_nn.table.formats.arff import read_arff
from tui_nn.table.formats.decimal import with_decimal
from tui_nn.table.formats.delimited import read_delimited
from tui_nn.table.formats.typed import PARQUET, from_frame, parquet_bytes, read_parquet
from tui_nn.table.limits import check_memory

Source = Path | str | pd.DataFrame
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ROOM_TO_WORK = 3
"""A table is read only if the memory would hold it this many times: as cells, as values and as features."""


def read_table(
    source: Source, data: Data, expected: Collection[str] = (), on_progress: OnProgress = no_progress
) -> Table:
    """The whole table. "-" is standard input, and `expected` are column names that a model looks for."""
    if not isinstance(source, pd.DataFrame):
        path = _path(source)
        with _worded_faults(path, data):
            if path.is_file():
                size = parquet_bytes(path) if path.suffix.lower() in PARQUET else path.stat().st_size
                check_memory(ROOM_TO_WORK * size, path.name)
    parts, size = [], 0
    for part in read_chunks(source, data, expected, on_progress):
        parts.append(part)
        size += part.size
        check_memory(ROOM_TO_WORK * size, "The part of the table read so far")
    return join(parts)


def read_chunks(
    source: Source, data: Data, expected: Collection[str] = (), on_progress: OnProgress = no_progress
) -> Iterator[Table]:
    """The table in parts of bounded size, where its format allows."""
    empty = True
    parts: Iterable[Table]
    if isinstance(source, pd.DataFrame):
        parts = [with_decimal(from_frame(source), data, point_is_usual=True, for_model=bool(expected))]
    else:
        parts = _read_file(_path(source), data, expected, on_progress)
    for part in parts:
        if part.columns and len(part):
            empty = False
            yield replace(part, date_order=data.date_order)
    if empty:
        raise InputError("The table has no rows. It needs a row of values for each case.")


def _path(source: Path | str) -> Path:
    return Path(expanduser(source))  # noqa: PTH111  Path.expanduser raises for a name such as ~data.csv.


def _read_file(path: Path, data: Data, expected: Collection[str], on_progress: OnProgress) -> Iterator[Table]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with _worded_faults(path, data), _opened(path) as file:
        if suffix in PARQUET:
            yield from read_parquet(path, on_progress)
        elif suffix in WORKBOOKS:
            from tui_nn.table.formats.workbook import read_workbook

            yield from read_workbook(path, data, expected, on_progress)
        elif suffix in (".sav", ".zsav"):
            from tui_nn.table.formats.spss import read_spss

            yield read_spss(path, on_progress)
        else:
            share_read = partial(_share_read, file, path)
            with _as_text(file, path, data.encoding) as text:
                if suffix == ".arff":
                    for part in read_arff(text):
                        on_progress(share_read())
                        yield part
                else:
                    yield from read_delimited(text, data, expected, share_read, on_progress)


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")


def _share_read(file: BinaryIO, path: Path) -> float:
    """0 for a pipe, whose size is not known."""
    return file.tell() / max(path.stat().st_size, file.tell()) if path.is_file() and file.seekable() else 0


def _as_text(file: BinaryIO, path: Path, encoding: str) -> TextIO:
    try:
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        return (
            gzip.open(file, "rt", encoding=encoding)
            if path.suffix.lower() == ".gz"
            else io.TextIOWrapper(file, encoding)
        )
    except LookupError:
        raise InputError(f"data.encoding: there is no encoding {encoding!r}. Try cp1252 or utf-16.") from None


@contextmanager
def _worded_faults(path: Path, data: Data) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        siblings = (str(sibling) for sibling in path.parent.glob("*"))
        raise InputError(f"There is no file {str(path)!r}. {nearest(str(path), siblings)}") from None
    except UnicodeError:
        raise InputError(
            f"{path.name} is binary, or not {data.encoding} text. If it is a table, set data.encoding, "
            "such as to cp1252 or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        raise InputError(
            f"{path.name} cannot be read: {getattr(error, 'strerror', None) or error}."
        ) from None
