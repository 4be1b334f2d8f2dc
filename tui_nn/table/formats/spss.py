"""SPSS .sav files, with their labels, levels of measurement and missing codes."""

from dataclasses import replace
from datetime import time
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table.cells import Kind, Table, spelt, tidy, with_nulls
from tui_nn.table.formats.typed import from_frame
from tui_nn.table.limits import check_columns, check_memory

BYTES_PER_CELL = 50
PART_CELLS, MAX_PARTS = 1 << 21, 10


def read_spss(path: Path, on_progress: OnProgress) -> Table:
    try:
        frame, meta = _load(path, on_progress)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        raise InputError(
            f"{path.name} is not a readable SPSS file ({error}). Save it again, or as CSV."
        ) from None
    kinds: dict[str, Kind] = {}
    for name in frame.columns:
        column = frame[name]
        measure, labels = meta.variable_measure[name], meta.variable_value_labels.get(name, {})
        if column.dtype == object:
            frame[name] = column.map(_seconds)
        elif column.dtype.kind == "M":
            continue
        elif measure in ("nominal", "ordinal") or (
            measure != "scale" and labels and column.dropna().isin(labels).all()
        ):
            kinds[name] = "category"
        elif measure == "scale" and column.dtype.kind == "f":
            kinds[name] = "number"
    table = from_frame(frame)
    return replace(
        table,
        columns={name: with_nulls(cells) for name, cells in table.columns.items()},
        kinds=kinds,
        missing_codes={name: list(map(_code, spans)) for name, spans in meta.missing_ranges.items()},
        value_labels={
            name: {spelt(value): tidy(label) or spelt(value) for value, label in labels.items()}
            for name, labels in meta.variable_value_labels.items()
        },
        descriptions={name: label for name, label in meta.column_names_to_labels.items() if label},
    )


def _load(path: Path, on_progress: OnProgress) -> tuple[pd.DataFrame, Any]:
    empty, meta = pyreadstat.read_sav(path, metadataonly=True, user_missing=True)
    check_columns(meta.number_columns)
    check_memory(BYTES_PER_CELL * meta.number_columns * (meta.number_rows or 0), path.name)
    # A compressed file is scanned from its start for each part, so the parts are few.
    size = max(PART_CELLS // (meta.number_columns or 1), (meta.number_rows or 0) // MAX_PARTS)
    parts = []
    for part, _ in pyreadstat.read_file_in_chunks(pyreadstat.read_sav, path, size, user_missing=True):
        parts.append(part)
        on_progress(min(1, size * len(parts) / meta.number_rows) if meta.number_rows else 0)
    return pd.concat(parts or [empty], ignore_index=True), meta


def _seconds(value: Any) -> Any:
    """SPSS counts a time of day in seconds."""
    return 3600 * value.hour + 60 * value.minute + value.second if isinstance(value, time) else value


def _code(span: dict[str, float | str]) -> str:
    low, high = spelt(span["lo"]), spelt(span["hi"])
    return low if low == high else f"{low}..{high}"
