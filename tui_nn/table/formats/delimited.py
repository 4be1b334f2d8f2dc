"""CSV and its kin, read a block of lines at a time."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tui_nn.settings import Data
from tui_nn.table.cells import Table
from tui_nn.table.formats.decimal import with_decimal
from tui_nn.table.formats.dialect import find_dialect, split_records
from tui_nn.table.formats.layout import HEAD, Layout, filled_width, from_records

BLOCK = 1 << 22


def read_delimited(text: TextIO, data: Data, expected: Collection[str]) -> Iterator[Table]:
    block = _next_block(text)
    lines = _lines(block)
    head = list(islice(lines, HEAD + (data.header if isinstance(data.header, int) else 0)))
    separator, layout, table = find_dialect(head, data, expected)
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
    for start, cells, after in split_records(chain(_lines(block), text), separator, line):
        if filled_width(cells):
            records.append((start, cells))
        if after >= end:
            break
    return from_records(records, layout.names), after
