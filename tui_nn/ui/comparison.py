"""Runs side by side: their scores, and the settings in which they differ."""

from dataclasses import dataclass, field
from typing import Any

from tui_nn.analysis.score_text import score_lines
from tui_nn.project import Run
from tui_nn.settings import CATALOGUE, InputError

SHOWN_APART = {"model", "preset", "data.path"}


@dataclass(frozen=True)
class Summary:
    run: Run
    status: str
    model: str = ""
    score: str = ""
    lineage: str = ""
    chosen: dict[str, Any] = field(default_factory=dict)


def summarize(run: Run) -> Summary:
    """One damaged run must not take the others off the list."""
    try:
        status, settings = run.status, run.settings
        lineage = f"{'refit of' if run.final else 'from'} {run.parent}" if run.parent else ""
        score = _score(run.report) if status == "sealed" else ""
        return Summary(run, status, f"{settings.model.upper()} {settings.preset}", score, lineage, run.chosen)
    except InputError as error:
        return Summary(run, "damaged", lineage=str(error))


def differences(summaries: list[Summary]) -> list[str]:
    """For each run, its own value of every choice that the runs do not all share."""
    keys = [
        key
        for key in CATALOGUE
        if key not in SHOWN_APART
        and len({repr(each.chosen.get(key)) for each in summaries if each.model}) > 1
    ]
    return [
        "  ".join(
            [
                each.lineage,
                *(f"{key}={CATALOGUE[key].show(each.chosen[key])}" for key in keys if key in each.chosen),
            ]
        ).strip()
        for each in summaries
    ]


def _score(report: dict[str, Any]) -> str:
    """The first target's headline score on its fairest sample."""
    name, target = next(iter(report["targets"].items()))
    samples = {"earlier": report.get("estimate", {}).get(name)} | {
        sample: target.get(sample) for sample in ("test", "validation", "train")
    }
    sample, scores = next((sample, scores) for sample, scores in samples.items() if scores)
    return f"{sample} {'RMS' if target['kind'] == 'number' else 'error'} {score_lines(scores)[0][1]}"
