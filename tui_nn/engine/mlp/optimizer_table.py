"""The optimizers by the names that the mlp.optimizer setting takes."""

import numpy as np

from tui_nn.engine.mlp import full_batch, optimizers
from tui_nn.engine.mlp.optimizers import Optimizer, OptimizerState
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.mlp.relevance import initial_gains

OPTIMIZERS: dict[str, type[Optimizer]] = {
    "adam": optimizers.Adam,
    "muon": optimizers.Muon,
    "momentum": optimizers.Momentum,
    "supersab": optimizers.SuperSab,
    "rprop": optimizers.RProp,
    "quickprop": optimizers.QuickProp,
    "scg": full_batch.ScaledConjugateGradient,
    "lm": full_batch.LevenbergMarquardt,
}


def optimizer_for(name: str, batch: int | None) -> type[Optimizer]:
    """The optimizer of that name. On the full batch, "momentum" also rejects steps that raise the error."""
    return full_batch.BatchMomentum if (name, batch) == ("momentum", None) else OPTIMIZERS[name]


def initial_state(recipe: Recipe, members: int) -> OptimizerState:
    """The state of a recipe's optimizer before its first update."""
    optimizer = optimizer_for(recipe.optimizer, recipe.batch)
    per_weight = (members, recipe.architecture.weight_count)
    state = {name: np.full(per_weight, value, np.float32) for name, value in optimizer.INITIAL_STATE.items()}
    state |= {name: np.full((members, 1), value, float) for name, value in optimizer.INITIAL_SCALARS.items()}
    if recipe.relevance:
        state |= initial_gains(recipe, members)
    return state
