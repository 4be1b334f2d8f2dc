"""Write a table as CSV, xlsx or Parquet, with its text kept as text."""

import gzip
import io
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, as_text, distinct_names, is_text
from tui_nn.table.formats.typed import PARQUET, to_arrow
from tui_nn.table.whole import whole_file

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_576, 16_384, 32_767
_FORMULA = r"^\s*[=+\-@]."
_PLAIN_LABEL = r"^\s*([=+\-/ ]+|[+-][\pL ]+|[+-][\p{Sc}\d.,' ]+([eE][+-]?\d+)? ?[%\p{Sc}]?)\s*$"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURVIVES_AS_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9]\d*)(\.\d*[1-9])?", re.ASCII)


def write_table(frames: Iterable[pd.DataFrame], path: Path | None) -> None:
    """The frames as one table, in the format that the name ends in. With no path, CSV on standard output."""
    parts = map(_to_arrow, frames)
    if path is None:
        for text in _csv(parts, ","):
            # As UTF-8, like a file, whatever the locale.
            sys.stdout.buffer.write(_CONTROL.sub(lambda code: f"\\x{ord(code[0]):02x}", text).encode())
        return
    suffix = path.suffix.lower()
    if suffix not in ("", ".csv", ".tsv", ".txt", ".gz", ".xlsx", *PARQUET):
        raise InputError(f"A table cannot be written as {suffix}. End the name in .csv, .xlsx or .parquet.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{str(path)!r} cannot be written. Name a file in a folder that exists.")
    with whole_file(path) as partial:
        if suffix == ".xlsx":
            _write_workbook(parts, partial)
        elif suffix in PARQUET:
            _write_parquet(parts, partial)
        else:
            with gzip.open(partial, "wb", 3) if suffix == ".gz" else partial.open("wb") as file:
                file.writelines(text.encode() for text in _csv(parts, "\t" if suffix == ".tsv" else ","))


def _to_arrow(frame: pd.DataFrame) -> pa.Table:
    columns = (to_arrow(column) for _, column in frame.items())
    plain = [cells if pa.types.is_primitive(cells.type) else cells.cast(pa.string()) for cells in columns]
    return pa.table(plain, distinct_names(map(str, frame.columns)))


def _csv(parts: Iterable[pa.Table], separator: str) -> Iterator[str]:
    for index, part in enumerate(parts):
        if not index:
            yield separator.join(_csv_cells(pa.array(part.column_names)).to_pylist()) + "\n"
        for batch in part.to_batches(50_000):
            columns, count = list(map(as_text, batch.columns)), len(batch)
            # Arrow compiles a pattern at every call, so all the text goes through in one.
            if worded := [place for place, cells in enumerate(batch.columns) if is_text(cells)]:
                safe = _csv_cells(pa.concat_arrays([columns[place] for place in worded]))
                for turn, place in enumerate(worded):
                    columns[place] = safe.slice(turn * count, count)
            yield "\n".join([*pc.binary_join_element_wise(*columns, separator).to_pylist(), ""])


def _csv_cells(text: Cells) -> Cells:
    # A spreadsheet would run such a cell, unless an apostrophe marks it as text.
    formula = pc.match_substring_regex(text, _FORMULA)
    if pc.any(formula).as_py():
        formula = pc.and_not(formula, pc.match_substring_regex(text, _PLAIN_LABEL))
        text = pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)
    needs_quotes = pc.match_substring_regex(text, r'[",;\t\r\n]')
    if not pc.any(needs_quotes).as_py():
        return text
    return pc.if_else(
        needs_quotes, pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', ""), text
    )


def _write_parquet(parts: Iterator[pa.Table], path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    first = next(parts)
    with ParquetWriter(path, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part.cast(first.schema))


def _write_workbook(parts: Iterator[pa.Table], path: Path) -> None:
    from xlsxwriter import Workbook

    first = next(parts)
    rows = (row for part in chain([first], parts) for row in zip(*part.to_pydict().values(), strict=True))
    # Zipped in memory, because the library hides a full disk behind an error of its own.
    zipped = io.BytesIO()
    with Workbook(zipped, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(chain([first.column_names], rows)):
            for place, cell in enumerate(row):
                text = "" if cell is None else str(cell)
                number = isinstance(cell, float) or (
                    line and len(text) < 16 and _SURVIVES_AS_NUMBER.fullmatch(text)
                )
                if (
                    sheet.write_number(line, place, float(cell))
                    if number
                    else text and sheet.write_string(line, place, text)
                ):
                    raise InputError(
                        f"A sheet holds {SHEET_ROWS:,} rows, {SHEET_COLUMNS:,} columns and "
                        f"{SHEET_CELL:,} characters in a cell. This table has more. Write .csv or .parquet."
                    )
    path.write_bytes(zipped.getbuffer())
