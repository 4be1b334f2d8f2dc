import pytest

import tui_nn
from tui_nn.analysis.report_text import report_text
from tui_nn.analysis.score_text import MV95_NOTE, MV95_TOO_FEW, headline, verdict
from tui_nn.analysis.wording import figure


@pytest.mark.parametrize(
    ("value", "text"),
    [(2.18349, "2.183"), (48123.7, "48,124"), (-0.0123456, "-0.01235"), (0, "0"), (None, "-")],
)
def test_figures(value, text):
    assert figure(value) == text


@pytest.mark.parametrize(
    ("beats_baseline", "beats_linear", "linear_rms", "text"),
    [
        (True, True, 2, "Better than guessing the mean, and than a linear model."),
        (True, False, 0.5, "Better than guessing the mean, but no better than a linear model."),
        (
            True,
            False,
            1.1,
            "Better than guessing the mean, but no better than a linear model: its lead could be chance.",
        ),
        (True, None, None, "Better than guessing the mean."),
        (False, False, 2, "No better than guessing the mean."),
        (None, None, 2, "Too few rows to compare with simpler models."),
    ],
)
def test_verdicts(beats_baseline, beats_linear, linear_rms, text):
    scores = {"rms": 1, "baseline_rms": 1, "linear_rms": linear_rms}
    assert verdict(scores | {"beats_baseline": beats_baseline, "beats_linear": beats_linear}) == text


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


@pytest.mark.parametrize(("auc", "advised"), [(0.9, True), (0.55, False), (None, False)])
def test_a_model_that_ranks_well_but_decides_no_better_is_pointed_to_costs(auc, advised):
    scores = {"error": 0.02, "baseline_error": 0.02, "beats_baseline": False, "beats_linear": False}
    assert ("decision.costs" in verdict(scores | {"auc": auc, "uncertainty": {"auc": 0.1}})) == advised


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
