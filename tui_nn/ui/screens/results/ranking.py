"""Views of how well one class's probability tells it from the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tui_nn import scores
from tui_nn.analysis.wording import figure, percent
from tui_nn.charts import Layer
from tui_nn.charts.figures import guide, line_chart
from tui_nn.charts.viewport import Array
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import Sample
from tui_nn.ui.widgets.facts import GAP, Fact, aside, heading
from tui_nn.ui.words import counted


@dataclass(frozen=True)
class Curve:
    title: str
    points: Callable[[Array, Array], tuple[Array, Array]]
    guide: str
    ends: Callable[[float], list[float]]  # Of the guide, from the class's share of the rows.


CURVES = {
    "ROC": Curve("↑ found  → false alarms", scores.roc, "chance", lambda fraction: [0, 1]),
    "precision": Curve(
        "↑ precision  → recall", scores.precision_recall, "chance", lambda fraction: [fraction, fraction]
    ),
    "gains": Curve("↑ found  → rows taken", scores.gains, "chance", lambda fraction: [0, 1]),
    "lift": Curve("↑ lift  → rows taken", scores.lift, "chance", lambda fraction: [1, 1]),
    "calibration": Curve("↑ real share  → probability", scores.calibration, "exact", lambda fraction: [0, 1]),
}


def curve_view(kind: Curve, sample: Sample, code: int) -> View:
    positive, probability = _against_the_rest(sample, code)
    name, area = sample.class_name(code), scores.auc(positive, probability)
    chance = guide(kind.guide, [0, 1], kind.ends(positive.mean()))
    caption = f"{name} against the rest: {counted(np.count_nonzero(positive))}, AUC {figure(area)}."
    chart = line_chart(kind.title, {name: kind.points(positive, probability)}, chance)
    return View(chart, caption=lambda *_: caption)


def threshold_view(sample: Sample, code: int, threshold: float) -> View:
    """What comes of calling every row at or above `level` that class."""
    positive, probability = _against_the_rest(sample, code)
    thresholds = np.append(np.linspace(0, 1, 201), threshold)
    hits, alarms = (
        len(part) - np.sort(part).searchsorted(thresholds)
        for part in (probability[positive], probability[~positive])
    )
    name, count = sample.class_name(code), np.count_nonzero(positive)
    with np.errstate(invalid="ignore"):
        recall, precision = hits / count, hits / (hits + alarms)
    lines = {"precision": (thresholds[:-1], precision[:-1]), "recall": (thresholds[:-1], recall[:-1])}
    marker = Layer("", np.full(200, threshold), np.linspace(0, 1, 200), "bold", "|", "marks")
    chart = line_chart("→ threshold", lines)
    facts = [
        heading(name, f"{sample.name} · {counted(len(positive))}"),
        GAP,
        Fact("Threshold", f"{threshold:.3g}"),
        GAP,
        Fact("Found", f"{hits[-1]:,}"),
        Fact("Missed", f"{count - hits[-1]:,}"),
        Fact("False alarms", f"{alarms[-1]:,}"),
        Fact("Rightly passed", f"{len(positive) - count - alarms[-1]:,}"),
        GAP,
        Fact("Recall", percent(recall[-1])),
        Fact("Precision", percent(precision[-1])),
        GAP,
        Fact("Cost of a miss", figure(cost_of(threshold), 3)),
        aside("On validation rows (s), C keeps that cost for the next run."),
    ]
    called = sample.classes.probabilities[:, code] >= threshold
    return View(
        replace(chart, layers=[marker, *chart.layers]),
        caption=lambda *_: f"[ and ] move the threshold. Enter browses the {counted(called.sum())} above it.",
        pick=lambda *_: (called, f"{name} at {threshold:.3g} or more"),
        facts=facts,
    )


def cost_of(threshold: float) -> float:
    """The cost of a miss, beside 1 for a false alarm, that puts a decision between two classes at `level`."""
    return (1 - threshold) / threshold


def _against_the_rest(sample: Sample, code: int) -> tuple[Array, Array]:
    return sample.actual[sample.known] == code, sample.classes.probabilities[sample.known, code]
