"""Answer one JSON object with another, so that a program in any language can keep a model open."""

import json
from typing import Any

import pyarrow as pa

from tui_nn.model import Model
from tui_nn.settings import InputError
from tui_nn.table import Table


def answer(model: Model, line: bytes) -> str:
    """The row's prediction columns as one line of JSON, or {"error": ...} if the line is no good."""
    try:
        frame = model.encoder.as_written(model.predict(_table(line)))
    except InputError as error:
        return json.dumps({"error": str(error)})
    row = zip(frame.columns, frame.to_numpy(object)[0], strict=True)
    # JSON has no NaN, which is the one value that differs from itself.
    return json.dumps({name: value if value == value else None for name, value in row})


def _table(line: bytes) -> Table:
    try:
        # Numbers keep their spelling, so that a long code loses no digit.
        row = json.loads(line, parse_float=str, parse_int=str, parse_constant=str)
        if not (isinstance(row, dict) and row):
            raise InputError('A line must be an object with a key for each input, such as {"age": 31}.')
        return Table({name: pa.chunked_array([[_text(value)]], pa.string()) for name, value in row.items()})
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"The line is not valid JSON: {error}.") from None


def _text(value: Any) -> str:
    """A cell as a table would hold it. A list is a row's tags."""
    if isinstance(value, list):
        return ";".join(map(_text, value))
    return "" if value is None else str(value)
