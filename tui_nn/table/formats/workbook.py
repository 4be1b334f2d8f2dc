"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tui_nn.progress import OnProgress, counted, subrange
from tui_nn.settings import Data, InputError, nearest
from tui_nn.table.cells import Table, spelt
from tui_nn.table.formats.layout import HEAD, count_named, find_layout
from tui_nn.table.formats.records import Record, filled_width, in_parts
from tui_nn.table.limits import check_memory
from tui_nn.threads import cancellable

BYTES_PER_CELL = 40
LONG_TEXT = 500
"""Copies of shorter texts stay in proportion to the cells that hold them."""
MAX_SHARED_TEXT = 200_000_000
_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d{1,10})""")
LOADING = 0.3
"""About this share of the time goes to loading the sheets, each in one call of the library."""


def read_workbook(
    path: Path, data: Data, expected: Collection[str], on_progress: OnProgress
) -> Iterator[Table]:
    def load(on_loading: OnProgress) -> tuple[CalamineSheet, list[str]]:
        with CalamineWorkbook.from_path(path) as book:
            return _choose_sheet(book, data.sheet, expected, on_loading)

    try:
        _check_size(path)
        sheet, notes = cancellable(load, subrange(on_progress, 0, LOADING))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path.name} is not a readable workbook ({error}). Save it again, or as CSV."
        ) from None
    records = _records(sheet)
    head = list(islice(records, HEAD))
    layout = find_layout(head, data.header, expected)
    rows = (record for record in chain(head, records) if record[0] >= layout.first_line)
    for part in in_parts(rows, layout.names):
        assert part.lines is not None
        subrange(on_progress, LOADING, 1)(part.lines[-1] / (sheet.total_height + 1))
        yield replace(part, notes=notes + layout.notes)


def _check_size(path: Path) -> None:
    """A sheet is held as a full grid, however few of its cells are filled."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        needed = 2 * sum(part.file_size for part in archive.infolist())
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            with archive.open(name) as part:
                if corner := re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', part.read(4096)):
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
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
    long = {place: len(text) for place, text in enumerate(texts) if len(text) > LONG_TEXT}
    if not long:
        return 0
    sheets = (archive.read(name) for name in names if "worksheets/" in name)
    return sum(long.get(int(cell[1]), 0) for sheet in sheets for cell in _SHARED_CELL.finditer(sheet))


def _choose_sheet(
    book: CalamineWorkbook, chosen: int | str, expected: Collection[str], on_progress: OnProgress
) -> tuple[CalamineSheet, list[str]]:
    names = book.sheet_names
    if chosen:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        name = str(chosen) if str(chosen) in names else by_number.get(str(chosen))
        if name is None:
            raise InputError(
                f"data.sheet: there is no sheet {chosen!r} among {names}. {nearest(str(chosen), names)}"
            )
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    sheets = [
        book.get_sheet_by_name(info.name, load_merged_cells=False)
        for info in counted(book.sheets_metadata, on_progress)
        if (info.typ, info.visible) == shown
    ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise InputError("Every visible sheet of the workbook is empty. data.sheet can name a hidden one.")
    largest = max(sheet.height * sheet.width for sheet in sheets)

    def fit(sheet: CalamineSheet) -> tuple[int, bool]:
        """Among equals the first sheet wins, but a small one is a cover or some notes."""
        found = max((count_named(cells, expected) for _, cells in islice(_records(sheet), 20)), default=0)
        return found, sheet.height * sheet.width >= largest / 5

    sheet = max(sheets, key=fit)
    others = ", ".join(repr(other.name) for other in sheets if other is not sheet)
    return sheet, [
        f"The table is on sheet {sheet.name!r}; the workbook also has {others} (data.sheet)."
    ] * bool(others)


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    for line, row in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        cells = list(map(_text, row))
        if filled_width(cells):
            yield line, cells


def _text(cell: Any) -> str:
    return spelt(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
