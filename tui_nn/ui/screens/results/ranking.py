"""The views of one class against the rest: ROC and similar curves, and the threshold."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tui_nn import scores
from tui_nn.charts import Layer
from tui_nn.charts.figures import guide, line_chart
from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import figure, percent
from tui_nn.ui.formatting import counted
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import Sample
from tui_nn.ui.widgets.facts import GAP, Fact, aside

UNSTEERED = ("test", "unseen", "all")  # The samples that hold test rows, which must steer nothing.
TEST_ROWS_NOTE = "A threshold chosen on test rows would flatter them. s shows other rows."


@dataclass(frozen=True)
class Curve:
    """A kind of curve. `points` takes a mask of the positive rows and their probabilities."""

    title: str
    points: Callable[[Array, Array], tuple[Array, Array]]
    guide: str
    ends: Callable[[float], list[float]]  # The guide's y at x = 0 and 1, given the fraction of positives.


CURVES = {
    "ROC": Curve("↑ recall  → false alarm rate", scores.roc, "chance", lambda fraction: [0, 1]),
    "precision": Curve(
        "↑ precision  → recall", scores.precision_recall, "chance", lambda fraction: [fraction, fraction]
    ),
    "gains": Curve("↑ recall  → rows taken", scores.gains, "chance", lambda fraction: [0, 1]),
    "lift": Curve("↑ lift  → rows taken", scores.lift, "chance", lambda fraction: [1, 1]),
    "calibration": Curve("↑ observed  → probability", scores.calibration, "exact", lambda fraction: [0, 1]),
}


def curve_view(kind: Curve, sample: Sample, code: int) -> View:
    """One kind of curve for the class with this code, over its reference line."""
    positive, probability = _against_the_rest(sample, code)
    name, area = sample.class_name(code), scores.auc(positive, probability)
    chance = guide(kind.guide, [0, 1], kind.ends(positive.mean()))
    caption = f"{name} against the rest: {counted(np.count_nonzero(positive))}, AUC {figure(area)}."
    chart = line_chart(kind.title, {name: kind.points(positive, probability)}, chance)
    return View(chart, caption=lambda *_: caption)


def threshold_view(sample: Sample, code: int, threshold: float) -> View:
    """Precision and recall by threshold, and the counts if rows at or above this one are positive."""
    positive, probability = _against_the_rest(sample, code)
    thresholds = np.append(np.linspace(0, 1, 201), threshold)  # The chosen one is last.
    hits = _count_at_least(probability[positive], thresholds)
    alarms = _count_at_least(probability[~positive], thresholds)
    name, count = sample.class_name(code), np.count_nonzero(positive)
    with np.errstate(invalid="ignore"):
        recall, precision = hits / count, hits / (hits + alarms)
    lines = {"precision": (thresholds[:-1], precision[:-1]), "recall": (thresholds[:-1], recall[:-1])}
    marker = Layer("", np.full(200, threshold), np.linspace(0, 1, 200), "yellow", "│", "marks")
    chart = line_chart("→ threshold", lines)
    facts = [
        Fact("Class", name),
        Fact("Threshold", f"{threshold:.3g}", "bold yellow"),
        GAP,
        Fact("True positives", f"{hits[-1]:,}"),
        Fact("False negatives", f"{count - hits[-1]:,}"),
        Fact("False positives", f"{alarms[-1]:,}"),
        Fact("True negatives", f"{len(positive) - count - alarms[-1]:,}"),
        GAP,
        Fact("Recall", percent(recall[-1])),
        Fact("Precision", percent(precision[-1])),
        GAP,
        Fact("Cost of a miss", figure(cost_of(threshold), 3)),
        aside(TEST_ROWS_NOTE if sample.name in UNSTEERED else "C keeps that cost for the next run."),
    ]
    called = sample.classes.probabilities[:, code] >= threshold
    return View(
        replace(chart, layers=[marker, *chart.layers]),
        caption=lambda *_: f"[ and ] move the threshold. Enter browses the {counted(called.sum())} above it.",
        pick=lambda *_: (called, f"{name} at {threshold:.3g} or more"),
        facts=facts,
    )


def cost_of(threshold: float) -> float:
    """The cost of a miss that puts the decision at this threshold, if a false alarm costs 1."""
    return (1 - threshold) / threshold


def _count_at_least(values: Array, thresholds: Array) -> Array:
    return len(values) - np.sort(values).searchsorted(thresholds)


def _against_the_rest(sample: Sample, code: int) -> tuple[Array, Array]:
    """For the labelled rows: a mask of those in the class, and its predicted probability."""
    return sample.actual[sample.known] == code, sample.classes.probabilities[sample.known, code]
