"""The training table, with the sample that each row was in."""

from pathlib import Path

import numpy as np

from tui_nn.model import Results
from tui_nn.progress import OnProgress, no_progress
from tui_nn.table import Table, distinct_names, write_table
from tui_nn.table.cells import with_columns

SAMPLES = ("unlabelled", "train", "validation", "test")


def write_samples(table: Table, results: Results, path: Path, on_progress: OnProgress = no_progress) -> None:
    """Write every row and cell, then a column `sample`. A row that is in no sample is "excluded"."""
    samples = np.full(len(table), "excluded", object)
    for name in SAMPLES:
        samples[results.samples[name]] = name
    *_, column = distinct_names([*table.names, "sample"])
    frame = with_columns(table.frame(), {column: samples})
    write_table([frame], path, lambda rows: on_progress(rows / len(table)), lambda: table)
