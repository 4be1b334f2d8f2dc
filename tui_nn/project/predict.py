"""Predict a file, a part at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from tui_nn.model import Model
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
    on_rows: Callable[[int], None] = lambda rows: None,
    chosen: Chosen | None = None,
) -> Predicted:
    """Write the rows of `source` with their predictions.

    `on_rows` may raise to cancel. `chosen` are settings for reading this file, such as data.sheet.
    """
    if output:
        check_output(output, source)
    counts = Predicted()

    def frames() -> Iterator[pd.DataFrame]:
        for table in read_new_chunks(source, model.encoder, model.settings.data, chosen):
            predictions = model.predict(table)
            for columns, rows in predictions["unfamiliar"].value_counts().items():
                counts.unfamiliar.update(dict.fromkeys(filter(None, str(columns).split("; ")), rows))
            counts.rows += len(table)
            on_rows(counts.rows)
            # A file that was predicted before keeps its old columns, under new names.
            names = distinct_names([*predictions.columns, *table.names])[predictions.shape[1] :]
            yield pd.concat([table.frame().set_axis(names, axis=1), predictions], axis=1)

    write_table(frames(), output)
    return counts
