"""Choose the rows on which a project's runs can be compared."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tui_nn.analysis.comparison import Comparison
from tui_nn.progress import OnProgress, split_progress
from tui_nn.project.runs.run import Run
from tui_nn.table import Table


def compare_runs(
    runs: Sequence[Run], on_progress: OnProgress, table: Table | None = None, target: str | None = None
) -> Comparison:
    """Compare on a labelled `table`, or else on the newest run's test rows that no other run learnt."""
    models = {run.number: run.model() for run in runs}
    if table:
        return Comparison.of(models, table, np.arange(len(table)), on_progress, target)
    on_reading, on_comparing = split_progress(on_progress, 1, 1)
    newest = max(runs, key=lambda run: run.number)
    table = newest.table(on_reading)
    # Runs of one table tell their rows by position, so that repeated rows are not lost to the comparison.
    alike = [run for run in runs if run.rows_key == newest.rows_key]
    rows = reduce(np.intersect1d, (_unlearnt(run) for run in alike))
    strangers = [
        run.number for run in runs if run not in alike or models[run.number].lineage.remembered_count
    ]
    return Comparison.of(models, table, rows, on_comparing, target, strangers, newest.subjects())


def _unlearnt(run: Run) -> np.ndarray:
    samples = run.results().samples
    return np.setdiff1d(samples["test"] if len(samples["test"]) else samples["validation"], samples["train"])
