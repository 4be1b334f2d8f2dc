"""Parquet: one file, or a folder of parts."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table.cells import Table
from tui_nn.table.formats.typed import PARQUET, from_arrow
from tui_nn.table.limits import check_columns

BATCH_CELLS = 1 << 19
MIN_BATCH_ROWS = 1000
BYTES_PER_CELL = 8


def parquet_files(path: Path) -> list[Path]:
    """The file itself, or a folder's parts at any depth. Names that start with _ or . are not parts."""
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.suffix.lower() in PARQUET and file.is_file())
    return sorted(
        file
        for file in files
        if not any(name.startswith(("_", ".")) for name in file.relative_to(path).parts)
    )


def parquet_bytes(path: Path) -> int:
    """About how much memory the cells take."""
    from pyarrow.parquet import read_metadata

    shapes = map(read_metadata, parquet_files(path))
    return sum(BYTES_PER_CELL * shape.num_rows * shape.num_columns for shape in shapes)


def read_parquet(path: Path, version: int, on_progress: OnProgress) -> Iterator[Table]:
    """The table in parts of bounded size. `version` is data.reading_version."""
    rows = 0
    for batch, total in _folder_batches(path) if path.is_dir() else _file_batches(path):
        kept = [
            index for index, name in enumerate(batch.column_names) if not name.startswith("__index_level_")
        ]
        batch = batch.select(kept)
        rows += len(batch)
        on_progress(rows / max(total, 1))
        yield from_arrow(batch.column_names, batch.columns, version)


def _file_batches(path: Path) -> Iterator[tuple[pa.RecordBatch, int]]:
    """Each batch, with the number of rows in all."""
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
        for batch in file.iter_batches(_batch_rows(file.schema_arrow), use_threads=False):
            yield batch, file.metadata.num_rows


def _folder_batches(folder: Path) -> Iterator[tuple[pa.RecordBatch, int]]:
    """As for a file. A subfolder named like year=2024 gives its rows a column."""
    from pyarrow import dataset

    if not (files := [str(file) for file in parquet_files(folder)]):
        raise InputError(f"{str(folder)!r} is a folder with no Parquet files in it. Name a table's file.")
    options = {"format": "parquet", "partitioning": "hive", "partition_base_dir": str(folder)}
    parts = dataset.dataset(files, **options)
    # Left alone, the library would go by the first part's columns and types.
    schemas = [*(part.physical_schema for part in parts.get_fragments()), parts.schema]
    schema = pa.unify_schemas(schemas, promote_options="permissive")
    # The columns that subfolders give come first, so that a target which is last stays last.
    schema = pa.schema(sorted(schema, key=lambda field: field.name in schemas[0].names))
    parts = dataset.dataset(files, schema, **options)
    total = parts.count_rows()
    for batch in parts.to_batches(batch_size=_batch_rows(schema), use_threads=False):
        yield batch, total


def _batch_rows(schema: pa.Schema) -> int:
    check_columns(len(schema))
    return max(MIN_BATCH_ROWS, BATCH_CELLS // max(1, len(schema)))
