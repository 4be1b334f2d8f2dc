"""Lay members out in groups. A team is the groups of one recipe, and a roster is its members' numbers.

The layout follows from the settings and the data, never from the cores, so neither does any result.
"""

import numpy as np

from tui_nn.engine.kinds import planner_for
from tui_nn.engine.rounds import Group
from tui_nn.engine.stack import Stack
from tui_nn.engine.voting import MIN_MEMBERS
from tui_nn.settings import Settings
from tui_nn.table import check_memory, fold_count
from tui_nn.training.data import TrainingData


def rosters(settings: Settings, size: int) -> list[range]:
    """Each recipe's members, for `size` training rows. A recipe is used only if it can have every fold."""
    planner = planner_for(settings)
    min_per_recipe = max(MIN_MEMBERS, fold_count(settings.ensemble.holdback))
    members = settings.ensemble.members
    if members == "auto":
        members = planner.auto_members(size, min_per_recipe)
    recipes = max(1, min(planner.recipe_count(size), members // min_per_recipe))
    each, extra = divmod(members, recipes)
    starts = [recipe * each + min(recipe, extra) for recipe in range(recipes + 1)]
    return [range(starts[recipe], starts[recipe + 1]) for recipe in range(recipes)]


def check_ensemble_memory(settings: Settings, training_data: TrainingData) -> None:
    """Refuse members that are known not to fit in memory together."""
    size = training_data.size
    if needed := planner_for(settings).memory_needed(rosters(settings, size), size, training_data.rows):
        check_memory(*needed)


def team(settings: Settings, recipe: int, members: range, training_data: TrainingData) -> list[Group]:
    """A recipe's untrained members, split into groups."""
    count = planner_for(settings).group_count(recipe, len(members), training_data.size, training_data.rows)
    return [group(settings, recipe, part.tolist(), training_data) for part in np.array_split(members, count)]


def group(
    settings: Settings,
    recipe: int,
    members: list[int],
    training_data: TrainingData,
    like: Stack | None = None,
) -> Group:
    """One group of untrained members. With `like`, they can inherit from those trained ones."""
    return planner_for(settings).start_group(recipe, members, training_data.size, training_data.rows, like)
