"""CSV and its kin, read a block of lines at a time."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tui_nn.progress import OnProgress
from tui_nn.settings import Data
from tui_nn.table.cells import Table, by_name
from tui_nn.table.formats.decimal import with_decimal
from tui_nn.table.formats.dialect import find_dialect, split_records
from tui_nn.table.formats.layout import HEAD
from tui_nn.table.formats.records import Record, filled_width, in_parts
from tui_nn.threads import ahead

BLOCK = 1 << 22
Tried = Iterator[tuple[str, pa.Table | None]]
"""Blocks of lines, each with its cells if Arrow could read it."""


def read_delimited(
    text: TextIO,
    data: Data,
    expected: Collection[str],
    fraction_read: Callable[[], float],
    on_progress: OnProgress,
) -> Iterator[Table]:
    """The table in parts. `fraction_read` tells how much of the file has been read."""
    first = _next_block(text, BLOCK)
    head = list(islice(_lines(first), HEAD + (data.header if isinstance(data.header, int) else 0)))
    separator, layout, table = find_dialect(head, data, expected)
    first = first[sum(map(len, islice(_lines(first), layout.first_line - 1))) :]
    # Each column of each block has a fixed cost, so a wide table takes larger blocks.
    size = BLOCK * min(1 + len(layout.names) // 400, 4)
    blocks = chain([first], iter(lambda: _next_block(text, size), ""))

    def tried() -> Tried:
        # Blocks are read before their turn, so each carries the fraction of the file that it ends.
        read = ((block, fraction_read()) for block in blocks)
        for block, fraction, cells in ahead(
            lambda pair: (*pair, _by_arrow(pair[0], separator, layout.names)), read
        ):
            on_progress(fraction)
            yield block, cells

    for part in _parts(tried(), separator, layout.names, layout.first_line):
        if not table.columns:
            table = with_decimal(replace(table, columns=part.columns), data, separator == ",", bool(expected))
        yield replace(table, columns=part.columns, lines=part.lines)


def _next_block(text: TextIO, size: int) -> str:
    block = text.read(size)
    block += text.readline(16 * BLOCK)
    return block if block.endswith("\n") or not block else block + "\n"


def _lines(block: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(".*\n", block))


def _parts(tried: Tried, separator: str, names: list[str], line: int) -> Iterator[Table]:
    """A table for each block. Where Arrow failed, Python's reader takes over, which knows each row's line."""

    def lines_from(first: str) -> Iterator[str]:
        nonlocal line
        for block in chain([first], (block for block, _ in tried)):
            line += block.count("\n")
            yield from _lines(block)

    def records_from(block: str) -> Iterator[Record]:
        """A cell may run on into the next block, so these end only where a row and a block end together."""
        for start, cells, after in split_records(lines_from(block), separator, line):
            if filled_width(cells):
                yield start, cells
            if after == line:
                return

    for block, cells in tried:
        if cells is None:
            yield from in_parts(records_from(block), names)
        else:
            yield _without_empty_rows(cells, line)
            line += len(cells)


def _by_arrow(block: str, separator: str, names: list[str]) -> pa.Table | None:
    """The block's cells by Arrow's fast reader, or None unless every line is one whole row."""
    quoted = '"' in block
    if separator == " " or (quoted and f'{separator} "' in block):
        return None
    encoded, first = block.encode(), block[: block.index("\n")]
    spare = [""] if first.count(separator) == len(names) and first.endswith(separator) else []
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(encoded),
            pyarrow.csv.ReadOptions(
                column_names=names + spare, use_threads=False, block_size=len(encoded) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names + spare, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and (len(cells) != block.count("\n") or cells.columns[-1][-1].as_py().endswith("\n")):
        return None
    if spare and pc.any(pc.not_equal(cells[""], "")).as_py():
        return None
    return cells.drop_columns(spare)


def _without_empty_rows(cells: pa.Table, line: int) -> Table:
    empty = np.ones(len(cells), bool)
    for column in cells.columns:
        empty &= np.asarray(pc.utf8_is_space(column)) | (np.asarray(pc.binary_length(column)) == 0)
        if not empty.any():
            break
    else:
        cells = cells.filter(~empty)
    return Table(by_name(cells), lines=line + np.flatnonzero(~empty))
