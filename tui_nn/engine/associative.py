"""Associative correction (Tetko's ASNN): add the residuals of the rows that the members treat alike.

Rows are alike when the members' joined outputs have a high Spearman correlation r. The correction is
Σ w e / Σ w over the k nearest rows, with w = exp(−sigma² / r²) and e the ensemble's residual there.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import Self

import numpy as np

from tui_nn.records import stored

# The values of k and sigma that leave-one-out chooses from.
NEIGHBOURS = (0, 1, 2, 3, 5, 8, 12, 20, 32, 50, 80, 128)
SIGMAS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
# This many rows are enough to make that choice.
TRIAL_ROWS = 3000
BLOCK_CELLS = 1 << 22  # Rows are compared in blocks, so no rows × rows array is ever made.


@stored("Memory")
@dataclass(frozen=True)
class AssociativeMemory:
    """Remembered rows: the ranks of the members' outputs for each, and the ensemble's residual there."""

    ranks: np.ndarray  # [rows, members × outs]
    residuals: np.ndarray  # [rows, outs]
    k: int
    sigma: float

    @classmethod
    def fit(cls, outputs: np.ndarray, residuals: np.ndarray, k: int | None, sigma: float | None) -> Self:
        """Remember `outputs` [members, rows, outs]. A `k` or `sigma` of None is chosen by leave-one-out."""
        memory = cls(centred_ranks(outputs), residuals.astype(np.float32), k or 0, sigma or 0.0)
        if k == 0 or None not in (k, sigma):
            return memory
        ks = NEIGHBOURS if k is None else (k,)
        rows = np.linspace(0, len(residuals) - 1, min(len(residuals), TRIAL_ROWS)).astype(int)
        nearest, r = memory._neighbours(memory.ranks[rows], max(ks), leave_out=rows)
        trials = [
            replace(memory, k=each_k, sigma=each_sigma)
            for each_k in ks
            for each_sigma in (SIGMAS if sigma is None else (sigma,))
        ]
        return min(trials, key=lambda trial: np.square(residuals[rows] - trial._blend(nearest, r)).sum())

    def remember(self, outputs: np.ndarray, residuals: np.ndarray) -> Self:
        """A copy with more rows, and the same k and sigma."""
        return replace(
            self,
            ranks=np.vstack([self.ranks, centred_ranks(outputs)]),
            residuals=np.vstack([self.residuals, residuals], dtype=np.float32),
        )

    def correction(self, outputs: np.ndarray, leave_out: np.ndarray | None = None) -> np.ndarray:
        """What to add to the mean output: [rows, outs].

        Row i does not use the remembered row leave_out[i]; -1 leaves none out.
        """
        if self.k == 0:
            return np.zeros(outputs.shape[1:], np.float32)
        return self._blend(*self._neighbours(centred_ranks(outputs), self.k, leave_out))

    @cached_property
    def _known(self) -> tuple[np.ndarray, np.ndarray]:
        """The ranks as floats, and their norms."""
        # Products of whole numbers are exact while they fit the mantissa. So the order in which BLAS
        # sums, which varies with the number of rows, cannot change a row's neighbours.
        known: np.ndarray = self.ranks.astype(
            np.float32 if self.ranks.shape[1] ** 3 / 3 < 2**24 else np.float64
        )
        return known, _norms(known)

    def _neighbours(
        self, ranks: np.ndarray, k: int, leave_out: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The k nearest remembered rows and their correlations, nearest first: both [rows, k]."""
        known, norms = self._known
        k = min(k, len(self.ranks))
        nearest, r = np.empty((len(ranks), k), np.intp), np.empty((len(ranks), k), known.dtype)
        step = max(1, BLOCK_CELLS // len(known))
        for start in range(0, len(ranks), step):
            rows = slice(start, start + step)
            block = ranks[rows].astype(known.dtype)
            similarity = block @ known.T
            similarity /= norms
            if leave_out is not None:
                (excluded,) = np.nonzero(leave_out[rows] >= 0)
                similarity[excluded, leave_out[rows][excluded]] = 0
            nearest[rows] = _top_k(similarity, k)
            r[rows] = np.take_along_axis(similarity, nearest[rows], 1) / _norms(block)[:, None]
        order = np.argsort(-r, kind="stable")
        return np.take_along_axis(nearest, order, 1), np.take_along_axis(r, order, 1)

    def _blend(self, nearest: np.ndarray, r: np.ndarray) -> np.ndarray:
        """The weighted mean of the first k neighbours' residuals."""
        exponents = -np.square(self.sigma / np.maximum(r[:, : self.k], 1e-6))
        # Weights are taken relative to the nearest row's, so they cannot all underflow.
        weights = np.exp(exponents - exponents[:, :1]) * (r[:, : self.k] > 0)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1)
        blend = np.zeros((len(r), self.residuals.shape[1]), np.float32)
        for rows, weight in zip(nearest.T, weights.T, strict=False):
            blend += weight[:, None] * self.residuals[rows]
        return blend


def centred_ranks(outputs: np.ndarray) -> np.ndarray:
    """Each row's joined outputs as twice their rank less the mean, a whole number. Ties share a rank."""
    members, rows, outs = outputs.shape
    size = members * outs
    positions = np.arange(size, dtype=np.int32)
    ranks = np.empty((rows, size), np.min_scalar_type(-size))
    step = max(1, BLOCK_CELLS // 4 // size)
    for start in range(0, rows, step):
        joined = outputs[:, start : start + step].transpose(1, 0, 2).reshape(-1, size)
        order = joined.argsort()
        # A value's doubled, centred rank is the count of values below it less the count above it.
        rises = np.diff(np.take_along_axis(joined, order, 1), prepend=-np.inf, append=np.inf) != 0
        below = np.maximum.accumulate(rises[:, :-1] * positions, axis=1)
        above = np.maximum.accumulate(rises[:, :0:-1] * positions, axis=1)[:, ::-1]
        np.put_along_axis(ranks[start : start + step], order, below - above, 1)
    return ranks


def _top_k(values: np.ndarray, k: int) -> np.ndarray:
    """The positions of each row's k greatest values, in no order.

    Partitioning whole rows would be the slowest part of a correction. The k greatest all lie in the k groups
    of columns with the greatest maxima, so only those groups are partitioned.
    """
    rows, count = values.shape
    size = max(1, isqrt(count // k))
    groups = count // size
    maxima = values[:, : size * groups].reshape(rows, size, groups).max(axis=1)
    positions = (np.argpartition(maxima, -k)[:, -k:, None] + groups * np.arange(size)).reshape(rows, -1)
    positions = np.hstack([positions, np.tile(np.arange(size * groups, count), (rows, 1))])
    return np.take_along_axis(
        positions, np.argpartition(np.take_along_axis(values, positions, 1), -k)[:, -k:], 1
    )


def _norms(ranks: np.ndarray) -> np.ndarray:
    """Each row's Euclidean norm, but at least 1, so that a row of equal outputs correlates with nothing."""
    return np.sqrt(np.maximum(np.vecdot(ranks, ranks), 1))
