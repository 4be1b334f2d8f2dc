"""A training's progress and its stopping rules, as lines for a panel."""

from collections.abc import Iterator

import numpy as np

from tui_nn.charts import bar, heat
from tui_nn.reporting.formatting import figure
from tui_nn.training import StageName
from tui_nn.ui.formatting import duration
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.state.learning_curve import NODES, TRAINING_ERROR, VALIDATION_ERROR, LearningCurve
from tui_nn.ui.widgets.facts import GAP, Fact, section

MEASURES = {"Training error": TRAINING_ERROR, "Validation error": VALIDATION_ERROR, "Nodes": NODES}
STAGES: dict[str, str] = {
    StageName.SEARCH: "Trying candidates",
    StageName.TRAIN: "Training",
    StageName.REFIT: "Refitting on all rows",
}
RULE_CELLS = 6


def stage_title(curve: LearningCurve) -> str:
    """What the training is doing, or did last."""
    return STAGES.get(curve.last.stage, curve.last.stage.capitalize()) if curve.last else "Starting"


def progress_facts(curve: LearningCurve, pass_name: str, live_settings: dict[str, float]) -> Iterator[Fact]:
    """The members' figures, the settings that can be changed, and how near each stopping rule is."""
    last, points = curve.shown
    if not last:
        return
    of_epochs = f" of {last.epochs:,}" if last.epochs else ""
    yield Fact(pass_name.capitalize(), f"{last.epoch:,.0f}{of_epochs}")
    for name, column in MEASURES.items():
        if len(points) and not np.isnan(points[-1, column]):
            yield Fact(name, figure(points[-1, column]))
    if last.best_error is not None:
        yield Fact("Best", f"{figure(last.best_error)} at {last.best_epoch:,}")
    yield Fact("Members active", f"{last.active} of {last.members}")
    yield Fact("Rows a second", f"{last.rows_per_second:,.0f}")
    yield Fact("Time", duration((curve.last or last).seconds))
    yield from (Fact(name, f"{value:.4g}") for name, value in live_settings.items())
    if last.rules:
        yield from (GAP, section("Stopping rules"))
    for rule, fraction in last.rules.items():
        name = label_of(f"stopping.{rule}").partition(",")[0]
        meter = (bar(fraction, RULE_CELLS), heat(fraction))
        yield Fact(value=f"{fraction:.0%}", style="bold", pieces=[(f"{name[:16]:<17}", ""), meter])


def progress_line(curve: LearningCurve, pass_name: str) -> str:
    """The progress in one line."""
    if not (last := curve.last):
        return ""
    of_epochs = f" of {last.epochs:,}" if last.epochs else ""
    parts = [f"{pass_name} {last.epoch:,.0f}{of_epochs}", f"{last.active} of {last.members} members active"]
    if last.waves > 1:
        parts.insert(0, f"wave {last.wave} of {last.waves}")
    return " · ".join([*parts, duration(last.seconds)])
