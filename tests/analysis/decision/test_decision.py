import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.analysis.decision.threshold import _cheapest
from tui_nn.project import Project

QUICK = ["--set", "mlp.hidden=[8]", "--set", "ensemble.members=5", "--set", "stopping.max_epochs=8"]
KINDS = {"mlp": QUICK, "sfam": ["--model", "sfam"]}


@pytest.fixture
def churn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"calls": rng.normal(size=600), "bill": rng.normal(size=600)})
    frame["left"] = np.where(2 * frame.calls + rng.logistic(size=600) > 2, "yes", "no")
    frame["spend"] = np.maximum(frame.bill + 0.5 * rng.normal(size=600), 0)
    frame.to_csv("churn.csv", index=False)
    return frame


def trained_afresh(command, *flags):
    command("train", "churn.csv", "--project", "afresh", *flags)
    return Project.open(Path("afresh")).run()


@pytest.mark.parametrize("kind", KINDS)
def test_new_costs_make_the_run_that_training_with_them_would(churn, command, kind, monkeypatch):
    flags, costs = ["--target", "left", *KINDS[kind]], ["--set", "decision.costs.yes=6"]
    command("train", "churn.csv", *flags)
    expected = trained_afresh(command, *flags, *costs)
    monkeypatch.setattr("tui_nn.project.project.begin", None)  # Any training would fail.
    assert "is run 1 with a new decision" in command("train", "churn", *costs).err
    child = Project.open(Path("churn")).run()
    assert (child.number, child.parent, child.settings.decision.costs) == (2, 1, {"yes": 6})
    pd.testing.assert_frame_equal(child.model().predict(churn), expected.model().predict(churn))
    ours, theirs = (run.report["targets"]["left"] for run in (child, expected))
    assert ours["test"] == theirs["test"]
    assert ours["validation"]["cost"] == theirs["validation"]["cost"]
    assert "no class" in command("train", "churn", "--set", "decision.costs.yse=2", status=2).err


def test_a_new_level_and_limits_come_near_those_of_training(churn, command):
    flags = ["--target", "spend", *QUICK]
    changes = ["--set", "decision.interval=0.6", "--set", "decision.limits=true"]
    command("train", "churn.csv", *flags, "--set", "decision.limits=false")
    assert "new decision" in command("train", "churn", *changes).err
    run = Project.open(Path("churn")).run()
    ours, theirs = (
        run.model().predict(churn),
        trained_afresh(command, *flags, *changes).model().predict(churn),
    )
    assert ours.spend_low.min() == 0
    assert ours.spend_predicted.to_numpy() == pytest.approx(theirs.spend_predicted, abs=0.05)
    assert run.report["targets"]["spend"]["validation"]["coverage"] == pytest.approx(0.6, abs=0.12)
    assert run.results().predictions["spend"].high == pytest.approx(ours.spend_high, abs=1e-4)
    assert "new decision" not in command("train", "churn", "--set", "decision.limits=false").err


def test_other_changes_or_another_table_train_anew(churn, command):
    command("train", "churn.csv", "--target", "left", *QUICK)
    assert "new decision" not in command("train", "churn", "--seed", 5, "--set", "decision.costs.yes=2").err
    churn[:500].to_csv("churn.csv", index=False)
    assert "new decision" not in command("train", "churn", "--set", "decision.costs.yes=3").err


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("goal", "level"), [("recall", 0.8), ("precision", 0.65)])
def test_an_applied_threshold_meets_its_goal_on_validation_rows(churn, command, kind, goal, level):
    command("train", "churn.csv", "--target", "left", "--set", "split.validation=0.3", *KINDS[kind])
    found = json.loads(command("threshold", "churn", f"--{goal}", level, "--apply", "--json").out)
    scores = Project.open(Path("churn")).run(found["run"]).report["targets"]["left"]["validation"]
    assert scores[goal] == pytest.approx(found["after"][goal])
    assert scores[goal] >= level
    assert (found["class"], found["rows"]) == ("yes", scores["rows"])
    assert tui_nn.threshold("churn", run=1, **{goal: level})["threshold"] == found["threshold"]


def test_costs_give_bayes_threshold_unless_the_probabilities_are_clearly_off():
    rng = np.random.default_rng(0)
    chance = rng.random(3000)
    happened = rng.random(3000) < chance
    assert _cheapest(chance, happened, 4, 1) == pytest.approx(0.2)
    assert _cheapest(chance**3, happened, 4, 1) ** (1 / 3) == pytest.approx(0.2, abs=0.07)


def test_a_model_decides_anew_on_labelled_rows(churn):
    old, new = churn[:400].drop(columns="spend"), churn[400:]
    model = tui_nn.train(old, "left", {"ensemble.members": 2, "stopping.max_epochs": 5})
    found = tui_nn.threshold(model, new, recall=0.9)
    decided = tui_nn.decide(model, {"decision.costs": found["costs"]}, new)
    assert (decided.predict(new).left_predicted == "yes")[new.left == "yes"].mean() == found["after"][
        "recall"
    ]
    with pytest.raises(tui_nn.InputError, match="test rows"):
        tui_nn.threshold(model, old, recall=0.9)
    with pytest.raises(tui_nn.InputError, match="one goal"):
        tui_nn.threshold(model, new, recall=0.9, precision=0.5)
    with pytest.raises(tui_nn.InputError, match="fixed by training"):
        tui_nn.decide(model, {"seed": 3}, new)
