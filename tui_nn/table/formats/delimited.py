"""CSV and its kin, read a block of lines at a time."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Table
from tui_nn.table.columns.numbers import looks_numeric
from tui_nn.table.formats.decimal import with_decimal
from tui_nn.table.formats.layout import HEAD, Layout, Record, filled_width, find_layout, from_records

BLOCK = 1 << 22
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
csv.field_size_limit(1 << 24)


def read_delimited(text: TextIO, data: Data, expected: Collection[str]) -> Iterator[Table]:
    block = _next_block(text)
    lines = _lines(block)
    head = list(islice(lines, HEAD + (data.header if isinstance(data.header, int) else 0)))
    if any("\0" in line for line in head):
        raise InputError(
            "The file is binary, or text in another encoding. Save it as CSV, or set data.encoding."
        )
    if stated := re.fullmatch(r'"?sep=(.)"?\W*', head[0] if head else "", re.IGNORECASE):
        head[0] = "\n"
    counts = _asnn_counts(head, data)
    separator = " " if counts else _separator(head, data.separator, stated[1] if stated else "")
    records = _head_records(head, separator)
    layout = find_layout(records[bool(counts) :], False if counts else data.header, expected)
    table = Table({}, list(layout.notes), counts=counts)
    if separator != "," and data.separator == "auto":
        table.notes.append(f"Cells are separated by {SEPARATORS.get(separator, separator)} (data.separator).")
    line = layout.first_line
    block = block[sum(map(len, islice(_lines(block), line - 1))) :]
    while block:
        part, line = _quickly(block, separator, layout, line) or _carefully(
            block, text, separator, layout, line
        )
        if not table.columns:
            table = with_decimal(replace(table, columns=part.columns), data, separator == ",", bool(expected))
        yield replace(table, columns=part.columns, lines=part.lines)
        block = _next_block(text)


def _next_block(text: TextIO) -> str:
    block = text.read(BLOCK) + text.readline(16 * BLOCK)
    return block if block.endswith("\n") or not block else block + "\n"


def _lines(block: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(".*\n", block))


def _records(lines: Iterable[str], separator: str, line: int) -> Iterator[tuple[int, list[str], int]]:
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
        for line, cells, _ in _records(head, separator, 1):
            if filled_width(cells):
                records.append((line, cells))
    except InputError:
        if len(head) < HEAD:  # Otherwise the quote may close further down.
            raise
    return records


def _separator(head: list[str], chosen: str, stated: str) -> str:
    if chosen != "auto":
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(chosen, chosen)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise InputError(f"data.separator must be one character, tab or space, not {chosen!r}.")
        return separator
    present = [separator for separator in SEPARATORS if any(separator in line for line in head)]
    fits = {separator: _fit(head, separator) for separator in present}
    return stated or max((mark for mark in present if fits[mark]), key=fits.__getitem__, default=",")


def _fit(head: list[str], separator: str) -> float:
    """How well a separator cuts the lines: into equally many cells, and clean ones."""
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend(cells for _, cells, _ in _records(head, separator, 1) if filled_width(cells))
    widths = Counter(len(cells) for cells in rows[len(rows) // 2 :])
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    prose = separator == " " and len(widths) > 1 and not any(map(looks_numeric, rows[-1]))
    if width < 2 or prose:
        return 0
    even = sum(width in (len(cells), filled_width(cells), len(cells) + 1) for cells in rows) / len(rows)
    cells = [cell for cells in rows[-20:] for cell in cells[:50]]
    torn = sum(bool(re.search(r'[\t;|"]|,\S|,$', cell)) and not looks_numeric(cell) for cell in cells)
    torn += sum(separator == "," and bool(re.fullmatch(r"\d+ +-?\d+", cell)) for cell in cells)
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


def _quickly(block: str, separator: str, layout: Layout, line: int) -> tuple[Table, int] | None:
    """Arrow's reader, for a block in which every line is one whole row."""
    if separator == " " or ('"' in block and f'{separator} "' in block):
        return None
    names, encoded = layout.names, block.encode()
    trailing = encoded.count(separator.encode(), 0, end := encoded.index(b"\n")) == len(names)
    spare = [""] if trailing and encoded[end - 1 : end] == separator.encode() else []
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(encoded),
            pyarrow.csv.ReadOptions(
                column_names=names + spare, block_size=min(max(BLOCK // 4, 1000 * end), len(encoded) + 1)
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values='"' in block, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names + spare, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if len(cells) != encoded.count(b"\n") or cells.columns[-1][-1].as_py().endswith("\n"):
        return None
    if spare and pc.any(pc.not_equal(cells[""], "")).as_py():
        return None
    filled = np.zeros(len(cells), bool)
    for column in cells.columns:
        filled |= np.asarray(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
        if filled.all():
            break
    else:
        cells = cells.filter(filled)
    columns = dict(zip(names, cells.columns, strict=False))
    return Table(columns, lines=line + np.flatnonzero(filled)), line + len(filled)


def _carefully(block: str, text: TextIO, separator: str, layout: Layout, line: int) -> tuple[Table, int]:
    """Python's reader, which knows each row's line and reads on past the block to the end of a cell."""
    end = after = line + block.count("\n")
    records = []
    for start, cells, after in _records(chain(_lines(block), text), separator, line):
        if filled_width(cells):
            records.append((start, cells))
        if after >= end:
            break
    return from_records(records, layout.names), after
