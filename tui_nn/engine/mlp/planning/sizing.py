"""Nominal costs. They stand in for a clock when groups and rounds are sized, so that sizes never vary."""

from math import ceil

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.sfam.group import SfamGroup

# In seconds.
CALLS = 40e-6  # a step's cost in Python, whatever its size
VOTER_ROW = 10e-6
# Threads that make small numpy calls mostly wait for Python's lock, so groups are kept large.
WORTH_TWO_THREADS = 1e-3
FULL_GROUP = 6e-3


def group_count(recipe: Recipe, members: int, rows: EncodedData) -> int:
    """An even number, to share out well; or one, if the members are few or other recipes give work enough."""
    cost, recipes = members * _step_seconds(recipe, rows), len(rows.train_mask) / members
    return 1 if cost < WORTH_TWO_THREADS * recipes else min(members, 2 * ceil(cost / FULL_GROUP / 2))


def pass_seconds(group: MlpGroup | SfamGroup, rows: EncodedData) -> float:
    if isinstance(group, SfamGroup):
        return group.steps_per_pass * VOTER_ROW * float((1 + group.nodes() / 2000).sum())
    return group.steps_per_pass * (CALLS + len(group.members) * _step_seconds(group.recipe, rows))


def network_bytes(recipe: Recipe) -> int:
    """Weights with their moments, gradients and saved copies; then each layer's signals and deltas."""
    return 4 * (
        8 * recipe.architecture.weight_count + 3 * sum(recipe.architecture.sizes) * (recipe.batch or 256)
    )


def _step_seconds(recipe: Recipe, rows: EncodedData) -> float:
    architecture = recipe.architecture
    per_row = architecture.weight_count * 1e-10 + sum(architecture.sizes) * 1.5e-9
    if recipe.optimizer == "lm":
        per_row *= architecture.weight_count * architecture.sizes[-1] / 4
    return (recipe.batch or rows.max_train_rows) * per_row + architecture.weight_count * 4e-9
