"""A run in a few words, for a list of runs."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tui_nn.model import quoted_sample, sample_scores
from tui_nn.project.runs.run import Run
from tui_nn.project.validations import kept_validation
from tui_nn.reporting.formatting import figure, percent
from tui_nn.reporting.scores import JUDGED, headline, judged_by
from tui_nn.settings import Chosen, InputError


@dataclass(frozen=True)
class Summary:
    """One line of a list of runs. `damage` says what is wrong with a run whose status is "damaged"."""

    run: Run
    status: str
    model: str = ""
    score: str = ""
    lineage: str = ""
    chosen: Chosen = field(default_factory=dict)
    damage: str = ""
    note: str = ""
    validation: str = ""  # The kept cross-validation of the run's settings and table.


def summarize(run: Run) -> Summary:
    """Summarize a run. A damaged one gets a summary too, so that it cannot hide the others."""
    try:
        status, settings = run.status, run.settings
        lineage = f"{'final model of' if run.final else 'from'} {run.parent}" if run.parent else ""
        score = _score(run.report) if status == "finished" else ""
        model = f"{settings.model.upper()} {settings.preset}"
        validation = _validation(run) if status == "finished" else ""
        return Summary(run, status, model, score, lineage, run.chosen, note=run.note, validation=validation)
    except InputError as error:
        return Summary(run, "damaged", damage=str(error))


def mismatches(summaries: list[Summary], reference: Run) -> dict[int, str]:
    """By number, the runs whose scores cannot be set beside the reference's, each with the reason."""
    finished = {summary.run.number: summary.run for summary in summaries if summary.status == "finished"}
    found = {}
    for number, run in finished.items() if reference.number in finished else ():
        with suppress(InputError):  # A damaged file is named when the run is opened.
            if run.rows_key != reference.rows_key:
                found[number] = "other data"
            elif not np.array_equal(run.test_rows(), reference.test_rows()):
                found[number] = "other test rows"
    return found


def _validation(run: Run) -> str:
    targets = list(run.report["targets"])
    result = kept_validation(run.project_folder, run.chosen, run.origin.data_sha256, targets)
    if not result:
        return ""
    found = result["targets"][targets[0]]
    if "mean" not in found:
        return f"backtest RMS {figure(found['rms'])}"
    key = judged_by(found["mean"])
    shown = percent if key == "error" else figure
    mean, spread = shown(found["mean"][key]), shown(found["spread"].get(key))
    return f"{result['folds']}-fold {JUDGED[key][0]} {mean} (sd {spread})"


def _score(report: dict[str, Any]) -> str:
    """The first target's headline score, on the sample that says most about new rows."""
    scores = sample_scores(report, next(iter(report["targets"])))
    sample = quoted_sample(scores)
    return f"{sample.split()[0]} {headline(scores[sample])}"
