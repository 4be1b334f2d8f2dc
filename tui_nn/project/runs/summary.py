"""A run in a few words, for a list of runs."""

from dataclasses import dataclass, field
from typing import Any

from tui_nn.project.runs.run import Run
from tui_nn.reporting.scores import headline
from tui_nn.settings import Chosen, InputError


@dataclass(frozen=True)
class Summary:
    run: Run
    status: str
    model: str = ""
    score: str = ""
    lineage: str = ""
    chosen: Chosen = field(default_factory=dict)
    damage: str = ""


def summarize(run: Run) -> Summary:
    """One damaged run must not take the others off the list."""
    try:
        status, settings = run.status, run.settings
        lineage = f"{'refit of' if run.final else 'from'} {run.parent}" if run.parent else ""
        score = _score(run.report) if status == "sealed" else ""
        return Summary(run, status, f"{settings.model.upper()} {settings.preset}", score, lineage, run.chosen)
    except InputError as error:
        return Summary(run, "damaged", damage=str(error))


def _score(report: dict[str, Any]) -> str:
    """The first target's headline score on its fairest sample."""
    name, target = next(iter(report["targets"].items()))
    samples = target | {"earlier": report.get("estimate", {}).get(name)}
    fairest = next(sample for sample in ("earlier", "test", "validation", "train") if samples.get(sample))
    return f"{fairest} {headline(samples[fairest])}"
