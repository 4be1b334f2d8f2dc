"""Majority vote (MV), and MV95, which keeps the winner only if a sign test passes."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from tui_nn.records import stored

SIGNIFICANCE = 0.05
# Four unanimous members give p = 1/16, so MV95 cannot pass with fewer than five.
MIN_MEMBERS = 5
UNDETERMINED = -1


@stored("Vote")
@dataclass(frozen=True)
class Vote:
    """The members' vote on each row."""

    votes: np.ndarray  # [rows, classes]
    mv: np.ndarray  # The class with most votes.
    p_value: np.ndarray  # The sign test of that class against the runner-up.
    mv95: np.ndarray  # That class, or UNDETERMINED.


def vote(outputs: np.ndarray) -> Vote:
    """Each member votes for its largest output; `outputs` is [members, rows, classes]."""
    _, rows, classes = outputs.shape
    every_row = np.arange(rows)
    votes = np.zeros((rows, classes), np.int32)
    for ballots in outputs.argmax(axis=2):
        votes[every_row, ballots] += 1

    # Among the classes with most votes, the summed output breaks a tie.
    winner_votes = votes.max(axis=1)
    mv = np.where(votes == winner_votes[:, None], outputs.sum(axis=0), -np.inf).argmax(axis=1)

    runner_up_votes = np.where(np.arange(classes) == mv[:, None], 0, votes).max(axis=1)
    p_value = np.array(list(map(sign_test, winner_votes.tolist(), runner_up_votes.tolist())))
    return Vote(votes, mv, p_value, np.where(p_value < SIGNIFICANCE, mv, UNDETERMINED))


@cache
def sign_test(winner: int, runner_up: int) -> float:
    """P(X ≥ winner) for X ~ Binomial(winner + runner_up, ½). It is summed here to spare importing scipy."""
    cast = winner + runner_up
    return sum(comb(cast, against) for against in range(runner_up + 1)) / 2**cast
