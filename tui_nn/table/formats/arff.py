"""Weka's ARFF files, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

from tui_nn.settings import InputError
from tui_nn.table.cells import Kind, Table, distinct_names
from tui_nn.table.formats.records import in_parts
from tui_nn.table.limits import check_columns

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*({_QUOTED}|[^,]*)\s*,")
_ENTRY = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")


def read_arff(text: TextIO) -> Iterator[Table]:
    stripped = enumerate(map(str.strip, text), 1)
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    header: list[str] = []
    types: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and header:
            break
        if attribute := _ATTRIBUTE.match(line):
            header.append(_unquoted(attribute[1]))
            types.append(attribute[2])
        elif not line.lower().startswith("@relation"):
            raise InputError(
                f"Line {number} of the ARFF header is neither @relation nor @attribute. Mend or remove it."
            )
    check_columns(len(header))
    names = distinct_names(header)
    kinds: dict[str, Kind] = {}
    for name, declared in zip(names, types, strict=True):
        if declared.lower().startswith(("{", "numeric", "real", "integer")):
            kinds[name] = "category" if declared.startswith("{") else "number"
    # What a sparse row leaves out is 0, or the first of the declared levels.
    absent = [_cells(declared[1:].rpartition("}")[0])[0] if declared[0] == "{" else "0" for declared in types]
    records = ((number, _sparse(line, absent) if line[0] == "{" else _cells(line)) for number, line in lines)
    return (replace(part, kinds=kinds) for part in in_parts(records, names))


def _cells(line: str) -> list[str]:
    return [_unquoted(cell) for cell in _CELL.findall(line + ",")]


def _sparse(line: str, absent: list[str]) -> list[str]:
    given = {int(place): _unquoted(cell) for place, cell in _ENTRY.findall(line)}
    return [given.pop(place, cell) for place, cell in enumerate(absent)] + list(given.values())


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[:1] in ("'", '"') and cell.endswith(cell[0]) else cell
