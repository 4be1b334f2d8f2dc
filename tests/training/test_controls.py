from itertools import chain, repeat

import numpy as np
import pytest

from tui_nn.engine.rounds import advance
from tui_nn.settings import InputError
from tui_nn.training import Control
from tui_nn.training.stages import stage

NEUNET = {"preset": "neunet", "stopping.max_epochs": 12, "mlp.verify_rate": 1}


@pytest.fixture
def steered(begin, run, monkeypatch):
    """Apply the controls after some short rounds. Returns the training, its result and its events."""
    monkeypatch.setattr(stage, "MIN_ROUND_SECONDS", 0.002)

    def steer(*controls, rounds=14, targets="height", chosen=NEUNET):
        training, events = begin(targets, chosen), []
        script = chain([[]] * rounds, [controls], repeat([]))
        return training, run(training, controls=script.__next__, on_progress=events.append), events

    return steer


def weights(training):
    return training.stage.groups[0].weights


def test_stop_pauses_and_finish_ends(steered):
    assert steered(Control("stop"))[1] is None
    _, (model, _), _ = steered(Control("stop"), Control("finish"))
    assert model.report["training"]["stopped_by"] == "user"
    assert 0 < model.report["training"]["epochs"] < 12


@pytest.mark.parametrize("rounds", [0, 1])
@pytest.mark.parametrize("chosen", [{}, {"preset": "spss"}, {"preset": "plain"}, {"model": "sfam"}])
def test_finishing_at_once_gives_a_model(steered, plants, chosen, rounds):
    _, (model, _), _ = steered(Control("finish"), rounds=rounds, targets="kind", chosen=chosen)
    assert np.isfinite(model.predict(plants).kind_p_fern).all()


def test_reset_starts_again(steered):
    training, _, events = steered(Control("jog"), Control("reset"))
    assert np.array_equal(weights(training), weights(steered()[0]))
    assert [point[0] for event in events for point in event.points].count(1) == 2


def test_jog_shakes_the_weights_and_revert_restores_the_best(steered):
    still, jogged = steered(Control("stop"))[0], steered(Control("jog"), Control("stop"))[0]
    assert 0 < np.abs(weights(jogged) - weights(still)).mean() < 0.2 * weights(still).std()
    reverted = steered(Control("jog"), Control("revert"), Control("stop"))[0]
    assert np.array_equal(weights(reverted), still.stage.groups[0].saved["best"])


def test_voters_revert_to_their_best_cycle(begin):
    training = begin("kind", {"model": "sfam", "preset": "plain"})
    (group,), rows = training.stage.groups, training.training_data.rows
    first_cycle = advance(group, rows, group.steps_per_pass, 0)[0].kept().outputs(rows.x)
    assert (advance(group, rows, group.steps_per_pass - 1, 0)[0].kept().outputs(rows.x) != first_cycle).any()
    Control("revert").apply(training)
    assert np.array_equal(group.kept().outputs(rows.x), first_cycle)


@pytest.mark.parametrize(("action", "value"), [("rate", 0.2), ("momentum", 0.1)])
def test_rate_and_momentum_change_on_the_fly(steered, action, value):
    training, _, events = steered(Control(action, value))
    assert getattr(events[-1], action) == value
    assert not np.array_equal(weights(training), weights(steered()[0]))


def test_the_verify_rate_changes_on_the_fly(steered):
    epochs = [point[0] for event in steered(Control("verify_rate", 5.0))[2] for point in event.points]
    assert epochs[:2] == [1, 2]
    assert epochs[-3:] == [5, 10, 12]


def test_a_bad_value_is_refused():
    with pytest.raises(InputError, match=r"mlp\.momentum"):
        Control("momentum", 1.5)
