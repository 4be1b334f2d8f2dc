import numpy as np
import pytest

from tui_nn.reporting.leaderboard import leaderboard_sections
from tui_nn.settings import InputError
from tui_nn.training import coordinator, events
from tui_nn.training.finalize import trees

SHORT = {"stopping.max_epochs": 20}


@pytest.mark.parametrize("chosen", [{}, {"split.validation": 0.3}])
def test_a_number_is_scored_in_its_own_units_as_in_the_report(learn, plants, chosen):
    report = learn("height", SHORT | chosen, plants.assign(height=1000 * plants.height)).report
    board, errors = report["leaderboard"], report["leaderboard"]["baselines"]
    assert board["ensemble"] == pytest.approx(report["targets"]["height"]["validation"]["rms"])
    assert errors["constant"] == pytest.approx(1000 * plants.height.std(), rel=0.2)
    assert board["ensemble"] < errors["linear"] < errors["constant"]
    assert sum(recipe["weight"] for recipe in board["recipes"]) == pytest.approx(1)
    assert all((recipe["status"] == "dropped") == (recipe["weight"] == 0) for recipe in board["recipes"])
    assert np.all(np.diff([recipe["error"] for recipe in board["recipes"]]) >= 0)


@pytest.mark.parametrize("target", ["height", "kind"])
def test_trees_are_a_baseline_and_change_no_prediction(learn, plants, target):
    pytest.importorskip("lightgbm")
    chosen = SHORT | {"effort": "quick"}
    model = learn(target, chosen | {"trees": True})
    errors = model.report["leaderboard"]["baselines"]
    assert 0 < errors["trees"] < 0.6 * errors["linear"]
    assert model.predict(plants).equals(learn(target, chosen).predict(plants))
    assert "baseline: LightGBM" in [line[0] for line in leaderboard_sections(model.report)[0].grid]


def test_trees_without_their_extra_are_refused_before_training(begin, monkeypatch):
    monkeypatch.setattr(trees, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"tui-nn\[trees\]"):
        begin("height", {"trees": True})


def test_the_live_board_ends_as_that_of_the_report_and_changes_no_weight(begin, run, learn, monkeypatch):
    expected = learn("kind", SHORT).report["leaderboard"]
    monkeypatch.setattr(coordinator, "EVENT_SECONDS", 0)
    monkeypatch.setattr(events, "LEADERBOARD_SECONDS", 0)
    monkeypatch.setattr(events, "MAX_LEADERBOARD_FRACTION", np.inf)
    seen = []
    run(begin("kind", SHORT), on_progress=lambda event: seen.append(event.leaderboard))
    assert {recipe["status"] for recipe in seen[0]["recipes"]} == {"training"}
    assert seen[0]["ensemble"] > expected["ensemble"]
    assert seen[-1] == expected
