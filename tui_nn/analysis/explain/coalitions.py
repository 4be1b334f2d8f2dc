"""Which mixtures of a row and a background row to predict, and how their predictions become Shapley values.

A coalition is the set of inputs that a mixture takes from the explained row. A few inputs allow every
coalition to be tried. More are sampled by random orders of the inputs (Štrumbelj and Kononenko).
"""

from dataclasses import dataclass
from math import comb
from typing import Protocol, Self

import numpy as np

MAX_EXACT_INPUTS = 8
SAMPLED_MIXTURES = 10_000  # For a row. A model of over 155 inputs takes more: two paths a background row.


class Design(Protocol):
    """The mixtures to predict for each explained row."""

    @property
    def size(self) -> int:
        """The number of mixtures."""

    def mixtures(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These mixtures' background rows, and their coalitions as a mask [inputs, mixtures]."""

    def credit(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From [rows, mixtures, outputs], the base [rows, outputs] and the values [rows, inputs, outputs]."""


def design_for(background_rows: int, inputs: int) -> Design:
    """The exact design if it is affordable, and else the sampled one."""
    if inputs <= MAX_EXACT_INPUTS:
        return AllCoalitions(background_rows, inputs)
    return Paths.draw(background_rows, inputs)


@dataclass(frozen=True)
class AllCoalitions:
    """Shapley's formula, with every coalition on every background row."""

    background_rows: int
    inputs: int

    @property
    def size(self) -> int:
        return self.background_rows * 2**self.inputs

    def mixtures(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        coalitions, background = np.divmod(numbers, self.background_rows)
        return background, self._masks(coalitions)

    def credit(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        worths = outputs.reshape(len(outputs), 2**self.inputs, self.background_rows, -1).mean(axis=2)
        weights = np.array([1 / (self.inputs * comb(self.inputs - 1, size)) for size in range(self.inputs)])
        masks = self._masks(np.arange(2**self.inputs))
        others = masks.sum(axis=0) - masks  # Each coalition's size without the input.
        return worths[:, 0], (np.where(masks, 1, -1) * weights[others]) @ worths

    def _masks(self, coalitions: np.ndarray) -> np.ndarray:
        """A coalition's number has a bit for each input."""
        return (coalitions >> np.arange(self.inputs)[:, None]) & 1 == 1


@dataclass(frozen=True)
class Paths:
    """A path starts at a background row, and takes over the explained row's inputs one at a time.

    Each input is credited with the step that it causes, so a path's credits add up exactly.
    """

    starts: np.ndarray  # Each path's background row.
    turns: np.ndarray  # [paths, inputs]: the turn at which each input is taken over.

    @classmethod
    def draw(cls, background_rows: int, inputs: int) -> Self:
        """Every background row gets its own orders, which averages out more error than sharing a few would.

        Each is also walked backwards, which makes the estimate exact for interactions of two inputs.
        """
        orders = background_rows * max(SAMPLED_MIXTURES // (2 * background_rows * (inputs + 1)), 1)
        forwards = np.random.default_rng(0).permuted(np.tile(np.arange(inputs), (orders, 1)), axis=1)
        turns = np.vstack([forwards, inputs - 1 - forwards])
        return cls(np.arange(len(turns)) % background_rows, turns)

    @property
    def size(self) -> int:
        return len(self.turns) * self._points

    def mixtures(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        paths, points = np.divmod(numbers, self._points)
        return self.starts[paths], self.turns.T[:, paths] < points

    def credit(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        along = outputs.reshape(len(outputs), len(self.turns), self._points, -1)
        steps = np.take_along_axis(np.diff(along, axis=2), self.turns[None, :, :, None], axis=2)
        return along[:, :, 0].mean(axis=1), steps.mean(axis=1)

    @property
    def _points(self) -> int:
        """A path has a mixture before each turn, and one after the last."""
        return self.turns.shape[1] + 1
