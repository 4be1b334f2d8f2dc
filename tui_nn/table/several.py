"""The tables of several files as one, such as a file for each month."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Table, as_text, chained, is_text, map_texts
from tui_nn.table.columns.dates import date_order, with_day_first
from tui_nn.table.formats.decimal import with_point

T = TypeVar("T")


def stack_tables(tables: Sequence[Table], files: Sequence[str]) -> Table:
    """The rows of each table in turn, under the first one's columns. `files` name the tables."""
    first = tables[0]
    notes = [f"The rows are those of {len(files)} files: {', '.join(files)}."]
    for table, file in zip(tables, files, strict=True):
        notes += [f"{file}: {note}" for note in table.notes]
        if extra := [name for name in table.names if not first.match(name)]:
            notes.append(f"{file}: columns that {files[0]} lacks are left out: {', '.join(extra)}.")
    tables = [_aligned(table, file, first, files[0]) for table, file in zip(tables, files, strict=True)]
    if len({table.decimal for table in tables} - {""}) > 1:
        tables = [_with_points(table) if table.decimal == "," else table for table in tables]
    lines = [np.zeros(len(table), np.intp) if table.lines is None else table.lines for table in tables]
    return replace(
        first,
        columns={name: _stacked(name, [table.columns[name] for table in tables]) for name in first.names},
        original={},
        notes=notes,
        decimal=next((table.decimal for table in tables if table.decimal), ""),
        lines=None if all(table.lines is None for table in tables) else np.concatenate(lines),
        counts=(),
        files=tuple(files),
        origins=np.repeat(np.arange(len(tables)), list(map(len, tables))),
        kinds={name: kind for table in reversed(tables) for name, kind in table.kinds.items()},
        missing_codes={
            name: codes for table in reversed(tables) for name, codes in table.missing_codes.items()
        },
        value_labels=_value_labels(tables, files),
    )


def _aligned(table: Table, file: str, first: Table, first_file: str) -> Table:
    """The table with the first one's columns, spelt as there."""
    found = {name: table.match(name) or "" for name in first.names}
    if absent := [name for name, own in found.items() if not own]:
        raise InputError(
            f"{file} lacks a column of {first_file}: {', '.join(map(repr, absent[:10]))}. "
            "Add or rename it there, even if its cells are empty."
        )

    def renamed(by_column: dict[str, T]) -> dict[str, T]:
        return {name: by_column[own] for name, own in found.items() if own in by_column}

    return replace(
        table,
        columns=renamed(table.columns),
        kinds=renamed(table.kinds),
        missing_codes=renamed(table.missing_codes),
        value_labels=renamed(table.value_labels),
    )


def _with_points(table: Table) -> Table:
    columns = {name: map_texts(cells, with_point) for name, cells in table.columns.items() if is_text(cells)}
    return replace(table, columns=table.columns | columns, decimal=".")


def _stacked(name: str, parts: list[Cells]) -> Cells:
    if len({part.type for part in parts}) > 1:
        parts = [as_text(part) for part in parts]
    if is_text(parts[0]):
        parts = _in_one_date_order(name, parts)
    return chained(parts)


def _in_one_date_order(name: str, parts: list[Cells]) -> list[Cells]:
    """If one file writes the day first and another the month, the latter's dates are turned round."""
    if not pc.any(pc.match_substring_regex(parts[0][:200], r"^\s*\d\d?[-/.]\d\d?[-/.]\d")).as_py():
        return parts
    if not any(date_order(part, name, "month_first") == "day_first" for part in parts):
        return parts
    return [
        with_day_first(part) if date_order(part, name, "day_first") == "month_first" else part
        for part in parts
    ]


def _value_labels(tables: Sequence[Table], files: Sequence[str]) -> dict[str, dict[str, str]]:
    merged: dict[str, dict[str, str]] = {}
    for table, file in zip(tables, files, strict=True):
        for name, labels in table.value_labels.items():
            for code, label in labels.items():
                if (earlier := merged.setdefault(name, {}).setdefault(code, label)) != label:
                    raise InputError(
                        f"In column {name!r}, {code} stands for {label!r} in {file}, but for {earlier!r} "
                        "in an earlier file. Give the files the same labels."
                    )
    return merged
