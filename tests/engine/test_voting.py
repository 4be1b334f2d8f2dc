import numpy as np
import pytest
from scipy.special import betainc

from tui_nn.engine.voting import MIN_MEMBERS, UNDETERMINED, sign_test, vote


def ballots(*counts):
    """One row, with that many members for each class."""
    return np.repeat(np.eye(len(counts)), counts, axis=0)[:, None]


@pytest.mark.parametrize(
    ("members", "fewest"),
    [(5, 5), (8, 7), (10, 9), (16, 12), (20, 15), (32, 22), (50, 32), (64, 40), (100, 59), (200, 113)],
)
def test_fewest_votes_that_pass(members, fewest):
    assert vote(ballots(members - fewest, fewest)).mv95 == [1]
    assert vote(ballots(members - fewest + 1, fewest - 1)).mv95 == [UNDETERMINED]


def test_four_members_never_pass():
    assert vote(ballots(MIN_MEMBERS - 1, 0)).mv95 == [UNDETERMINED]


def test_the_p_value_is_the_binomial_tail():
    assert vote(ballots(55, 45)).p_value == pytest.approx([0.184101], abs=1e-6)
    for winner, runner_up in [(1, 0), (3, 3), (40, 24), (900, 800)]:
        assert sign_test(winner, runner_up) == pytest.approx(betainc(winner, runner_up + 1, 0.5))


def test_only_the_runner_up_counts_against_the_winner():
    result = vote(ballots(1, 7, 1, 1))
    assert result.votes.tolist() == [[1, 7, 1, 1]]
    assert result.p_value == [9 / 256]
    assert result.mv95 == [1]


def test_the_mean_output_breaks_a_tie_among_the_tied_alone():
    outputs = np.array([[[0.5, 0.05, 0.45]], [[0.0, 0.6, 0.4]]])
    assert vote(outputs).mv == [1]
    assert vote(outputs).p_value == [0.75]


def test_no_rows():
    assert vote(np.empty((5, 0, 3))).mv95.shape == (0,)


@pytest.mark.parametrize(("members", "classes"), [(1, 2), (6, 1), (7, 3), (12, 300)])
def test_rows_vote_together_as_each_would_alone(members, classes):
    outputs = np.random.default_rng(0).integers(0, 3, (members, 200, classes)).astype(np.float32)
    found = vote(outputs)
    for row, own in enumerate(outputs.swapaxes(0, 1)):
        votes = np.bincount(own.argmax(axis=1), minlength=classes)
        winner = max(range(classes), key=lambda each: (votes[each], own[:, each].sum(), -each))
        p_value = sign_test(int(votes[winner]), int(np.delete(votes, winner).max(initial=0)))
        assert (found.votes[row].tolist(), found.mv[row], found.p_value[row]) == ([*votes], winner, p_value)
