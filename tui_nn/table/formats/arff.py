"""Weka's ARFF files, dense or sparse, with their comments, row weights and date formats."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TextIO

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table.cells import Kind, Table, distinct_names
from tui_nn.table.formats.records import in_parts
from tui_nn.table.limits import check_columns

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*({_QUOTED}|[^,]*)\s*,")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r"[,\s]\s*\{\s*([\d.eE+-]+)\s*\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
_STRPTIME = {"yy": "%y", "y": "%Y", "MMM": "%b", "MMMM": "%B", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A"}
_STRPTIME |= {"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"}
_STRPTIME |= {"Z": "%z", "X": "%z", "z": "%Z"}
"""The fields of Java's date formats: whole where their length matters, and otherwise by their letter."""

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind | None = None
    absent: str = "0"  # What a sparse row leaves out: 0, or the first of the declared levels.
    date_format: str = ""  # For strptime.

    def text(self, cell: str) -> str:
        """The cell, with a date in ISO's form. One that does not fit its format is left as it is."""
        if self.date_format:
            with suppress(ValueError):
                return str(datetime.strptime(cell, self.date_format))
        return cell


def read_arff(text: TextIO, version: int, on_progress: OnProgress) -> Iterator[Table]:
    """The table in parts, with any row weights as its first column. `version` is data.reading_version."""
    stripped = enumerate(map(str.strip, text), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    if version > 1:
        lines = ((number, _without_comment(line)) for number, line in lines)
    attributes = _read_header(lines, version)
    names = distinct_names(attribute.name for attribute in attributes)
    kinds = {name: each.kind for name, each in zip(names, attributes, strict=True) if each.kind}
    rows = list(lines)
    weight = distinct_names([*names, "weight"])[-1] if any(_WEIGHT.search(line) for _, line in rows) else ""
    records = ((number, _row(line, attributes, bool(weight))) for number, line in rows)
    for part in in_parts(records, [weight, *names] if weight else names):
        assert part.lines is not None
        on_progress(part.lines[-1] / rows[-1][0])
        yield replace(part, kinds=kinds, weight=weight)


def _without_comment(line: str) -> str:
    code = _BEFORE_COMMENT.match(line) if "%" in line else None
    return code[0].rstrip() if code else line


def _read_header(lines: Lines, version: int) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            break
        if found := _ATTRIBUTE.match(line):
            attributes.append(_attribute(_unquoted(found[1]), found[2], version))
        elif not line.lower().startswith("@relation"):
            raise InputError(
                f"Line {number} of the ARFF header is neither @relation nor @attribute. Mend or remove it."
            )
    check_columns(len(attributes))
    return attributes


def _attribute(name: str, declared: str, version: int) -> _Attribute:
    if declared.startswith("{"):
        return _Attribute(name, "category", absent=_cells(declared[1:].rpartition("}")[0])[0])
    if declared.lower().startswith(("numeric", "real", "integer")):
        return _Attribute(name, "number")
    if declared.lower().startswith("relational"):
        raise InputError(
            f"The ARFF attribute {name!r} is relational: it holds a table in each cell. Remove it."
        )
    if declared.lower().startswith("date") and version > 1:
        java_format = _unquoted(declared[len("date") :])
        return _Attribute(name, "date", date_format=_JAVA_FIELD.sub(_strptime_field, java_format))
    return _Attribute(name)


def _strptime_field(field: re.Match[str]) -> str:
    if not field[2]:
        return (field[1] or field[0]).replace("%", "%%")
    return _STRPTIME.get(field[0]) or _STRPTIME.get(field[2], field[0])


def _row(line: str, attributes: list[_Attribute], weighted: bool) -> list[str]:
    weight = "1"
    if weighted and (found := _WEIGHT.search(line)):
        line, weight = line[: found.start()].rstrip(", "), found[1]
    if line.startswith("{"):
        cells = _sparse(line, attributes)
    elif len(cells := _cells(line)) < len(attributes):  # Weka takes spaces and tabs for commas.
        cells = [_unquoted(word) for word in _WORD.findall(line)]
    cells[: len(attributes)] = map(_Attribute.text, attributes, cells)
    return [weight, *cells] if weighted else cells


def _cells(line: str) -> list[str]:
    return [_unquoted(cell) for cell in _CELL.findall(line + ",")]


def _sparse(line: str, attributes: list[_Attribute]) -> list[str]:
    given = {int(index): _unquoted(cell) for index, cell in _ENTRY.findall(line)}
    cells = [given.pop(index, attribute.absent) for index, attribute in enumerate(attributes)]
    return cells + list(given.values())  # Entries past the last attribute make the row too long.


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if cell[:1] in ("'", '"') and cell.endswith(cell[0]):
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])
    return cell
