"""Open a table of any format, whole or a part at a time."""

import codecs
import gzip
import io
import sys
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import BinaryIO, TextIO

import pandas as pd
import pyarrow as pa

from tui_nn.progress import OnProgress, in_turn, no_progress
from tui_nn.settings import Data, InputError, nearest
from tui_nn.table.cells import Table, join
from tui_nn.table.formats.arff import read_arff
from tui_nn.table.formats.decimal import with_decimal
from tui_nn.table.formats.delimited import read_delimited
from tui_nn.table.formats.json_rows import read_json
from tui_nn.table.formats.parquet import parquet_bytes, parquet_files, read_parquet
from tui_nn.table.formats.suffixes import JSON_LINES, SPSS, SQLITE, STATA, WORKBOOKS, format_suffix
from tui_nn.table.formats.typed import PARQUET, from_frame
from tui_nn.table.limits import check_memory
from tui_nn.table.several import stack_tables

Source = Path | str | Sequence[Path | str] | pd.DataFrame
"""A file, a folder of Parquet parts, "-" for standard input, a list of files, or a frame."""
ROOM_TO_WORK = 3
"""A table is read only if the memory would hold it this many times: as cells, as values and as features."""


def read_table(
    source: Source, data: Data, expected: Collection[str] = (), on_progress: OnProgress = no_progress
) -> Table:
    """The whole table. `expected` are column names that a model looks for."""
    for path in _paths(source):
        with _worded_faults(path, data):
            if path.is_dir() or path.suffix.lower() in PARQUET:
                check_memory(ROOM_TO_WORK * parquet_bytes(path), path.name)
            # A database may hold other tables too, so its size says nothing of this one's.
            elif path.is_file() and format_suffix(path) not in SQLITE:
                check_memory(ROOM_TO_WORK * path.stat().st_size, path.name)
    parts, size = [], 0
    for part in read_chunks(source, data, expected, on_progress):
        parts.append(part)
        size += part.size
        check_memory(ROOM_TO_WORK * size, "The part of the table read so far")
    return parts[0] if len(parts) == 1 else join(parts)


def read_chunks(
    source: Source, data: Data, expected: Collection[str] = (), on_progress: OnProgress = no_progress
) -> Iterator[Table]:
    """The table in parts of bounded size, where its format allows."""
    empty = True
    parts: Iterable[Table]
    if isinstance(source, pd.DataFrame):
        parts = [_with_mark(from_frame(source, data.reading_version), data, expected)]
    elif len(paths := _paths(source)) == 1:
        parts = _read_file(paths[0], data, expected, on_progress)
    else:
        parts = [_read_files(paths, data, expected, on_progress)]
    for part in parts:
        if part.columns and len(part):
            empty = False
            yield replace(part, date_order=data.date_order)
    if empty:
        raise InputError("The table has no rows. It needs a row of values for each case.")


def source_files(source: Source) -> list[Path]:
    """Every file that a source's rows come from, in order."""
    return [file for path in _paths(source) for file in parquet_files(path)]


def _paths(source: Source) -> list[Path]:
    if isinstance(source, pd.DataFrame):
        return []
    names = [source] if isinstance(source, str | PathLike) else source
    # Path.expanduser raises for a name such as ~data.csv.
    return [Path(expanduser(name)) for name in names]  # noqa: PTH111


def _read_files(paths: list[Path], data: Data, expected: Collection[str], on_progress: OnProgress) -> Table:
    if not paths:
        raise InputError("The list of files is empty. Name a table in data.path.")
    if repeated := [path for path, count in Counter(path.resolve() for path in paths).items() if count > 1]:
        raise InputError(f"{repeated[0].name} is listed twice, so its rows would count twice. List it once.")
    has_namesakes = len({path.name for path in paths}) < len(paths)
    names = [f"{path.parent.name}/{path.name}" if has_namesakes else path.name for path in paths]
    tables: list[Table] = []
    for name, (path, step) in zip(names, in_turn(paths, on_progress), strict=True):
        try:
            tables.append(read_table(path, data, expected, step))
        except InputError as error:
            raise InputError(str(error) if path.name in str(error) else f"{name}: {error}") from None
        check_memory(ROOM_TO_WORK * sum(table.size for table in tables), "The files read so far")
    return stack_tables(tables, names)


def _read_file(path: Path, data: Data, expected: Collection[str], on_progress: OnProgress) -> Iterator[Table]:
    """One file's table, in parts. A format whose library is slow to load is imported only when needed."""
    with _worded_faults(path, data):
        if str(path) != "-":
            path.stat()  # A missing file then raises the same error, whatever its format.
        suffix = PARQUET[0] if path.is_dir() else format_suffix(path)
        if suffix in PARQUET:
            for part in read_parquet(path, data.reading_version, on_progress):
                yield _with_mark(part, data, expected) if data.reading_version > 1 else part
        elif suffix in WORKBOOKS:
            from tui_nn.table.formats.workbook import read_workbook

            yield from read_workbook(path, data, expected, on_progress)
        elif suffix in SPSS:
            from tui_nn.table.formats.labelled import read_spss

            yield read_spss(path, data.reading_version, on_progress)
        elif suffix in STATA:
            from tui_nn.table.formats.labelled import read_stata

            yield _with_mark(read_stata(path, on_progress), data, expected)
        elif suffix in SQLITE:
            from tui_nn.table.formats.sqlite import read_sqlite

            yield _with_mark(read_sqlite(path, data.table, on_progress), data, expected)
        else:
            yield from _read_text(path, suffix, data, expected, on_progress)


def _read_text(
    path: Path, suffix: str, data: Data, expected: Collection[str], on_progress: OnProgress
) -> Iterator[Table]:
    with _opened(path) as file, _as_text(file, path, data.encoding) as text:
        fraction_read = partial(_fraction_read, file, path)
        if suffix in (".json", *JSON_LINES):
            yield _with_mark(read_json(text, suffix in JSON_LINES, on_progress), data, expected)
        elif suffix == ".arff":
            yield from read_arff(text, data.reading_version, on_progress)
        else:
            yield from read_delimited(text, data, expected, fraction_read, on_progress)


def _with_mark(table: Table, data: Data, expected: Collection[str]) -> Table:
    """A typed table, with the decimal mark of the numbers that it holds as text."""
    return with_decimal(table, data, point_is_usual=True, for_model=bool(expected))


def _opened(path: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")


def _fraction_read(file: BinaryIO, path: Path) -> float:
    """How much of the file has been read. It is 0 for a pipe, whose size is not known."""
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
    """Turn the errors of reading a file into an `InputError` that names the file."""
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
