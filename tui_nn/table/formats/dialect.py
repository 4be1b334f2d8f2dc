"""How a text file is cut into cells, found from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Table
from tui_nn.table.columns.numbers import looks_numeric
from tui_nn.table.formats.layout import HEAD, Layout, find_layout
from tui_nn.table.formats.records import Record, filled_width

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_SPACED_NUMBERS = re.compile(r" *+(?=.*\S  +\S)[-+\d.?][-+\d.?eE ]*")
csv.field_size_limit(1 << 24)


def find_dialect(head: list[str], data: Data, expected: Collection[str]) -> tuple[str, Layout, Table]:
    """The separator, the layout, and a table without cells that holds what was found."""
    if any("\0" in line for line in head):
        raise InputError(
            "The file is binary, or text in another encoding. Save it as CSV, or set data.encoding."
        )
    if stated := re.fullmatch(r'"?sep=(.)"?\W*', head[0] if head else "", re.IGNORECASE):
        head[0] = "\n"
    counts = _asnn_counts(head, data)
    chosen = stated[1] if stated and data.separator == "auto" else data.separator
    separator = " " if counts else _separator(head, chosen, data.reading_version)
    records = _head_records(head, separator)
    layout = find_layout(
        records[1:] if counts else records, False if counts else data.header, expected, data.reading_version
    )
    table = Table({}, list(layout.notes), counts=counts)
    if separator != "," and data.separator == "auto":
        table.notes.append(f"Cells are separated by {SEPARATORS.get(separator, separator)} (data.separator).")
    return separator, layout, table


def split_records(lines: Iterable[str], separator: str, line: int) -> Iterator[tuple[int, list[str], int]]:
    """Each row's first line, its cells, and the line after it."""
    if separator == " ":
        lines = (text.replace("\t", " ").strip() + "\n" for text in lines)
    # The extra line is a row of its own, unless a quote was left open.
    reader = csv.reader(chain(lines, ["\0"]), delimiter=separator, skipinitialspace=True)
    start = line
    with suppress(csv.Error):
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\n\0"):
                break
            yield start, cells, line + reader.line_num
            start = line + reader.line_num
    raise InputError(f"A quote that opens on line {start} is never closed. Close it or remove it.")


def _head_records(head: list[str], separator: str) -> list[Record]:
    records = []
    try:
        for line, cells, _ in split_records(head, separator, 1):
            if filled_width(cells):
                records.append((line, cells))
    except InputError:
        if len(head) < HEAD:  # Otherwise the quote may close further down.
            raise
    return records


def _separator(head: list[str], chosen: str, version: int) -> str:
    if chosen != "auto":
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(chosen, chosen)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError(f"data.separator must be one character, tab or space, not {chosen!r}.")
        return separator
    present = [separator for separator in SEPARATORS if any(separator in line for line in head)]
    fits = {separator: _fit(head, separator, version) for separator in present}
    return max((mark for mark in present if fits[mark]), key=fits.__getitem__, default=",")


def _fit(head: list[str], separator: str, version: int) -> float:
    """How well a separator cuts the lines: into equally many cells, and clean ones."""
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend(cells for _, cells, _ in split_records(head, separator, 1) if filled_width(cells))
    widths = Counter(len(cells) for cells in rows[len(rows) // 2 :])
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    prose = separator == " " and len(widths) > 1 and not any(map(looks_numeric, rows[-1]))
    if width < 2 or prose:
        return 0
    even = sum(width in (len(cells), filled_width(cells), len(cells) + 1) for cells in rows) / len(rows)
    cells = [cell for cells in rows[-20:] for cell in cells[:50]]
    torn = sum(bool(re.search(r'[\t;|"]|,\S|,$', cell)) and not looks_numeric(cell) for cell in cells)
    torn += sum(separator == "," and bool(re.fullmatch(r"\d+ +-?\d+", cell)) for cell in cells)
    if version > 1 and all(any(map(_SPACED_NUMBERS.fullmatch, row)) for row in rows[-20:]):
        torn = len(cells)  # Runs of spaces line up columns, which this separator leaves in one cell.
    exact = sum(len(cells) == width for cells in rows) / len(rows)
    return (even + exact) * (1 - 0.5 * torn / len(cells)) * (0.7 if separator == " " else 1)


def _asnn_counts(head: list[str], data: Data) -> tuple[int, ...]:
    """ASNN's first line counts the rows of each set. Its other lines are wider, and start with a name."""
    rows = [line.split() for line in head if line.strip()]
    if (
        data.header != "auto"
        or len(rows) < 2
        or not all(cell.isdecimal() and len(cell) < 10 for cell in rows[0])
    ):
        return ()
    counts = tuple(map(int, rows[0]))
    named = not looks_numeric(rows[1][0]) and sum(counts) == len(rows) - 1
    numbers = len(rows[1]) > 2 and all(map(looks_numeric, rows[1][1:]))
    return counts if numbers and (len(counts) != len(rows[1]) or named) else ()
