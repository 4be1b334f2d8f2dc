"""Rank features: a fixed first step of a network, fitted on the training rows without their targets.

Each number is replaced by the normal score of its rank, so a long tail or a crowded range hides no detail.
The differences of correlated numbers are added in the same form. What sets two nearly equal columns apart
is often what matters, and a network finds it slowly by itself.
"""

from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Self

import numpy as np

from tui_nn.records import stored

# This many rows are enough to place the knots and to find the correlated pairs.
MAX_SAMPLE_ROWS = 4096
# The normal scores at which knots are placed, besides the least and the greatest value.
KNOT_SCORES = np.linspace(-2.5, 2.5, 17)
# Knots lie at least this many standard deviations apart, so that rounding errors are not magnified.
MIN_KNOT_GAP = 1e-3
MAX_PAIRS = 32
# The search for pairs is quadratic in the number of numeric features, so wider tables get no pairs.
MAX_PAIRED_NUMBERS = 1000
# Added to an indicator's variance, so that a rare level is scaled up only a little.
VARIANCE_FLOOR = 0.1


@dataclass(frozen=True)
class Pairing:
    """Which differences of two numbers become features. The most correlated pairs come first."""

    min_correlation: float
    pairs_per_number: int


@stored("Ranks")
@dataclass(frozen=True, eq=False)
class Ranks:
    """Maps encoded features to those that a network reads: the same features rescaled, then the pairs."""

    center: np.ndarray  # [features]: it standardizes the indicators, and is 0 for numbers
    scale: np.ndarray  # [features]
    numbers: np.ndarray  # the positions of the features that are ranked
    pairs: np.ndarray  # [2, pairs]: the positions of each pair's two numbers
    signs: np.ndarray  # [pairs]: the second is subtracted with the sign of their correlation
    # For the numbers and then the pairs, the corners of a piecewise linear function, flat beyond its ends.
    knots: np.ndarray  # [ranked, knots], rising; a function with fewer knots repeats its last
    scores: np.ndarray  # [ranked, knots]

    @classmethod
    def fit(cls, x: np.ndarray, continuous: np.ndarray, pairing: Pairing) -> Self:
        """Fit on the training rows' features, [rows, features]."""
        x = x[np.random.default_rng(0).permutation(len(x))[:MAX_SAMPLE_ROWS]].astype(float)
        numbers = np.flatnonzero(continuous)
        spreads = x.std(axis=0)
        gaps = MIN_KNOT_GAP * np.where(spreads > 0, spreads, 1)
        corners = [_corners(x[:, number], gaps[number]) for number in numbers]
        ranked = [np.interp(x[:, number], *own) for number, own in zip(numbers, corners, strict=True)]
        among_numbers, signs = _correlated_pairs(np.array(ranked), pairing)
        pairs = numbers[among_numbers]
        for first, second, sign in zip(*pairs, signs, strict=True):
            corners.append(_corners(x[:, first] - sign * x[:, second], max(gaps[first], gaps[second])))
        knots, scores = np.array(corners, np.float32).reshape(-1, 2, len(KNOT_SCORES) + 2).swapaxes(0, 1)
        center = np.where(continuous, 0, x.mean(axis=0)).astype(np.float32)
        scale = np.where(continuous, 1, (spreads**2 + VARIANCE_FLOOR) ** -0.5).astype(np.float32)
        return cls(center, scale, numbers, pairs, signs, knots, scores)

    @cached_property
    def ranked(self) -> np.ndarray:
        """The positions of the numbers and the pairs among the features that are made."""
        return np.append(self.numbers, len(self.center) + np.arange(len(self.signs)))

    @property
    def feature_count(self) -> int:
        """The number of features that are made."""
        return len(self.center) + len(self.signs)

    @cached_property
    def key(self) -> bytes:
        """Equal for equal mappings, also after one of them was stored or sent to a worker."""
        arrays = self.center, self.scale, self.numbers, self.pairs, self.signs, self.knots, self.scores
        return sha256(b"".join(array.tobytes() for array in arrays)).digest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranks) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [rows, features + pairs]."""
        features = len(self.center)
        made = np.empty((len(x), self.feature_count), np.float32, order="F")
        np.subtract(x, self.center, out=made[:, :features])
        made[:, :features] *= self.scale
        made[:, features:] = x[:, self.pairs[0]] - self.signs * x[:, self.pairs[1]]
        for position, knots, scores in zip(self.ranked, self.knots, self.scores, strict=True):
            made[:, position] = np.interp(made[:, position], knots, scores)
        return made

    def is_consistent(self, features: int) -> bool:
        """Whether arrays that were read from a file fit each other, and so many encoded features."""
        positions = np.append(self.numbers, self.pairs)
        values = self.center, self.scale, self.signs, self.knots, self.scores
        return (
            self.center.shape == self.scale.shape == (features,)
            and self.pairs.shape == (2, *self.signs.shape)
            and self.knots.shape == self.scores.shape == (len(self.ranked), self.knots.shape[-1])
            and self.knots.shape[-1] > 1
            and positions.dtype.kind == "i"
            and bool(((positions >= 0) & (positions < features)).all())
            and all(np.isfinite(array).all() for array in values)
        )


def _corners(values: np.ndarray, gap: float) -> np.ndarray:
    """Knots and their normal scores, [2, knots]. Knots lie on a grid of step `gap`."""
    from scipy.special import ndtr, ndtri

    values = np.sort(values)
    quantiles = np.quantile(values, [0, *ndtr(KNOT_SCORES), 1], method="nearest")
    knots = np.unique(np.round(quantiles / gap)) * gap
    # Values that round to a knot are tied, and have their middle rank.
    below, up_to = values.searchsorted(knots - gap / 2), values.searchsorted(knots + gap / 2, "right")
    scores = ndtri((below + up_to + 1) / (2 * len(values) + 2))
    return np.pad([knots, scores], [(0, 0), (0, len(quantiles) - len(knots))], mode="edge")


def _correlated_pairs(scores: np.ndarray, pairing: Pairing) -> tuple[np.ndarray, np.ndarray]:
    """The pairs [2, pairs] among the rows of [numbers, sample rows], and the signs of their correlations."""
    if not 2 <= len(scores) <= MAX_PAIRED_NUMBERS:
        return np.zeros((2, 0), int), np.zeros(0, np.float32)
    candidates = np.array(np.triu_indices(len(scores), 1))
    with np.errstate(all="ignore"):  # A constant number has no correlation.
        correlations = np.nan_to_num(np.corrcoef(scores))[*candidates]
    count = min(MAX_PAIRS, pairing.pairs_per_number * len(scores))
    chosen = np.argsort(-np.abs(correlations), kind="stable")[:count]
    chosen = chosen[np.abs(correlations[chosen]) > pairing.min_correlation]
    return candidates[:, chosen], np.sign(correlations[chosen]).astype(np.float32)
