"""The forms in which Python's callers may give a table."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from tui_nn.settings import InputError
from tui_nn.table import Source

Data = pd.DataFrame | str | PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]]


def as_source(data: Data) -> Source:
    """A frame or a path. A dict is one row, or columns if it holds lists. A list of dicts is rows."""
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
        case Sequence() if all(isinstance(row, Mapping) for row in data):
            return pd.DataFrame(list(data))
    raise InputError(
        f"A table is a pandas DataFrame, a file's path, a dict or a list of dicts, not {type(data).__name__}."
    )
