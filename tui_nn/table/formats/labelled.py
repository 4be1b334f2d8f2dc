"""SPSS and Stata files, with their labels, levels of measurement and missing codes."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import time
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table.cells import Kind, Table, spelt, tidy, with_nulls
from tui_nn.table.columns.clock import write_durations
from tui_nn.table.formats.typed import from_frame
from tui_nn.table.limits import check_columns, check_memory

BYTES_PER_CELL = 50
PART_CELLS = 1 << 21
MAX_PARTS = 10
"""A compressed file is scanned from its start for each part, so the parts are few."""
_SPSS_TIME = re.compile(r"[DM]?TIME\d")

Reader = Callable[..., tuple[pd.DataFrame, Any]]


def read_spss(path: Path, version: int, on_progress: OnProgress) -> Table:
    """A .sav file. `version` is data.reading_version."""
    read = partial(pyreadstat.read_sav, user_missing=True)
    frame, meta = _load(read, path, "SPSS", on_progress)
    times = [name for name, form in meta.original_variable_types.items() if _SPSS_TIME.match(form)]
    if version < 2:
        frame = frame.assign(
            **{name: frame[name].map(_seconds) for name in frame.columns if frame[name].dtype == object}
        )
    elif times:
        # The library makes times of day of these, which wrap at 24 hours. The file holds seconds.
        raw = partial(read, usecols=times, disable_datetime_conversion=True)
        seconds, raw_meta = _load(raw, path, "SPSS", lambda _: on_progress(1))
        frame = frame.assign(
            **{name: write_durations(seconds[name].to_numpy(), decimals=6) for name in times}
        )
        meta.missing_ranges |= raw_meta.missing_ranges
    table = _labelled_table(frame, meta)
    return replace(
        table,
        kinds={name: kind for name, kind in table.kinds.items() if name not in times},
        missing_codes={name: list(map(_code, spans)) for name, spans in meta.missing_ranges.items()},
    )


def read_stata(path: Path, on_progress: OnProgress) -> Table:
    """A .dta file. Its missing values, from . to .z, are blanks."""
    return _labelled_table(*_load(pyreadstat.read_dta, path, "Stata", on_progress))


def _labelled_table(frame: pd.DataFrame, meta: Any) -> Table:
    table = from_frame(frame)
    kinds = {name: _declared_kind(frame[name], meta) for name in frame.columns}
    return replace(
        table,
        columns={name: with_nulls(cells) for name, cells in table.columns.items()},
        kinds={name: kind for name, kind in kinds.items() if kind},
        value_labels={
            name: {spelt(value): tidy(label) or spelt(value) for value, label in labels.items()}
            for name, labels in meta.variable_value_labels.items()
        },
        descriptions={name: label for name, label in meta.column_names_to_labels.items() if label},
    )


def _declared_kind(column: "pd.Series[Any]", meta: Any) -> Kind | None:
    measure = meta.variable_measure.get(column.name)
    labels = meta.variable_value_labels.get(column.name, {})
    if labels and measure != "scale" and column.dropna().isin(labels).all():
        return "category"
    if column.dtype.kind in "MO" and not isinstance(column.dtype, pd.StringDtype):
        return None
    if measure in ("nominal", "ordinal"):
        return "category"
    return "number" if measure == "scale" and column.dtype.kind == "f" else None


def _load(read: Reader, path: Path, program: str, on_progress: OnProgress) -> tuple[pd.DataFrame, Any]:
    try:
        empty, meta = read(path, metadataonly=True)
        rows = meta.number_rows or 0
        check_columns(meta.number_columns)
        check_memory(BYTES_PER_CELL * meta.number_columns * rows, path.name)
        size = max(PART_CELLS // (meta.number_columns or 1), rows // MAX_PARTS)
        parts: list[pd.DataFrame] = []
        while not parts or len(parts[-1]) == size:
            parts.append(read(path, row_offset=size * len(parts), row_limit=size)[0])
            on_progress(min(1, size * len(parts) / rows) if rows else 0)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OverflowError) as error:
        raise InputError(
            f"{path.name} is not a readable {program} file ({error}). Save it again, or as CSV."
        ) from None
    return pd.concat([part for part in parts if len(part)] or [empty], ignore_index=True), meta


def _seconds(value: Any) -> Any:
    """The first version of the rules reads a time as its seconds since midnight."""
    return 3600 * value.hour + 60 * value.minute + value.second if isinstance(value, time) else value


def _code(span: dict[str, float | str]) -> str:
    low, high = spelt(span["lo"]), spelt(span["hi"])
    return low if low == high else f"{low}..{high}"
