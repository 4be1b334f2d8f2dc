"""The forms in which Python's callers may give a table."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from tui_nn.settings import InputError
from tui_nn.table import Source

File = str | PathLike[str]
Data = pd.DataFrame | File | Sequence[File] | Mapping[str, Any] | Sequence[Mapping[str, Any]]


def as_source(data: Data) -> Source:
    """A frame or paths. A dict is one row, or columns if it holds lists. A list of dicts is rows."""
    match data:
        case pd.DataFrame():
            return data
        case str() | PathLike():
            return Path(data)
        case Mapping() if not any(map(pd.api.types.is_list_like, data.values())):
            return pd.DataFrame([data])
        case Mapping():
            try:
                return pd.DataFrame(dict(data))
            except ValueError as error:
                raise InputError(f"The dict is no table: {error}.") from None
        case [*paths] if paths and all(isinstance(path, str | PathLike) for path in paths):
            return [Path(path) for path in map(str, paths)]
        case Sequence() if all(isinstance(row, Mapping) for row in data):
            return pd.DataFrame(list(data))
    raise InputError(
        f"A table is a pandas DataFrame, a path, a dict or a list of either, not {type(data).__name__}."
    )
