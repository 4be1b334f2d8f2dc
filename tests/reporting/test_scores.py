import numpy as np
import pytest

import tui_nn
from tui_nn.reporting.formatting import figure
from tui_nn.reporting.scores import (
    MV95_NOTE,
    MV95_TOO_FEW,
    averaging_note,
    class_table,
    headline,
    score_lines,
    verdict,
)
from tui_nn.reporting.text import report_text
from tui_nn.scores import class_scores


@pytest.mark.parametrize(
    ("value", "text"),
    [(2.18349, "2.183"), (48123.7, "48,124"), (-0.0123456, "-0.01235"), (0, "0"), (None, "-")],
)
def test_figures(value, text):
    assert figure(value) == text


def beside(name, rms, beats, worse):
    return {f"{name}_rms": rms, f"beats_{name}": beats, f"worse_than_{name}": worse}


@pytest.mark.parametrize(
    ("linear", "text"),
    [
        ((2, True, False), ", and than a linear model."),
        ((1.1, False, False), ". Ahead of a linear model, but that could be chance."),
        ((1.00001, False, False), ". No better than a linear model."),
        ((0.9, False, False), ". Behind a linear model, but that could be chance."),
        ((0.5, False, True), ". Worse than a linear model."),
        ((None, None, None), "."),
    ],
)
def test_verdicts(linear, text):
    scores = {"rms": 1} | beside("baseline", 3, True, False) | beside("linear", *linear)
    assert verdict(scores) == "Better than guessing the mean" + text


def test_a_model_worse_than_the_mean_is_called_worse():
    scores = {"rms": 1} | beside("baseline", 0.5, False, True) | beside("linear", 2, True, False)
    assert verdict(scores) == "Worse than guessing the mean. Better than a linear model."


@pytest.mark.parametrize(("extra", "word"), [({}, "rows"), ({"subjects": 1}, "subjects")])
def test_too_little_to_compare(extra, word):
    assert verdict({"beats_baseline": None} | extra) == f"Too few {word} to compare with simpler models."


def test_scores_without_the_newer_keys_still_print():
    scores = {"rms": 1, "baseline_rms": 3, "linear_rms": 0.5, "uncertainty": {}}
    scores |= {"beats_baseline": True, "beats_linear": False}
    assert verdict(scores) == "Better than guessing the mean. Behind a linear model."
    assert score_lines(scores, full=True) == score_lines(scores)
    assert averaging_note(scores, []) == ""


def test_the_usual_scores_are_listed_in_full_only():
    actual, predicted = np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])
    scores = class_scores(actual, predicted, np.eye(2)[predicted], predicted, None, 0, predicted, [1, 2])
    short, full = dict(score_lines(scores)), dict(score_lines(scores, full=True))
    assert (full["Precision"], full["F1"], short["Logistic, cost"]) == ("50.0%", "0.6667", "0.2500")
    assert not {"Precision", "Logistic, error"} & short.keys()
    assert class_table(scores, ["no", "yes"])[2] == ["yes", "1", "50.0%", "100.0%", "0.6667"]
    assert "'yes'" in averaging_note(scores, ["no", "yes"])


def test_a_model_with_costs_is_headed_and_judged_by_its_cost():
    scores = {"error": 0.2, "cost": 0.3, "uncertainty": {"cost": 0.07}, "beats_baseline": True}
    assert headline(scores) == "cost 0.3000 ± 0.070"
    assert verdict(scores | {"beats_linear": None}) == "Better than always calling the cheapest class."


def test_costs_reach_the_report(homes):
    model = tui_nn.train(homes, "sold", {"model": "sfam", "preset": "plain", "decision.costs": {"no": 3}})
    scores = model.report["targets"]["sold"]["test"]
    (_, no_missed), (yes_missed, _) = scores["confusion"]
    assert scores["cost"] == pytest.approx((3 * no_missed + yes_missed) / scores["rows"])
    assert "Cost per row" in report_text(model.report)


@pytest.mark.parametrize(
    ("auc", "confusion", "advised"),
    [
        (0.9, [[98, 0], [2, 0]], True),
        (0.55, [[98, 0], [2, 0]], False),
        (None, [[98, 0], [2, 0]], False),
        (0.9, [[96, 2], [0, 2]], False),
        (0.9, [[50, 0], [50, 0]], False),
    ],
)
def test_costs_are_advised_for_a_rare_class_that_is_ranked_well_but_missed(auc, confusion, advised):
    scores = {"error": 0.02, "baseline_error": 0.02, "beats_baseline": False, "beats_linear": None}
    scores |= {"auc": auc, "confusion": confusion, "uncertainty": {"auc": auc and 0.1}}
    assert ("decision.costs" in verdict(scores)) == advised


@pytest.mark.parametrize(("members", "note"), [(4, MV95_TOO_FEW), (5, MV95_NOTE)])
def test_mv95_is_explained_and_never_shown_as_a_total_miss(homes, members, note):
    text = report_text(
        tui_nn.train(homes, "sold", {"model": "sfam", "preset": "plain", "ensemble.members": members}).report
    )
    assert note in text
    assert ("MV95 error" in text) == (members == 5)


def test_scores_of_rows_that_were_trained_on_are_never_called_a_test(homes, quick):
    quick |= {"preset": "plain"}
    final = report_text(tui_nn.train(homes, settings=quick, final=True).report)
    assert "Earlier estimate: " in final
    ranges = {"split.train_rows": "1-", "split.test_rows": "1-"}
    overlap = report_text(tui_nn.train(homes, settings=quick | ranges).report)
    assert "say little about new rows" in overlap
    assert "Test: " not in final + overlap
