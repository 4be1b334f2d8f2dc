"""Majority vote (MV), and MV95, which keeps the winner only if a sign test passes."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

SIGNIFICANCE = 0.05
FEWEST_MEMBERS = 5
"""Four unanimous members give p = 1/16, so MV95 cannot pass with fewer than five."""
UNDETERMINED = -1


@dataclass(frozen=True)
class Vote:
    votes: np.ndarray  # [rows, classes]
    mv: np.ndarray
    p_value: np.ndarray
    mv95: np.ndarray  # The class, or UNDETERMINED.


def vote(outputs: np.ndarray) -> Vote:
    """Each member votes for its largest output; `outputs` is [members, rows, classes]."""
    members, rows, classes = outputs.shape
    ballots = outputs.argmax(axis=2) + classes * np.arange(rows)
    votes = np.bincount(ballots.ravel(), minlength=rows * classes).reshape(rows, classes).astype(np.int32)
    winner = votes.max(axis=1)
    mv = np.where(votes == winner[:, None], outputs.sum(axis=0), -np.inf).argmax(axis=1)
    runner_up = np.where(np.arange(classes) == mv[:, None], 0, votes).max(axis=1)
    tallies, tally_of_row = np.unique(winner * (members + 1) + runner_up, return_inverse=True)
    p_value = np.array([sign_test(*divmod(tally, members + 1)) for tally in tallies.tolist()])[tally_of_row]
    return Vote(votes, mv, p_value, np.where(p_value < SIGNIFICANCE, mv, UNDETERMINED))


@cache
def sign_test(winner: int, runner_up: int) -> float:
    """P(X ≥ winner) for X ~ Binomial(winner + runner_up, ½), exactly."""
    cast = winner + runner_up
    return sum(comb(cast, against) for against in range(runner_up + 1)) / 2**cast
