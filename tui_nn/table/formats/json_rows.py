"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from tui_nn.progress import OnProgress, counted
from tui_nn.settings import InputError
from tui_nn.table.cells import Table
from tui_nn.table.formats.typed import from_rows
from tui_nn.table.limits import check_columns, check_memory

BYTES_PER_CHARACTER = 12
"""What JSON takes as Python's objects."""
BYTES_PER_CELL = 24
NOT_A_TABLE = "The JSON holds no table. It needs a list of objects, or an object on each line."


def read_json(text: TextIO, by_lines: bool, on_progress: OnProgress) -> Table:
    """The whole table, since any row may bring a new column. Nested objects give columns such as a.b."""
    content = text.read()
    check_memory(BYTES_PER_CHARACTER * len(content), "The JSON")
    try:
        is_lines = by_lines and not content[:100].lstrip().startswith("[")
        rows = _lines(content, on_progress) if is_lines else _document(content, on_progress)
        if not all(isinstance(row, dict) for row in rows):
            raise InputError(NOT_A_TABLE)
        rows = [dict(_flattened(row, "")) for row in rows]
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a table.") from None
    names = list(dict.fromkeys(name for row in rows for name in row))
    # An object that is null in some rows has its columns already.
    parents = {name.rpartition(".")[0] for name in names}
    names = [name for name in names if name not in parents or any(row.get(name) is not None for row in rows)]
    check_columns(len(names))
    check_memory(BYTES_PER_CELL * len(names) * len(rows), "The JSON")
    return from_rows(rows, names)


def _lines(content: str, on_progress: OnProgress) -> list[Any]:
    rows = []
    for number, line in enumerate(counted(content.split("\n"), on_progress), 1):
        try:
            if line.strip():
                rows.append(json.loads(line))
        except ValueError as error:
            raise InputError(f"Line {number} is not valid JSON ({getattr(error, 'msg', error)}).") from None
    return rows


def _document(content: str, on_progress: OnProgress) -> list[Any]:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":  # JSON Lines are often saved as .json.
            return _lines(content, on_progress)
        raise InputError(f"Line {error.lineno} is not valid JSON ({error.msg}).") from None
    except ValueError as error:  # Such as a number with thousands of digits.
        raise InputError(f"The JSON cannot be read ({error}).") from None
    return _rows(document)


def _rows(document: Any) -> list[Any]:
    """The rows of a list of objects, of an object that holds one such list, or of pandas' other layouts."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or not document:
        raise InputError(NOT_A_TABLE)
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [_named(document["columns"], row) for row in document["data"]]
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(tables) > 1:
        raise InputError("The JSON holds several lists of objects. Save the one to use as a file of its own.")
    if tables:
        return tables[0]
    if all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if not all(isinstance(value, dict) for value in values):
        return [document]
    if not all(key.isdecimal() for key in values[0]):  # Each object is a row, under its name or number.
        return values
    row_numbers = dict.fromkeys(key for column in values for key in column)
    return [{name: column.get(key) for name, column in document.items()} for key in row_numbers]


def _named(names: list[Any], row: Any) -> Any:
    fits = isinstance(row, list) and len(row) == len(names)
    return dict(zip(map(str, names), row, strict=True)) if fits else row


def _flattened(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
