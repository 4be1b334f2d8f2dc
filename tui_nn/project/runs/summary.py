"""A run in a few words, for a list of runs."""

from dataclasses import dataclass, field
from typing import Any

from tui_nn.model import quoted_sample, sample_scores
from tui_nn.project.runs.run import Run
from tui_nn.reporting.scores import headline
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


def summarize(run: Run) -> Summary:
    """Summarize a run. A damaged one gets a summary too, so that it cannot hide the others."""
    try:
        status, settings = run.status, run.settings
        lineage = f"{'refit of' if run.final else 'from'} {run.parent}" if run.parent else ""
        score = _score(run.report) if status == "sealed" else ""
        return Summary(run, status, f"{settings.model.upper()} {settings.preset}", score, lineage, run.chosen)
    except InputError as error:
        return Summary(run, "damaged", damage=str(error))


def _score(report: dict[str, Any]) -> str:
    """The first target's headline score, on the sample that says most about new rows."""
    scores = sample_scores(report, next(iter(report["targets"])))
    sample = quoted_sample(scores)
    return f"{sample.split()[0]} {headline(scores[sample])}"
