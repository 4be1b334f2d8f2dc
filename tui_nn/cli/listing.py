"""Runs and their settings in a few words."""

from collections.abc import Collection

from tui_nn.analysis.wording import figure, percent
from tui_nn.project import Run
from tui_nn.settings import CATALOGUE, Chosen, InputError


def settings_text(chosen: Chosen, but: Collection[str] = ()) -> str:
    shown = [key for key in chosen if key != "data.path" and key not in but]
    return ", ".join(f"{key}={CATALOGUE[key].show(chosen[key])}" for key in shown)


def run_line(run: Run, pinned: int | None) -> list[str]:
    try:
        state = [run.status, "pinned" * (run.number == pinned), "final" * run.final]
        state += [f"from {run.parent}"] if run.parent else []
        score = _score(run) if run.status == "sealed" else ""
        return [str(run.number), ", ".join(filter(None, state)), score, settings_text(run.chosen)]
    except InputError as error:
        return [str(run.number), "damaged", "", str(error)]


def _score(run: Run) -> str:
    """The first target's score on the fairest sample that it has."""
    name, target = next(iter(run.report["targets"].items()))
    samples = target | {"estimated": run.report.get("estimate", {}).get(name)}
    for sample in ("estimated", "test", "validation", "train"):
        if scores := samples[sample]:
            score = f"RMS {figure(scores['rms'])}" if "rms" in scores else f"error {percent(scores['error'])}"
            return f"{sample} {score}"
    return ""
