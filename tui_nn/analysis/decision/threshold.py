"""Find the threshold between two classes that meets a goal on validation rows.

A threshold t on a class's probability is the same decision as a cost of (1 − t) / t for missing that class,
so a threshold is applied as `decision.costs`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tui_nn.analysis.decision.validation import validation_predictions
from tui_nn.model import ClassPredictions, Model, Results
from tui_nn.model.predictions import class_code, class_costs
from tui_nn.reporting.formatting import Section, figure, percent
from tui_nn.scores.comparison import compare
from tui_nn.settings import InputError, flatten
from tui_nn.table import ClassTarget

MIN_THRESHOLD = 1e-9  # The cost that stands for a threshold must be finite.


def find_threshold(
    model: Model,
    results: Results,
    *,
    costs: Mapping[Any, float] | None = None,
    recall: float | None = None,
    precision: float | None = None,
    label: object = None,
    target: str | None = None,
) -> dict[str, Any]:
    """The threshold for one goal: the costs of missing each class, or a least recall or precision.

    It is a threshold on the class `label`, by default the rarer one. The result has the `threshold`, the
    `costs` that apply it, and the validation scores `before` and `after`.
    """
    found = model.target(target)
    positive = model.positive_class(found.name)
    if positive is None or not isinstance(found, ClassTarget):
        raise InputError(
            f"A threshold parts two classes, which {found.name!r} does not have. Set decision.costs."
        )
    _check_goal(costs, recall, precision)
    positive = positive if label is None else class_code(found, label)
    rows, predictions = validation_predictions(results)
    own = predictions[found.name]
    assert isinstance(own, ClassPredictions)
    both = model.combiner.support(own.probabilities, own.vote)
    scores, is_positive = both[:, positive] / both.sum(axis=1), results.actual[found.name][rows] == positive
    if is_positive.all() or not is_positive.any():
        raise InputError("The validation rows are all of one class, so they cannot place a threshold.")

    stakes = None
    if costs:
        named = {found.classes[class_code(found, name)]: cost for name, cost in costs.items()}
        both_costs = class_costs(found.classes, flatten({"decision.costs": named})["decision.costs"])
        missed, false_alarm = both_costs[positive], both_costs[1 - positive]
        stakes = np.where(is_positive, missed, false_alarm)
        threshold = _cheapest(scores, is_positive, missed, false_alarm)
    else:
        false_alarm = 1.0
        threshold = _meeting(scores, is_positive, recall, precision)
    applied = {
        found.classes[positive]: float(f"{false_alarm * (1 - threshold) / threshold:.12g}"),
        found.classes[1 - positive]: false_alarm,
    }
    return {
        "target": found.name,
        "class": found.classes[positive],
        "threshold": threshold,
        "costs": applied,
        "rows": len(rows),
        "before": _outcome(own.predicted == positive, is_positive, stakes),
        "after": _outcome(scores > threshold, is_positive, stakes),
    }


def threshold_section(content: dict[str, Any]) -> Section:
    """The result of `find_threshold` as text."""
    grid = [["", "now", "at this threshold"]]
    for key in content["after"]:
        shown = figure if key == "cost" else percent
        name = "cost per row" if key == "cost" else key
        grid.append([name, shown(content["before"][key]), shown(content["after"][key])])
    title = f"Predict {content['class']} above {percent(content['threshold'])}"
    return Section(title, grid, [f"On {content['rows']:,} validation rows."])


def parse_costs(assignments: list[str]) -> dict[str, float]:
    """Costs by class, from texts such as "fraud=20"."""
    costs = {}
    for text in assignments:
        name, _, cost = text.rpartition("=")
        try:
            costs[name.strip()] = float(cost)
        except ValueError:
            name = ""
        if not name:
            raise InputError(f"{text.strip()!r} is not of the form CLASS=COST, such as yes=5.")
    return costs


def _check_goal(costs: object, recall: float | None, precision: float | None) -> None:
    goals = [goal for goal in (costs or None, recall, precision) if goal is not None]
    if len(goals) != 1:
        raise InputError("Give one goal for the threshold: costs, a recall or a precision.")
    if costs and not isinstance(costs, Mapping):
        raise InputError('Costs are a dict by class, such as {"yes": 5}.')
    if not costs and not (isinstance(goals[0], int | float) and 0 < goals[0] <= 1):
        raise InputError(f"A recall or a precision is above 0 and at most 1, such as 0.9, not {goals[0]!r}.")


def _candidates(scores: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A threshold between each two scores, rising, with the rows above it and the positives among those."""
    edges = np.unique([0, *np.unique(scores), 1])
    thresholds = np.clip((edges[:-1] + edges[1:]) / 2, MIN_THRESHOLD, 1 - MIN_THRESHOLD)
    flagged = len(scores) - np.sort(scores).searchsorted(thresholds, "right")
    hits = is_positive.sum() - np.sort(scores[is_positive]).searchsorted(thresholds, "right")
    return thresholds, flagged, hits


def _cheapest(scores: np.ndarray, is_positive: np.ndarray, missed: float, false_alarm: float) -> float:
    """Bayes' threshold, unless the probabilities are so far off that another is clearly cheaper.

    The cheapest threshold on a sample is noisy, so it must win on rows that did not choose it.
    """

    def fitted(rows: np.ndarray) -> float:
        thresholds, flagged, hits = _candidates(scores[rows], is_positive[rows])
        return float(thresholds[np.argmin(false_alarm * (flagged - hits) - missed * hits)])

    def paid(threshold: float | np.ndarray) -> np.ndarray:
        return ((scores > threshold) != is_positive) * np.where(is_positive, missed, false_alarm)

    bayes = false_alarm / (false_alarm + missed)
    even = np.arange(len(scores)) % 2 == 0
    from_other_half = np.where(even, fitted(~even), fitted(even))
    return (
        fitted(np.ones_like(even))
        if compare("bayes", paid(from_other_half), paid(bayes))["beats_bayes"]
        else bayes
    )


def _meeting(
    scores: np.ndarray, is_positive: np.ndarray, recall: float | None, precision: float | None
) -> float:
    """The highest threshold with that recall, or the one with most recall at that precision."""
    thresholds, flagged, hits = _candidates(scores, is_positive)
    reached = hits / is_positive.sum() if recall else hits / np.maximum(flagged, 1)
    (meeting,) = np.nonzero(reached >= (recall or precision))
    if not len(meeting):
        goal = "recall" if recall else "precision"
        raise InputError(
            f"No threshold gives that {goal}. The most on the validation rows is {reached.max():.1%}."
        )
    if not recall:
        meeting = meeting[hits[meeting] == hits[meeting].max()]
    return float(thresholds[meeting[-1]])


def _outcome(
    flagged: np.ndarray, is_positive: np.ndarray, stakes: np.ndarray | None
) -> dict[str, float | None]:
    hits, missed = int((flagged & is_positive).sum()), flagged != is_positive
    outcome = {
        "recall": hits / int(is_positive.sum()),
        "precision": hits / int(flagged.sum()) if flagged.any() else None,
        "flagged": float(flagged.mean()),
        "error": float(missed.mean()),
    }
    return outcome if stakes is None else {"cost": float(np.mean(stakes * missed)), **outcome}
