"""Predict a file, a part at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from tui_nn.analysis.drift import Drift
from tui_nn.analysis.explain.reason_columns import reason_columns
from tui_nn.model import Model
from tui_nn.progress import OnProgress, no_progress, split_progress, subrange
from tui_nn.project.files import check_output
from tui_nn.settings import Chosen
from tui_nn.table import Table, distinct_names, read_new_chunks, write_table

MAX_FIRST_ROWS = 1000
MAX_DRIFT_ROWS = 1000  # Of each part. They show a clear drift, and cost little beside predicting.
REASONS_WEIGHT = 1000  # Roughly how many times longer reasons take than predicting or writing.


@dataclass
class Predicted:
    """What `predict_file` has to tell of a file."""

    rows: int = 0
    unfamiliar: Counter[str] = field(default_factory=Counter)  # Rows, by column.
    drift_warning: str = ""
    first_rows: pd.DataFrame | None = None  # As they were written.
    columns: list[str] = field(default_factory=list)  # The names of the columns that were added.


def predict_file(
    model: Model,
    source: Path,
    output: Path | None,
    on_progress: OnProgress = no_progress,
    chosen: Chosen | None = None,
    reasons: int = 0,
) -> Predicted:
    """Write the rows of `source` with their predictions, and with that many `reasons` for each.

    `chosen` are settings for reading this file.
    """
    if output:
        check_output(output, source)
    predictor = model.predictors[-1]
    predicted, drift = Predicted(), Drift(model)
    progress = _PartProgress(on_progress, REASONS_WEIGHT if reasons else 0)
    table: Table | None = None

    def frames() -> Iterator[pd.DataFrame]:
        nonlocal table
        for table in read_new_chunks(source, predictor.encoder, model.settings.data, chosen, progress.read):
            on_predicting, on_reasons = progress.begin(len(table))
            added = model.predict_text(table, on_predicting)
            if predictor.summary:
                _add_sample(drift, table, added)
            for columns, rows in added["unfamiliar"].value_counts().items():
                predicted.unfamiliar.update(dict.fromkeys(filter(None, str(columns).split("; ")), rows))
            added = predictor.encoder.as_written(added)
            if reasons:
                added = added.join(reason_columns(model, table, added, reasons, on_reasons))
            # A file that was predicted before keeps its old columns, under new names.
            names = distinct_names([*added.columns, *table.names])[added.shape[1] :]
            frame = pd.concat([table.frame().set_axis(names, axis=1), added], axis=1)
            if not predicted.rows:
                predicted.first_rows, predicted.columns = frame.head(MAX_FIRST_ROWS), list(added.columns)
            predicted.rows += len(table)
            yield frame

    write_table(frames(), output, progress.written, lambda: table)
    predicted.drift_warning = drift.warning() if predictor.summary else ""
    return predicted


def _add_sample(drift: Drift, table: Table, predictions: pd.DataFrame) -> None:
    """A series is taken whole, because its rows are one another's lags."""
    if len(table) > MAX_DRIFT_ROWS and not drift.model.encoder.series:
        rows = np.sort(np.random.default_rng(0).choice(len(table), MAX_DRIFT_ROWS, replace=False))
        table, predictions = table.take(rows), predictions.take(rows)
    drift.add(table, predictions)


class _PartProgress:
    """Gives each part of the file its fraction of the progress: to predict, to explain and to write it."""

    def __init__(self, on_progress: OnProgress, reasons_weight: float) -> None:
        self._on_progress = self._on_writing = on_progress
        self._reasons_weight = reasons_weight
        self._fraction_read = 0.0
        self._fraction_begun = 0.0
        self._rows = range(0)  # Of the part in hand.

    def read(self, fraction: float) -> None:
        self._fraction_read = fraction
        self._on_progress(self._fraction_begun)

    def begin(self, rows: int) -> tuple[OnProgress, OnProgress]:
        """Start the next part, and return the callbacks for predicting it and for its reasons."""
        on_part = subrange(self._on_progress, self._fraction_begun, self._fraction_read)
        on_predicting, on_reasons, self._on_writing = split_progress(on_part, 1, self._reasons_weight, 1)
        self._fraction_begun = self._fraction_read
        self._rows = range(self._rows.stop, self._rows.stop + rows)
        return on_predicting, on_reasons

    def written(self, rows: int) -> None:
        self._on_writing((rows - self._rows.start) / len(self._rows))
