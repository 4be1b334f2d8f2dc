"""Write an Excel workbook of one sheet."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from tui_nn.settings import InputError

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_576, 16_384, 32_767
_SURVIVES_AS_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9]\d*)(\.\d*[1-9])?", re.ASCII)


def write_xlsx(parts: Iterator[pa.Table], path: Path) -> None:
    first = next(parts)
    rows = (row for part in chain([first], parts) for row in zip(*part.to_pydict().values(), strict=True))
    # Zipped in memory, because the library hides a full disk behind an error of its own.
    zipped = io.BytesIO()
    with TemporaryDirectory() as scratch:
        book = Workbook(zipped, {"constant_memory": True, "nan_inf_to_errors": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(chain([first.column_names], rows)):
            for place, cell in enumerate(row):
                if _put(sheet, line, place, cell):
                    raise InputError(
                        f"A sheet holds {SHEET_ROWS:,} rows, {SHEET_COLUMNS:,} columns and "
                        f"{SHEET_CELL:,} characters in a cell. This table has more. Write .csv or .parquet."
                    )
        # Closing zips all the rows, so a book that was cut short is only thrown away, with its scratch files.
        book.close()
    path.write_bytes(zipped.getbuffer())


def _put(sheet: Worksheet, line: int, place: int, cell: Any) -> int:
    """The library's code: 0, unless the cell does not fit."""
    text = "" if cell is None else str(cell)
    if isinstance(cell, float) or (line and len(text) < 16 and _SURVIVES_AS_NUMBER.fullmatch(text)):
        return sheet.write_number(line, place, float(cell))
    return sheet.write_string(line, place, text) if text else 0
