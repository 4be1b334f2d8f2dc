"""Read rows for a trained model, from a file that may be saved in another form than its training table."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import Chosen, Data, resolve
from tui_nn.table.cells import Mask, Table
from tui_nn.table.columns.levels import level_key
from tui_nn.table.encoding.encoder import Encoder
from tui_nn.table.formats.suffixes import WORKBOOKS
from tui_nn.table.read import Source, read_chunks, read_table
from tui_nn.table.splitting.cases import totals_rows


def read_new(
    source: Source,
    encoder: Encoder,
    trained: Data,
    chosen: Chosen | None = None,
    on_progress: OnProgress = no_progress,
) -> Table:
    """A table of new rows. `trained` are the model's settings, and `chosen` the user's for this file."""
    return read_table(source, *_settings_and_names(source, encoder, trained, chosen), on_progress)


def read_new_chunks(
    source: Source,
    encoder: Encoder,
    trained: Data,
    chosen: Chosen | None = None,
    on_progress: OnProgress = no_progress,
) -> Iterator[Table]:
    """As `read_new`, in parts. A series comes whole, because its rows are one another's lags."""
    if encoder.series:
        return iter([read_new(source, encoder, trained, chosen, on_progress)])
    return read_chunks(source, *_settings_and_names(source, encoder, trained, chosen), on_progress)


def new_totals(table: Table, encoder: Encoder) -> Mask:
    """The last rows of a new table, if they hold its totals and so are not cases to predict."""
    totals = totals_rows(table)
    if not totals.any() or totals.all():
        return np.zeros(len(table), bool)
    last = {name: table.text(name, slice(len(table) - 1, None))[0].strip() for name in table.names}
    column, label = next((name, cell) for name, cell in last.items() if cell)
    reading = next((each for each in encoder.readings if table.match(each.name) == column), None)
    # "Average" may be one of an input's levels, or all that a reviewer had to say.
    is_level = reading is not None and level_key(label) in map(level_key, reading.levels)
    is_remark = reading is not None and reading.kind in ("text", "tags") and all(last.values())
    return totals & (not is_level and not is_remark)


def _settings_and_names(
    source: Source, encoder: Encoder, trained: Data, chosen: Chosen | None
) -> tuple[Data, list[str]]:
    # A new file does not show its encoding, or the rules that the model was trained under.
    kept: Chosen = {"data.encoding": trained.encoding, "data.reading_version": trained.reading_version}
    has_commas = any("," in (reading.decimal, reading.source_decimal) for reading in encoder.readings)
    if has_commas and isinstance(source, str | Path) and Path(source).suffix.lower() in WORKBOOKS:
        kept["data.decimal"] = ","  # A workbook's text cells are rewritten before the model sees them.
    data = resolve(kept | (chosen or {})).data
    return data, encoder.derivation.file_columns(reading.name for reading in encoder.readings)
