"""Showing the predictions that were written to a file."""

from pathlib import Path

import pandas as pd

from tui_nn.project import Predicted
from tui_nn.reporting.formatting import figure
from tui_nn.ui.formatting import counted
from tui_nn.ui.widgets.facts import Fact, warning
from tui_nn.ui.widgets.grid import Field, field
from tui_nn.ui.widgets.table_dialog import TableDialog

MAX_UNFAMILIAR_COLUMNS = 5


def predictions_dialog(written: Predicted, output: Path) -> TableDialog:
    """What was written, any warnings, and the first rows with their predictions before their own cells."""
    frame = pd.DataFrame() if written.first_rows is None else written.first_rows
    text = f"Wrote {counted(written.rows)} to {output}."
    if len(frame) < written.rows:
        text += f" These are the first {len(frame):,}."
    remarks = [Fact(text, style="green")]
    if written.drift_warning:
        remarks.append(warning(written.drift_warning))
    if written.unfamiliar:
        columns = written.unfamiliar.most_common(MAX_UNFAMILIAR_COLUMNS)
        remarks.append(warning(f"Unfamiliar: {', '.join(f'{name} in {rows:,}' for name, rows in columns)}."))

    def column(name: str) -> Field:
        values = frame[name]
        is_float = pd.api.types.is_float_dtype(values)
        style = "magenta" if name in written.columns else ""

        def cells(rows: slice) -> list[tuple[str, str]]:
            text = figure if is_float else str
            return [("" if pd.isna(value) else text(value), style) for value in values.iloc[rows]]

        return Field(name, cells, right=is_float)

    names = sorted(frame.columns, key=lambda name: name not in written.columns)
    numbers = field("row", [(str(row), "dim") for row in range(1, len(frame) + 1)], right=True)
    return TableDialog("Predictions", remarks, [numbers, *map(column, names)], len(frame))
