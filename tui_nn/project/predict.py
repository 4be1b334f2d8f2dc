"""Predict a file, a part at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from tui_nn.model import Model
from tui_nn.progress import OnProgress, no_progress, subrange
from tui_nn.project.files import check_output
from tui_nn.settings import Chosen
from tui_nn.table import distinct_names, read_new_chunks, write_table


@dataclass
class Predicted:
    rows: int = 0
    unfamiliar: Counter[str] = field(default_factory=Counter)  # Rows, by column.


def predict_file(
    model: Model,
    source: Path,
    output: Path | None,
    on_progress: OnProgress = no_progress,
    chosen: Chosen | None = None,
) -> Predicted:
    """Write the rows of `source` with their predictions. `chosen` are settings for reading this file."""
    if output:
        check_output(output, source)
    counts, gauge = Predicted(), _Gauge(on_progress)

    def frames() -> Iterator[pd.DataFrame]:
        for table in read_new_chunks(
            source, model.predictors[-1].encoder, model.settings.data, chosen, gauge.read
        ):
            gauge.begin(len(table))
            predictions = model.predict_text(table, gauge.predicted)
            for columns, rows in predictions["unfamiliar"].value_counts().items():
                counts.unfamiliar.update(dict.fromkeys(filter(None, str(columns).split("; ")), rows))
            counts.rows += len(table)
            # A file that was predicted before keeps its old columns, under new names.
            names = distinct_names([*predictions.columns, *table.names])[predictions.shape[1] :]
            yield pd.concat([table.frame().set_axis(names, axis=1), predictions], axis=1)

    write_table(frames(), output, gauge.written)
    return counts


class _Gauge:
    """Each part has its share of the file: half for predicting it, and half for writing it."""

    def __init__(self, on_progress: OnProgress) -> None:
        self.on_progress = self.part = on_progress
        self.share_read = self.end = 0.0
        self.rows = range(0)

    def read(self, share: float) -> None:
        self.share_read = share
        self.on_progress(self.end)

    def begin(self, rows: int) -> None:
        self.part, self.end = subrange(self.on_progress, self.end, self.share_read), self.share_read
        self.rows = range(self.rows.stop, self.rows.stop + rows)

    def predicted(self, share: float) -> None:
        self.part(share / 2)

    def written(self, rows: int) -> None:
        self.part(0.5 + (rows - self.rows.start) / len(self.rows) / 2)
