"""Every control in every stage, followed by a pause and a resume."""

import numpy as np
import pytest

from tui_nn.training import Control, Training
from tui_nn.training.stages import pruning, stage

SHARED = {"stopping.max_epochs": 4, "ensemble.prune": True, "data.ignore": ["height", "noise"]}
MODELS = {
    "mlp": SHARED | {"preset": "spss", "mlp.optimizer": "momentum", "mlp.batch": 16},
    "sfam": SHARED | {"model": "sfam", "ensemble.members": 5},
}
STAGES = {
    "search": lambda training: training.stage.name == "search",
    "training": lambda training: training.stage.name == "train",
    "pruning": lambda training: training.state.best is not None,
    "scoring": lambda training: training.state.ended,
}
VALUES = {"rate": 0.0123, "momentum": 0.321, "verify_rate": 3}


@pytest.fixture
def paused(begin, run, plants, tmp_path, monkeypatch):
    """A training that got a control in a stage, was paused there, and has been read from its checkpoint."""
    monkeypatch.setattr(stage, "MIN_ROUND_SECONDS", 2e-4)
    monkeypatch.setattr(pruning, "MAX_ERROR_RATIO", np.inf)

    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    def pause(chosen, where, action):
        training, asked = begin("kind", chosen, plants[:100]), []

        def controls():
            asked.append(STAGES[where](training))
            # A search is first given a round. Later stages can be over in one.
            return [Control(action, VALUES.get(action)), Control("stop")] if asked[1:] and asked[-1] else []

        if run(training, controls=controls):
            assert where == "scoring" or action == "finish"
            with pytest.raises(KeyboardInterrupt):
                training.finalize(cancel)
        assert action == "reset" or STAGES[where](training)
        training.save(tmp_path / "checkpoint")
        return Training.resume(tmp_path / "checkpoint", training.dataset, training.given)

    return pause


@pytest.mark.parametrize("action", ["stop", "finish", "reset", "jog", "revert", *VALUES])
@pytest.mark.parametrize("where", STAGES)
@pytest.mark.parametrize("kind", MODELS)
def test_a_control_in_any_stage_leads_to_a_model(paused, run, plants, kind, where, action):
    training = paused(MODELS[kind], where, action)
    # What is sent while a run is scored comes too late to change it.
    late = [Control(action, VALUES.get(action))] if where == "scoring" else []
    model, _ = run(training, controls=lambda: late)
    report = model.report["training"]
    assert np.isfinite(model.predict(plants).kind_p_fern).all()
    searches = 2 if action == "reset" and where in ("training", "pruning") else 1
    choices = [line for line in report["log"] if line.startswith("The search chose")]
    assert len(choices) == searches * len(report["found"]) > 0
    if where == "scoring":
        assert report["log"] == training.state.log
        assert report["stopped_by"] != "user"
    elif action == "finish":
        assert {cause for group in training.stage.groups for cause in group.early_stopping.stopped_by} >= {
            "user"
        }
    elif action in VALUES and kind == "mlp":
        assert len(training.stage.inputs) == 1
        for group in training.stage.groups:
            now = vars(group.recipe) | {"verify_rate": group.early_stopping.rules.every}
            assert now[action] == VALUES[action]


@pytest.mark.parametrize("kind", MODELS)
def test_a_model_from_a_finished_search_trains_further(paused, run, learn, plants, kind):
    parent, _ = run(paused(MODELS[kind], "search", "finish"))
    child = learn("kind", MODELS[kind], plants[:100], parent=parent)
    assert child.report["training"]["found"] == parent.report["training"]["found"]


def test_an_older_checkpoint_of_a_finished_search_resumes(paused, run, plants):
    training = paused(MODELS["mlp"], "search", "finish")
    expected, _ = run(training)
    training.state.found = expected.lineage.found
    model, _ = run(Training(training.dataset, training.given, resumed=training.state))
    assert model.predict(plants).equals(expected.predict(plants))
