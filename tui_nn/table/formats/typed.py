"""DataFrames and Parquet, whose columns have types already."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.progress import OnProgress
from tui_nn.table.cells import Cells, Kind, Table, distinct_names
from tui_nn.table.columns.dates import write_dates
from tui_nn.table.limits import check_columns

PARQUET = (".parquet", ".pq")
BATCH_CELLS = 1 << 19


def from_frame(frame: pd.DataFrame) -> Table:
    check_columns(frame.shape[1])
    columns = [
        # Arrow shares numpy's numbers, where it would search a pandas column for blanks.
        pa.array(column.values) if _is_plain_number(column.dtype) else to_arrow(column)
        for _, column in frame.items()
    ]
    return _from_arrow([str(name) for name in frame.columns.tolist()], columns)


def _is_plain_number(dtype: object) -> bool:
    return dtype in (np.float64, np.float32, np.int64, np.int32)


def parquet_bytes(path: Path) -> int:
    """About how much memory the file's cells take."""
    from pyarrow.parquet import read_metadata

    shape = read_metadata(path)
    return 8 * shape.num_rows * shape.num_columns


def read_parquet(path: Path, on_progress: OnProgress) -> Iterator[Table]:
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        check_columns(len(names))
        rows = 0
        for batch in file.iter_batches(max(1000, BATCH_CELLS // max(1, len(names))), use_threads=False):
            batch = batch.select([place for place, name in enumerate(batch.column_names) if name in names])
            rows += len(batch)
            on_progress(rows / file.metadata.num_rows)
            yield _from_arrow(names, batch.columns)


def _from_arrow(header: list[str], columns: list[Cells]) -> Table:
    typed = dict(zip(distinct_names(header), columns, strict=True))
    kinds: dict[str, Kind] = {name: "category" for name in typed if pa.types.is_dictionary(typed[name].type)}
    return Table({name: _numbers_or_text(cells) for name, cells in typed.items()}, kinds=kinds)


def to_arrow(column: "pd.Series[str]") -> Cells:
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # Mixed types.
        return pa.array(column.astype("str"), from_pandas=True)


def _numbers_or_text(cells: Cells) -> Cells:
    cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
    if pa.types.is_dictionary(cells.type):
        return _numbers_or_text(to_arrow(cells.to_pandas().astype(object)))
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return cells
    if pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")
    elif pa.types.is_timestamp(cells.type):
        cells = pa.chunked_array([write_dates(cells.to_numpy())], pa.string())
    elif (
        pa.types.is_nested(cells.type)
        or isinstance(cells.type, pa.BaseExtensionType)
        or "binary" in str(cells.type)
    ):
        cells = pa.chunked_array([to_arrow(cells.to_pandas().map(str, na_action="ignore"))])
    return cells.cast(pa.string()).fill_null("")
