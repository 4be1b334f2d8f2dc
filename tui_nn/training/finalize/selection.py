"""Ensemble selection: weights for recipes by greedy selection with replacement (Caruana et al. 2004)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.engine.data import Head
from tui_nn.engine.rounds import stream

PICKS = 50
MIN_WEIGHT = 0.05  # A recipe with less weight is not worth its time in every prediction.
MAX_RECIPES = 7  # This keeps the predictions of a long search within about three times the usual time.
MIN_PROBABILITY = 1e-4  # So that one row cannot decide the selection.

# Selecting on all the rows overfits a small table. On many random quarters, only a clear lead counts.
BAGS = 40
BAG_FRACTION = 0.25
PICKS_PER_BAG = 20
MAX_BAG_ROWS = 4096  # With more, a bag would take longer and select no differently.


@dataclass(frozen=True)
class Candidates:
    """How near recipes come to the targets. Both measures of a blend are means of its recipes'."""

    residuals: np.ndarray  # [recipes, outputs, rows]: of the outputs that are judged by squared error
    probabilities: np.ndarray  # [recipes, targets, rows]: of the true class, where the loss is the log loss
    row_weights: np.ndarray  # [rows]

    @classmethod
    def of(cls, outputs: np.ndarray, y: np.ndarray, row_weights: np.ndarray, by_log_loss: list[Head]) -> Self:
        """From `outputs` [recipes, rows, outputs] and the targets `y` [rows, outputs]."""
        squared = np.ones(y.shape[1], bool)
        probabilities = np.empty((len(outputs), len(by_log_loss), len(y)))
        for index, head in enumerate(by_log_loss):
            squared[head.columns] = False
            probabilities[:, index] = np.vecdot(outputs[..., head.columns], y[:, head.columns])
        residuals = (outputs[..., squared] - y[:, squared]).mT.astype(float, "C")
        return cls(residuals, probabilities.clip(0) + MIN_PROBABILITY, row_weights.astype(float))

    def sample(self, rows: np.ndarray) -> "Candidates":
        """The same recipes on these rows."""
        residuals, probabilities = (part.take(rows, axis=-1) for part in (self.residuals, self.probabilities))
        return Candidates(residuals, probabilities, self.row_weights[rows])

    def greedy_picks(self, picks: np.ndarray, count: int) -> np.ndarray:
        """Add to `picks`, `count` times, the recipe that lowers the loss of their mean most."""
        residuals, probabilities = (
            np.tensordot(picks, part, 1) for part in (self.residuals, self.probabilities)
        )
        for _ in range(count):
            squared_errors = np.square(residuals + self.residuals).sum(axis=1) / (picks.sum() + 1) ** 2
            log_losses = -np.log(probabilities + self.probabilities).sum(axis=1)  # But for a constant.
            best = ((squared_errors / 2 + log_losses) @ self.row_weights).argmin()
            picks[best] += 1
            residuals += self.residuals[best]
            probabilities += self.probabilities[best]
        return picks


def greedy_weights(candidates: Candidates, may_drop: bool) -> np.ndarray:
    """Weights for a few sound recipes, each of which starts with one pick."""
    picks = candidates.greedy_picks(np.ones(len(candidates.residuals)), PICKS)
    if may_drop:
        picks[picks < MIN_WEIGHT * picks.sum()] = 0
    return picks / picks.sum()


def bagged_weights(candidates: Candidates, seed: int) -> np.ndarray:
    """Weights for a search's many recipes: the mean of the selections on random samples of the rows."""
    recipes, _, rows = candidates.residuals.shape
    random, bag_rows = stream(seed, "bags"), 1 + int(min(BAG_FRACTION * rows, MAX_BAG_ROWS))
    picks = np.zeros(recipes)
    for _ in range(BAGS):
        bag = candidates.sample(random.integers(rows, size=bag_rows))
        picks += bag.greedy_picks(np.zeros(recipes), PICKS_PER_BAG)
    picks[np.argsort(-picks, kind="stable")[MAX_RECIPES:]] = 0
    picks[picks < MIN_WEIGHT * picks.sum()] = 0
    return picks / picks.sum()
