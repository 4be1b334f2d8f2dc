"""Majority vote (MV), and MV95, which keeps the winner only if a sign test passes."""

from dataclasses import dataclass
from functools import cache
from math import comb

import numpy as np

from tui_nn.records import stored

SIGNIFICANCE = 0.05
MIN_MEMBERS = 5
"""Four unanimous members give p = 1/16, so MV95 cannot pass with fewer than five."""
UNDETERMINED = -1


@stored("Vote")
@dataclass(frozen=True)
class Vote:
    votes: np.ndarray  # [rows, classes]
    mv: np.ndarray
    p_value: np.ndarray
    mv95: np.ndarray  # The class, or UNDETERMINED.


def vote(outputs: np.ndarray) -> Vote:
    """Each member votes for its largest output; `outputs` is [members, rows, classes]."""
    members, _, classes = outputs.shape
    outputs, every = np.ascontiguousarray(outputs.mT), np.arange(classes, dtype=np.int16)[:, None]
    votes = (first_largest(outputs)[:, None] == every).sum(axis=0, dtype=np.int32)
    winner = votes.max(axis=0)
    leading = votes == winner
    if np.count_nonzero(leading) > len(winner):  # The summed output breaks a tie.
        leading = first_largest(np.where(leading, outputs.sum(axis=0), -np.inf)) == every
    mv, runner_up = first_largest(leading).astype(np.intp), (votes * ~leading).max(axis=0)
    tallies = winner * np.intp(members + 1) + runner_up
    p_values = np.bincount(tallies).astype(float)
    for tally in np.flatnonzero(p_values).tolist():
        p_values[tally] = sign_test(*divmod(tally, members + 1))
    p_value = p_values.take(tallies)
    return Vote(votes.T, mv, p_value, np.where(p_value < SIGNIFICANCE, mv, UNDETERMINED))


def first_largest(values: np.ndarray) -> np.ndarray:
    """Each row's argmax in [..., classes, rows], as int16. numpy's own is slow over a few classes."""
    classes = values.shape[-2]
    behind = (values < values.max(axis=-2, keepdims=True)) * np.int16(classes)
    return (behind + np.arange(classes, dtype=np.int16)[:, None]).min(axis=-2)


@cache
def sign_test(winner: int, runner_up: int) -> float:
    """P(X ≥ winner) for X ~ Binomial(winner + runner_up, ½), exactly."""
    cast = winner + runner_up
    return sum(comb(cast, against) for against in range(runner_up + 1)) / 2**cast
