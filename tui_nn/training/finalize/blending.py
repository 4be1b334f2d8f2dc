"""The weight of each recipe in the ensemble, from out-of-fold predictions."""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from tui_nn.progress import OnProgress, in_turn
from tui_nn.settings import Settings
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.out_of_fold import OutOfFold
from tui_nn.training.finalize.selection import Candidates, bagged_weights, greedy_weights
from tui_nn.training.planning import teams
from tui_nn.training.stages.stage import Stage

# Selecting among a long search's many recipes is noisy, so the blend of `standard` keeps this much weight.
STANDARD_WEIGHT = 1 / 3


@dataclass(frozen=True)
class Blend:
    """Each recipe's out-of-fold outputs and its weight. A recipe with no weight is to be dropped."""

    recipes: list[OutOfFold]
    weights: np.ndarray

    @classmethod
    def of(cls, stage: Stage, data: TrainingData, settings: Settings, on_progress: OnProgress) -> Self:
        """Weigh a stage's recipes. With no rows held back, they all get the same weight."""
        rows = data.rows
        recipes = [OutOfFold.of(team, rows, step) for team, step in in_turn(stage.teams, on_progress)]
        covered = np.flatnonzero(np.all([recipe.covered for recipe in recipes], axis=0))
        if not len(covered) or len(recipes) == 1:
            return cls(recipes, np.full(len(recipes), 1 / len(recipes)))
        outputs = np.array([recipe.mean[covered] for recipe in recipes])
        by_log_loss = [head for head in rows.heads if head.classes and settings.searches]

        def candidates(among: np.ndarray | slice = np.s_[:]) -> Candidates:
            return Candidates.of(outputs[among], rows.y[covered], rows.weights[covered], by_log_loss)

        # Below `standard` all recipes stay, so that trying harder gives the model that it gives at once.
        may_drop = settings.ensemble.members == "auto" and settings.effort_factor >= 1
        if not (may_drop and settings.searches):
            return cls(recipes, greedy_weights(candidates(), may_drop))
        weights = bagged_weights(candidates(), settings.seed)
        standard = np.array(stage.recipes) < len(teams.first_wave(settings, data.size))
        if standard.any() and not standard.all():
            weights *= 1 - STANDARD_WEIGHT
            weights[standard] += STANDARD_WEIGHT * bagged_weights(candidates(standard), settings.seed)
        return cls(recipes, weights)

    @property
    def kept(self) -> np.ndarray:
        """Which recipes have earned a weight."""
        return self.weights > 0

    @property
    def out_of_fold(self) -> OutOfFold:
        """The whole ensemble's outputs."""
        return OutOfFold.blend([*compress(self.recipes, self.kept)], self.weights[self.kept])
