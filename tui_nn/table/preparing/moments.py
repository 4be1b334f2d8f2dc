"""A date column and a time column that order the rows together."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.settings import Data, InputError
from tui_nn.table.cells import Table
from tui_nn.table.columns.dates import write_dates
from tui_nn.table.columns.kinds import SAMPLE_ROWS, infer_column, subsample
from tui_nn.table.columns.reading import Reading


def find_moment(table: Table, data: Data) -> Reading | None:
    """The reading of data.order with its `time_column`, if its dates repeat and have times beside them."""
    if not data.order or data.reading_version < 2:
        return None
    position = table.names.index(data.order)
    beside = [*table.names[position + 1 : position + 2], *table.names[max(position - 1, 0) : position]]
    rows = np.arange(len(table))
    sample = table.only(beside).take(subsample(rows, SAMPLE_ROWS))
    clock = next((name for name in beside if _is_free_clock(sample, name, data)), "")
    if not clock:
        return None
    dates = infer_column(table, data.order, data, rows)
    if dates.reading.kind != "date":
        return None
    days = pd.DatetimeIndex(dates.parsed.values).dropna()
    return replace(dates.reading, time_column=clock) if days.is_normalized and not days.is_unique else None


def with_moments(table: Table, moment: Reading) -> Table:
    """The table with each date's time written into its cell, so that splits and series see one column."""
    moments = write_dates(moment.read(table, moment.name).values)
    return replace(table, columns=table.columns | {moment.name: pa.chunked_array([moments], pa.string())})


def _is_free_clock(sample: Table, name: str, data: Data) -> bool:
    """Whether a column holds times of day, and the user has given it no role."""
    if name in (*data.targets, *data.ignore, *data.keep, data.label):
        return False
    with suppress(InputError):
        column = infer_column(sample, name, data, np.arange(len(sample)))
        return column.reading.kind == "time" and not column.reading.unit
    return False
