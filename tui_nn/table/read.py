"""Open a table of any format, whole or a part at a time."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, TextIO

import pandas as pd
import pyarrow as pa

from tui_nn.settings import Data, InputError, nearest
from tui_nn.table.cells import Table, join
from tui_nn.table.formats.delimited import read_delimited
from tui_nn.table.formats.typed import from_frame, read_parquet

Source = Path | str | pd.DataFrame


def read_table(source: Source, data: Data, expected: Collection[str] = ()) -> Table:
    """The whole table. "-" is standard input, and `expected` are column names that a model looks for."""
    return join(list(read_chunks(source, data, expected)))


def read_chunks(source: Source, data: Data, expected: Collection[str] = ()) -> Iterator[Table]:
    """The table in parts of bounded size, where its format allows."""
    empty = True
    for part in (
        [from_frame(source)] if isinstance(source, pd.DataFrame) else _read_file(source, data, expected)
    ):
        if part.columns and len(part):
            empty = False
            yield part
    if empty:
        raise InputError("The table has no rows. It needs a row of values for each case.")


def _read_file(source: Path | str, data: Data, expected: Collection[str]) -> Iterator[Table]:
    path = Path(source).expanduser()
    try:
        if path.suffix.lower() in (".parquet", ".pq"):
            yield from read_parquet(path)
        else:
            with _open_text(path, data.encoding) as text:
                yield from read_delimited(text, data, expected)
    except FileNotFoundError:
        siblings = (str(sibling) for sibling in path.parent.glob("*"))
        raise InputError(f"There is no file {str(path)!r}. {nearest(str(path), siblings)}") from None
    except UnicodeError:
        raise InputError(
            f"{path.name} is not {data.encoding} text. If it is a table, set data.encoding, "
            "such as to cp1252 or utf-16."
        ) from None
    except (OSError, EOFError, zlib.error, pa.ArrowInvalid) as error:
        raise InputError(
            f"{path.name} cannot be read: {getattr(error, 'strerror', None) or error}."
        ) from None


def _open_text(path: Path, encoding: str) -> TextIO:
    stream: IO[bytes] | gzip.GzipFile
    if str(path) == "-":
        stream = sys.stdin.buffer
    else:
        stream = gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")
    try:
        return io.TextIOWrapper(stream, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
    except LookupError:
        raise InputError(f"data.encoding: there is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
