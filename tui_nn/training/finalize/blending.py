"""The weight of each recipe in the ensemble, from out-of-fold predictions.

`recipe_weights` and `bagged_weights` both use greedy selection with replacement (Caruana et al. 2004) on
the squared error.
"""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import stream
from tui_nn.progress import OnProgress, in_turn
from tui_nn.settings import Settings
from tui_nn.training.finalize.out_of_fold import OutOfFold
from tui_nn.training.stages.stage import Stage

PICKS = 50
MIN_WEIGHT = 0.05  # A recipe with less weight is not worth its time in every prediction.
MAX_RECIPES = 7  # This keeps the predictions of a long search within about three times the usual time.

# Selecting on all the rows overfits a small table. On many random quarters, only a clear lead counts.
BAGS = 40
BAG_FRACTION = 0.25
PICKS_PER_BAG = 20
MAX_BAG_VALUES = 2**16  # With more, a bag would take longer and select no differently.


@dataclass(frozen=True)
class Blend:
    """Each recipe's out-of-fold outputs and its weight. A recipe with no weight is to be dropped."""

    recipes: list[OutOfFold]
    weights: np.ndarray

    @classmethod
    def of(cls, stage: Stage, rows: EncodedData, settings: Settings, on_progress: OnProgress) -> Self:
        """Weigh a stage's recipes. With no rows held back, they all get the same weight."""
        recipes = [OutOfFold.of(team, rows, step) for team, step in in_turn(stage.teams, on_progress)]
        covered = np.flatnonzero(np.all([recipe.covered for recipe in recipes], axis=0))
        if not len(covered) or len(recipes) == 1:
            return cls(recipes, np.full(len(recipes), 1 / len(recipes)))
        outputs = [recipe.mean[covered] for recipe in recipes]
        y, row_weights = rows.y[covered], rows.weights[covered]
        # Below `standard` all recipes stay, so that trying harder gives the model that it gives at once.
        may_drop = settings.ensemble.members == "auto" and settings.effort_factor >= 1
        if may_drop and settings.searches:
            return cls(recipes, bagged_weights(outputs, y, row_weights, settings.seed))
        return cls(recipes, recipe_weights(outputs, y, row_weights, may_drop))

    @property
    def kept(self) -> np.ndarray:
        """Which recipes have earned a weight."""
        return self.weights > 0

    @property
    def out_of_fold(self) -> OutOfFold:
        """The whole ensemble's outputs."""
        return OutOfFold.blend([*compress(self.recipes, self.kept)], self.weights[self.kept])


def recipe_weights(
    outputs: list[np.ndarray], y: np.ndarray, row_weights: np.ndarray, may_drop: bool
) -> np.ndarray:
    """Weights for a few sound recipes, each of which starts with one pick. Arrays are [rows, outputs]."""
    picks = _greedy_picks(_residuals(outputs, y, row_weights), np.ones(len(outputs)), PICKS)
    if may_drop:
        picks[picks < MIN_WEIGHT * picks.sum()] = 0
    return picks / picks.sum()


def bagged_weights(
    outputs: list[np.ndarray], y: np.ndarray, row_weights: np.ndarray, seed: int
) -> np.ndarray:
    """Weights for a search's many recipes: the mean of the selections on random samples of the rows."""
    residuals, random = _residuals(outputs, y, row_weights), stream(seed, "bags")
    bag_rows = 1 + int(min(BAG_FRACTION * len(y), MAX_BAG_VALUES / y.shape[1]))
    picks = np.zeros(len(outputs))
    for _ in range(BAGS):
        bag = residuals[:, random.integers(len(y), size=bag_rows)]
        picks += _greedy_picks(bag, np.zeros(len(outputs)), PICKS_PER_BAG)
    picks[np.argsort(-picks, kind="stable")[MAX_RECIPES:]] = 0
    picks[picks < MIN_WEIGHT * picks.sum()] = 0
    return picks / picks.sum()


def _residuals(outputs: list[np.ndarray], y: np.ndarray, row_weights: np.ndarray) -> np.ndarray:
    root_weights = np.sqrt(row_weights)[:, None]
    return np.array([(output - y) * root_weights for output in outputs])


def _greedy_picks(residuals: np.ndarray, picks: np.ndarray, count: int) -> np.ndarray:
    """Add to `picks`, `count` times, the recipe that lowers their mean's error most."""
    flat = residuals.reshape(len(residuals), -1).astype(float)
    gram = flat @ flat.T
    for _ in range(count):
        added_error = 2 * gram @ picks + gram.diagonal()
        picks[added_error.argmin()] += 1
    return picks
