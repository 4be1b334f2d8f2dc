"""DataFrames and Arrow columns, whose cells have types already."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Kind, Table, distinct_names
from tui_nn.table.columns.dates import write_dates, write_offset
from tui_nn.table.limits import check_columns

PARQUET = (".parquet", ".pq")
PLAIN_NUMBERS = (np.float64, np.float32, np.int64, np.int32)


def from_frame(frame: pd.DataFrame, version: int = 2) -> Table:
    """A frame as a table, without its index. `version` is data.reading_version."""
    check_columns(frame.shape[1])
    columns = [
        # Arrow shares numpy's numbers, where it would search a pandas column for blanks.
        pa.array(column.values) if column.dtype in PLAIN_NUMBERS else to_arrow(column)
        for _, column in frame.items()
    ]
    return from_arrow([str(name) for name in frame.columns.tolist()], columns, version)


def from_rows(rows: Iterable[Any], names: list[str]) -> Table:
    """Rows of Python values, as tuples or dicts. Whole numbers stay exact even beside blanks."""
    return from_frame(pd.DataFrame(rows, columns=names, dtype=object))


def from_arrow(header: list[str], columns: list[Cells], version: int) -> Table:
    """A table whose cells are numbers or text, with the kinds that the other types declare."""
    table = Table({})
    for name, column in zip(distinct_names(header), columns, strict=True):
        if not isinstance(column, pa.ChunkedArray):
            column = pa.chunked_array([column])
        table.columns[name] = cells = _numbers_or_text(column, version)
        if kind := _declared_kind(column.type, version):
            table.kinds[name] = kind
        if cells.type != column.type or cells.null_count != column.null_count:
            table.original[name] = column
    return table


def to_arrow(column: "pd.Series[Any]") -> Cells:
    """A frame's column in Arrow. One of mixed types, or of intervals, becomes text."""
    if isinstance(column.dtype, pd.CategoricalDtype) and isinstance(column.cat.categories, pd.IntervalIndex):
        column = column.cat.rename_categories(str)
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array(column.astype("str"), from_pandas=True)


def _declared_kind(dtype: pa.DataType, version: int) -> Kind | None:
    if pa.types.is_dictionary(dtype):
        return "category"
    if version < 2:
        return None
    if pa.types.is_duration(dtype):
        return "duration"
    if pa.types.is_time(dtype):
        return "time"
    return "tags" if _is_list_of_tags(dtype) else None


def _is_list_of_tags(dtype: pa.DataType) -> bool:
    if not (pa.types.is_list(dtype) or pa.types.is_large_list(dtype)):
        return False
    item = dtype.value_type
    return item in (pa.string(), pa.large_string(), pa.null()) or pa.types.is_integer(item)


def _numbers_or_text(cells: Cells, version: int) -> Cells:
    if pa.types.is_dictionary(cells.type):
        return _numbers_or_text(pa.chunked_array([to_arrow(cells.to_pandas().astype(object))]), version)
    if pa.types.is_float16(cells.type):
        return pa.chunked_array([cells.to_numpy().astype(np.float32)])
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells
    if version > 1 and pa.types.is_duration(cells.type):
        return pa.chunked_array([cells.to_numpy() / np.timedelta64(1, "s")])
    return _text(cells, version).cast(pa.string()).fill_null("")


def _text(cells: Cells, version: int) -> Cells:
    """The cells in a type that Arrow casts to text as a CSV file would have it."""
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    if pa.types.is_timestamp(cells.type):
        return pa.chunked_array([_timestamps(cells)], pa.string())
    if version > 1 and _is_list_of_tags(cells.type):
        return pa.chunked_array([[_joined(tags) for tags in cells.to_pylist()]], pa.string())
    is_compound = pa.types.is_nested(cells.type) or isinstance(cells.type, pa.BaseExtensionType)
    if is_compound or "binary" in str(cells.type):
        return pa.chunked_array([to_arrow(cells.to_pandas().map(str, na_action="ignore"))])
    return cells


def _joined(tags: list[Any] | None) -> str:
    return "; ".join(str(tag) for tag in tags or () if tag is not None)


def _timestamps(cells: Cells) -> list[str]:
    """ISO text. A time with a zone is written by its own clock, with its offset."""
    if not cells.type.tz:
        return write_dates(cells.to_numpy())
    local = cells.to_pandas().dt.tz_localize(None).to_numpy()
    offsets = np.nan_to_num((local - cells.to_numpy()) / np.timedelta64(1, "m"))
    texts = np.empty(len(local), object)
    for offset in np.unique(offsets):
        texts[offsets == offset] = write_dates(local[offsets == offset], write_offset(int(offset)))
    return texts.tolist()
