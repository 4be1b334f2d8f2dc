"""Search for the segments, of one or two conditions, whose mean loss is too high to be chance.

A segment's evidence is the log likelihood ratio of its having a mean loss of its own, with the losses' own
distribution tilted exponentially. That holds for skewed losses and small segments, where a z-test would not,
and for losses of 0 and 1 it is the G-test. Bonferroni's correction then counts every segment that was tried.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tui_nn.analysis.segments.conditions import Condition, conditions
from tui_nn.progress import OnProgress, counted
from tui_nn.scores.uncertainty import of_mean
from tui_nn.table.expressions import Scope

SIGNIFICANCE = 0.05
MAX_SEGMENTS = 5
MIN_ROWS = 10
MAX_FRACTION = 0.6  # A larger segment is most of the table, and no place to look.
MIN_LOSS_RATIO = 1.2  # In a large table, a smaller excess is real but not worth a look.
MAX_PAIRED = 600  # Pairs are made of this many conditions, from the columns that look weakest alone.
WINSORIZED = 0.99  # Losses are capped at this quantile, so that a few wild rows make no segment.
COARSE_CUTS = np.array([0.05, *np.arange(1, 10) / 10, 0.95])
FINE_CUTS = np.arange(1, 100) / 100
TILTS = np.sinh(np.linspace(-4, 4, 161))  # In standard deviations of the loss; closest together near 0.

Segment = tuple[Condition, ...]


def search(
    scope: Scope, columns: list[str], losses: np.ndarray, units: np.ndarray | None, on_progress: OnProgress
) -> list[Segment]:
    """The weak segments. Each is sought among the rows outside the earlier ones, so none repeats another."""
    losses = np.minimum(losses, np.quantile(losses, WINSORIZED) or np.inf)
    candidates = [each for column in columns for each in conditions(scope, column, COARSE_CUTS)]
    candidates = [each for each in candidates if MIN_ROWS <= each.rows.sum() < len(losses)]
    remaining = np.ones(len(losses), bool)
    segments = []
    for _ in counted(range(MAX_SEGMENTS), on_progress):
        if not candidates or remaining.sum() < 2 * MIN_ROWS or not np.ptp(losses[remaining]):
            break
        evidence = _Evidence.of(losses, remaining, units)
        segment = _strongest(candidates, evidence)
        if not segment:
            break
        segments.append(_refined(segment, scope, evidence))
        remaining = remaining & ~rows_of(segments[-1])
    return segments


def rows_of(segment: Segment) -> np.ndarray:
    """The rows for which all of a segment's conditions hold."""
    return np.all([condition.rows for condition in segment], axis=0)


@dataclass(frozen=True)
class _Evidence:
    """Scores sets of rows against the other rows that remain."""

    losses: np.ndarray  # Of the remaining rows.
    remaining: np.ndarray
    means: np.ndarray  # The mean loss under each tilt.
    divergences: np.ndarray  # Each tilt's Kullback-Leibler divergence from the losses as they are.
    design_effect: float  # How many rows are worth one independent row.

    @classmethod
    def of(cls, losses: np.ndarray, remaining: np.ndarray, units: np.ndarray | None) -> "_Evidence":
        losses = losses[remaining]
        exponents = np.outer(TILTS / losses.std(), losses)
        exponents -= exponents.max(axis=1, keepdims=True)
        weights = np.exp(exponents)
        totals = weights.sum(axis=1)
        divergences = (weights * exponents).sum(axis=1) / totals - np.log(totals / len(losses))
        design_effect = 1.0
        if units is not None:
            design_effect = max(
                1, ((of_mean(losses, units[remaining]) or np.inf) / (of_mean(losses) or 1)) ** 2
            )
        return cls(losses, remaining, weights @ losses / totals, divergences, design_effect)

    def masks(self, conditions: list[Condition]) -> np.ndarray:
        """[conditions, remaining rows], as 0 and 1."""
        return np.array([condition.rows[self.remaining] for condition in conditions], np.float32)

    def of_masks(self, masks: np.ndarray) -> np.ndarray:
        return self.of_sums(masks.sum(axis=1), masks @ self.losses.astype(np.float32))

    def of_sums(self, counts: np.ndarray, sums: np.ndarray) -> np.ndarray:
        """The log likelihood ratio of sets with these sizes and total losses, or 0 if they do not qualify."""
        others = len(self.losses) - counts
        inside = sums / np.maximum(counts, 1)
        outside = (self.losses.sum() - sums) / np.maximum(others, 1)
        ratio = counts * np.interp(inside, self.means, self.divergences)
        ratio += others * np.interp(outside, self.means, self.divergences)
        has_size = (counts >= MIN_ROWS) & (counts <= MAX_FRACTION * len(self.losses))
        return np.where(has_size & (inside >= MIN_LOSS_RATIO * outside), ratio / self.design_effect, 0)


def _strongest(candidates: list[Condition], evidence: _Evidence) -> Segment:
    """The segment whose evidence most exceeds what its kind needs, or () if none has enough."""
    alone = evidence.of_masks(evidence.masks(candidates))
    by_column: dict[str, float] = {}
    for condition, own in zip(candidates, alone, strict=True):
        by_column[condition.column] = max(by_column.get(condition.column, 0), own)
    paired = sorted(candidates, key=lambda condition: -by_column[condition.column])[:MAX_PAIRED]
    masks = evidence.masks(paired)
    together = evidence.of_sums(masks @ masks.T, (masks * evidence.losses.astype(np.float32)) @ masks.T)
    first, second = np.unravel_index(together.argmax(), together.shape)
    single_excess = alone.max() - _needed(len(candidates))
    pair_excess = together.max() - _needed(len(candidates) ** 2 / 2)
    if max(single_excess, pair_excess) <= 0:
        return ()
    return (candidates[alone.argmax()],) if single_excess >= pair_excess else (paired[first], paired[second])


def _needed(tries: float) -> float:
    """The evidence that chance would rarely give the best of so many. Singles and pairs share the risk."""
    return NormalDist().inv_cdf(SIGNIFICANCE / 2 / max(tries, 1)) ** 2 / 2


def _refined(segment: Segment, scope: Scope, evidence: _Evidence) -> Segment:
    """Move each cut to the best of a finer grid, and drop a second condition that then adds too little."""
    refined = list(segment)
    for position, condition in enumerate(segment):
        options = [refined[position], *conditions(scope, condition.column, FINE_CUTS)]
        others = evidence.masks(refined[:position] + refined[position + 1 :]).prod(axis=0)
        refined[position] = options[evidence.of_masks(evidence.masks(options) * others).argmax()]
    if len(refined) == 1:
        return tuple(refined)
    together = evidence.of_masks(evidence.masks(refined).prod(axis=0, keepdims=True))[0]
    options = [each for condition in refined for each in conditions(scope, condition.column, FINE_CUTS)]
    alone = evidence.of_masks(evidence.masks(options))
    return (options[alone.argmax()],) if together - alone.max() < _needed(len(options)) else tuple(refined)
