"""Nominal costs of networks. They size groups and rounds in place of a clock, so sizes never vary."""

from tui_nn.engine.mlp.recipe import Recipe

# Python's cost for one step of a group, whatever its size.
STEP_OVERHEAD_SECONDS = 40e-6
# A recipe is split into groups whose steps take at least this long, so that the overhead stays small.
MIN_STEP_SECONDS = 1e-3
# Where cores would otherwise be idle, a group's steps may be as short as this.
MIN_STEP_SECONDS_ON_SPARE_CORE = 1e-4

SECONDS_PER_WEIGHT_AND_ROW = 1e-10  # matrix products
SECONDS_PER_UNIT_AND_ROW = 1.5e-9  # activations
SECONDS_PER_WEIGHT = 4e-9  # the optimizer's update


def group_count(recipe: Recipe, members: int, member_rows: int, cores: int) -> int:
    """Into how many groups to split a recipe's members, so that `cores` or a cluster can share them."""
    seconds = members * _step_seconds(recipe, member_rows)
    to_fill_cores = min(cores, int(seconds / MIN_STEP_SECONDS_ON_SPARE_CORE))
    return min(members, max(1, int(seconds / MIN_STEP_SECONDS), to_fill_cores))


def group_step_seconds(recipe: Recipe, members: int, member_rows: int) -> float:
    """The nominal time of one update of so many networks."""
    return STEP_OVERHEAD_SECONDS + members * _step_seconds(recipe, member_rows)


def network_bytes(recipe: Recipe) -> int:
    """The memory that one network takes in training."""
    weights = 8 * recipe.architecture.weight_count  # with their moments, gradients and saved copies
    signals = 3 * sum(recipe.architecture.sizes) * (recipe.batch or 256)  # with their deltas and masks
    return 4 * (weights + signals)


def _step_seconds(recipe: Recipe, member_rows: int) -> float:
    weights, sizes = recipe.architecture.weight_count, recipe.architecture.sizes
    per_row = weights * SECONDS_PER_WEIGHT_AND_ROW + sum(sizes) * SECONDS_PER_UNIT_AND_ROW
    if recipe.optimizer == "lm":  # It forms a weights × weights matrix for each output.
        per_row *= weights * sizes[-1] / 4
    return (recipe.batch or member_rows) * per_row + weights * SECONDS_PER_WEIGHT
