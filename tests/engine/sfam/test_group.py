import numpy as np
import pytest

from tui_nn.engine.data import EncodedData, Head
from tui_nn.engine.rounds import advance
from tui_nn.engine.sfam.group import SfamGroup
from tui_nn.engine.sfam.voters import Voters
from tui_nn.engine.stopping import TRAINING, Rules
from tui_nn.settings import Sfam


@pytest.mark.parametrize("steps", [7, 1000])
def test_a_full_voter_stops_at_the_row_that_filled_it_however_the_rounds_are_cut(steps):
    rng = np.random.default_rng(0)
    x, labels, every = rng.random((300, 3), np.float32), rng.integers(0, 2, 300), np.ones((1, 300), bool)
    rows = EncodedData.of(
        x, np.eye(2)[labels], np.ones(300), (Head(0, 2, True),), np.ones(3, bool), every, ~every
    )
    voters, oracle = (Voters.start(1, 3, 0.7, 1, 1, 0) for _ in range(2))
    rules = Rules({"max_epochs": 5}, (TRAINING,))
    group = SfamGroup.start(voters, Sfam(max_nodes=40, shuffle=False), [0], 0, rules, rows)
    while group.early_stopping.running:
        advance(group, rows, steps, 0)

    missed = []
    while oracle.nodes[0] < 40:
        missed.append(oracle.learn(x, labels, [np.array([len(missed)])])[0])
    assert np.array_equal(voters.weights[0], oracle.weights[0])
    assert (group.early_stopping.stopped_by, group.epoch) == (["max_nodes"], 1)
    assert group.early_stopping.errors[TRAINING] == pytest.approx(np.mean(missed))
