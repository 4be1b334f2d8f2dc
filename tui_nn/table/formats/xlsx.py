"""Write an Excel workbook of one sheet."""

import io
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells
from tui_nn.table.formats.retyping import retyped

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
BATCH_CELLS = 1 << 15  # Between two reports of progress.
DATE_WIDTH = 19  # A narrower column would show a date and time as ####.
TOO_LARGE = (
    f"A sheet holds {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CHARACTERS:,} characters in a cell. "
    "This table has more. Write .csv or .parquet."
)


def write_xlsx(table: pa.Table, path: Path, on_rows: Callable[[int], None]) -> None:
    """Each column has one type. `on_rows` is told how many rows are written so far."""
    if len(table) >= MAX_ROWS or table.num_columns > MAX_COLUMNS:
        raise InputError(TOO_LARGE)
    table = pa.table([retyped(table[name], name) for name in table.column_names], table.column_names)
    # It is zipped in memory, because the library hides a full disk behind an error of its own.
    zipped = io.BytesIO()
    with TemporaryDirectory() as scratch:
        book = Workbook(zipped, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        writers = [_cell_writer(book, sheet, index, cells) for index, cells in enumerate(table.columns)]
        _write_row([sheet.write_string] * len(writers), 0, table.column_names)
        written = 0
        for batch in table.to_batches(1 + BATCH_CELLS // table.num_columns):
            for row in zip(*batch.to_pydict().values(), strict=True):
                written += 1
                _write_row(writers, written, row)
            on_rows(written)
        # Closing zips all the rows, so a book that was cut short is only thrown away, with its scratch files.
        book.close()
    path.write_bytes(zipped.getbuffer())


def _cell_writer(book: Workbook, sheet: Any, index: int, cells: Cells) -> Callable[[int, int, Any], int]:
    if pa.types.is_floating(cells.type):
        return sheet.write_number
    if pa.types.is_boolean(cells.type):
        return sheet.write_boolean
    if not pa.types.is_timestamp(cells.type):
        return sheet.write_string
    whole_days = pc.floor_temporal(cells, unit="day").equals(cells)
    style = book.add_format({"num_format": "yyyy-mm-dd" if whole_days else "yyyy-mm-dd hh:mm:ss"})
    sheet.set_column(index, index, DATE_WIDTH)
    return lambda line, column, cell: sheet.write_datetime(line, column, cell, style)


def _write_row(writers: list[Callable[[int, int, Any], int]], line: int, row: Any) -> None:
    for column, (write, cell) in enumerate(zip(writers, row, strict=True)):
        # The library answers with a code other than 0 if a cell does not fit.
        if cell is not None and cell != "" and write(line, column, cell):
            raise InputError(TOO_LARGE)
