"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tui_nn.progress import OnProgress, counted, split_progress
from tui_nn.settings import Data, InputError, nearest
from tui_nn.table.cells import Table, spelt
from tui_nn.table.columns.clock import write_durations
from tui_nn.table.columns.numbers import decimal_mark
from tui_nn.table.formats.decimal import with_point
from tui_nn.table.formats.layout import HEAD, count_named, find_layout
from tui_nn.table.formats.ods import Area, ods_merges
from tui_nn.table.formats.records import Record, filled_width, in_parts
from tui_nn.table.limits import check_memory
from tui_nn.threads import cancellable

BYTES_PER_CELL = 40
LONG_TEXT = 500
"""Copies of shorter texts stay in proportion to the cells that hold them."""
MAX_SHARED_TEXT = 200_000_000
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,10})""")
LOADING = 0.3
"""About this fraction of the time goes to loading the sheets, each in one call of the library."""


def read_workbook(
    path: Path, data: Data, expected: Collection[str], on_progress: OnProgress
) -> Iterator[Table]:
    """One sheet's table, in parts."""
    is_ods = path.suffix.lower() == ".ods"
    with_merges = data.reading_version > 1 and not is_ods

    def load(on_loading: OnProgress) -> tuple[CalamineSheet, list[str]]:
        with CalamineWorkbook.from_path(path) as book:
            return _choose_sheet(book, data.sheet, expected, with_merges, on_loading)

    loading, reading = split_progress(on_progress, LOADING, 1 - LOADING)
    try:
        _check_size(path)
        sheet, notes = cancellable(load, loading)
        areas = sheet.merged_cell_ranges if with_merges else None
        if is_ods and data.reading_version > 1:
            areas = ods_merges(path, sheet.name)
    except (CalamineError, zipfile.BadZipFile, ParseError) as error:
        raise InputError(
            f"{path.name} is not a readable workbook ({error}). Save it again, or as CSV."
        ) from None
    has_commas = data.reading_version > 1 and _has_decimal_commas(sheet, data)
    write = _text_with_point if has_commas else _text
    if has_commas:
        notes.append("Numbers that are stored as text have a decimal comma (data.decimal).")
    layout = find_layout(
        list(islice(_records(sheet, write), HEAD)), data.header, expected, data.reading_version
    )
    # Merged cells are filled only under the header, or a merged title would look like a row of names.
    merges = [area for area in areas or () if area[0][0] + 1 >= layout.first_line]
    rows = (record for record in _records(sheet, write, merges) if record[0] >= layout.first_line)
    for part in in_parts(rows, layout.names):
        assert part.lines is not None
        reading(part.lines[-1] / (sheet.total_height + 1))
        yield replace(part, notes=notes + layout.notes, source_decimal="," if has_commas else "")


def _check_size(path: Path) -> None:
    """A sheet is held as a full grid, however few of its cells are filled."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        needed = 2 * sum(part.file_size for part in archive.infolist())
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            with archive.open(name) as part:
                if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096)):
                    width = sum((letter - 64) * 26**index for index, letter in enumerate(corner[1][::-1]))
                    needed += BYTES_PER_CELL * width * int(corner[2])
        check_memory(needed, f"The sheets of {path.name}")
        text = _shared_text_bytes(archive)
    if text > max(MAX_SHARED_TEXT, 10 * needed):
        raise InputError(
            f"{path.name} repeats long texts in so many cells that they would take {text / 1e9:,.1f} GB of "
            "memory. Delete the columns that hold them."
        )
    check_memory(needed + text, f"The sheets of {path.name}")


def _shared_text_bytes(archive: zipfile.ZipFile) -> int:
    """The size of long texts that the file stores once, when each cell has its own copy, as on loading."""
    names = archive.namelist()
    shared = b"".join(archive.read(name) for name in names if name.lower().endswith("sharedstrings.xml"))
    texts = re.split(rb"<(?:\w+:)?si\b", shared)[1:]
    long = {index: len(text) for index, text in enumerate(texts) if len(text) > LONG_TEXT}
    if not long:
        return 0
    sheets = (archive.read(name) for name in names if "worksheets/" in name)
    return sum(long.get(int(cell[1]), 0) for sheet in sheets for cell in _SHARED_CELL.finditer(sheet))


def _choose_sheet(
    book: CalamineWorkbook,
    chosen: int | str,
    expected: Collection[str],
    with_merges: bool,
    on_progress: OnProgress,
) -> tuple[CalamineSheet, list[str]]:
    names = book.sheet_names
    if chosen:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = str(chosen) if str(chosen) in names else by_number.get(str(chosen))
        if name is None:
            raise InputError(
                f"data.sheet: there is no sheet {chosen!r} among {names}. {nearest(str(chosen), names)}"
            )
        return book.get_sheet_by_name(name, load_merged_cells=with_merges), []
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    sheets = [
        book.get_sheet_by_name(info.name, load_merged_cells=with_merges)
        for info in counted(book.sheets_metadata, on_progress)
        if (info.typ, info.visible) == shown
    ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError("Every visible sheet of the workbook is empty. data.sheet can name a hidden one.")
    largest = max(sheet.height * sheet.width for sheet in sheets)

    def fit(sheet: CalamineSheet) -> tuple[int, bool]:
        """Among equals the first sheet wins, but a small one is a cover or some notes."""
        found = max(
            (count_named(cells, expected) for _, cells in islice(_records(sheet, _text), 20)), default=0
        )
        return found, sheet.height * sheet.width >= largest / 5

    sheet = max(sheets, key=fit)
    others = ", ".join(repr(other.name) for other in sheets if other is not sheet)
    note = f"The table is on sheet {sheet.name!r}; the workbook also has {others} (data.sheet)."
    return sheet, [note] if others else []


def _records(
    sheet: CalamineSheet, write: Callable[[Any], str], merges: Sequence[Area] = ()
) -> Iterator[Record]:
    """The rows that are not empty. Each cell of a merged area gets the area's value."""
    if not sheet.start:
        return
    left = sheet.start[1]  # The library leaves out empty columns on the left, but not empty rows on top.
    starting: dict[int, list[Area]] = {}
    for area in merges:
        starting.setdefault(area[0][0], []).append(area)
    filling: list[tuple[int, range, str]] = []  # Each area's last row, its columns and its value.
    for index, row in enumerate(sheet.iter_rows()):
        cells = list(map(write, row))
        filling = [fill for fill in filling if fill[0] >= index]
        for (_, first), (bottom, last) in starting.get(index, ()):
            if 0 <= first - left < len(cells):
                filling.append(
                    (bottom, range(first - left, min(last - left + 1, len(cells))), cells[first - left])
                )
        if filled_width(cells):
            for _, columns, value in filling:
                # A remark that is merged across the whole table is no value of its columns.
                if len(columns) < len(cells):
                    cells[columns.start : columns.stop] = [value] * len(columns)
            yield index + 1, cells


def _has_decimal_commas(sheet: CalamineSheet, data: Data) -> bool:
    if data.decimal != "auto" or not sheet.start:
        return data.decimal == ","
    texts = [cell for row in islice(sheet.iter_rows(), HEAD) for cell in row if isinstance(cell, str)]
    return decimal_mark(pa.array(texts, pa.string())) == ","


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return write_durations(np.array([cell.total_seconds()]), decimals=3)[0]
    return spelt(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)


def _text_with_point(cell: Any) -> str:
    """Stored numbers are written with a point, so those that are typed as text must be too."""
    return with_point(cell) if isinstance(cell, str) else _text(cell)
