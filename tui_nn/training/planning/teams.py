"""Lay members out in groups. A team is the groups of one recipe, and a roster is its members' numbers.

More cores get more groups. A member trains to the same bits in any group, so no result depends on them.
"""

from itertools import pairwise
from math import ceil

import numpy as np

from tui_nn.engine.kinds import planner_for
from tui_nn.engine.planner import Trial
from tui_nn.engine.rounds import Group
from tui_nn.engine.stack import Stack
from tui_nn.engine.voting import MIN_MEMBERS
from tui_nn.settings import Settings
from tui_nn.table import check_memory, fold_count
from tui_nn.threads import thread_count
from tui_nn.training.data import TrainingData


def schedule(settings: Settings, size: int) -> list[Trial]:
    """The trials for `size` training rows. A given number of members must fill every recipe's folds."""
    trials, members = planner_for(settings).schedule(size), settings.ensemble.members
    return trials if members == "auto" else trials[: max(1, members // _min_per_recipe(settings))]


def rosters(settings: Settings, size: int) -> list[range]:
    """The member numbers of each trial in the schedule."""
    members, trials = settings.ensemble.members, len(schedule(settings, size))
    if members == "auto":
        members = planner_for(settings).auto_members(size, _min_per_recipe(settings))
    each, extra = divmod(members, trials)
    starts = [trial * each + min(trial, extra) for trial in range(trials + 1)]
    return [range(start, stop) for start, stop in pairwise(starts)]


def first_wave(settings: Settings, size: int) -> list[range]:
    """The rosters of the first wave. A roster's position in the list is its recipe's number."""
    return rosters(settings, size)[: sum(trial.wave == 0 for trial in schedule(settings, size))]


def check_ensemble_memory(settings: Settings, training_data: TrainingData) -> None:
    """Refuse members that are known not to fit in memory together."""
    size = training_data.size
    if needed := planner_for(settings).memory_needed(first_wave(settings, size), size, training_data.rows):
        check_memory(*needed)


def wave(settings: Settings, rosters: dict[int, range], data: TrainingData) -> dict[int, list[Group]]:
    """Each recipe's team of untrained members. The recipes share the cores, since they train side by side."""
    # Recipes end at different times, so all cores but the first are counted twice.
    planner, cores = planner_for(settings), ceil((2 * thread_count() - 1) / len(rosters))

    def team(recipe: int, members: range) -> list[Group]:
        count = planner.group_count(recipe, len(members), data.size, data.rows, cores)
        return [group(settings, recipe, part.tolist(), data) for part in np.array_split(members, count)]

    return {recipe: team(recipe, members) for recipe, members in rosters.items()}


def group(
    settings: Settings,
    recipe: int,
    members: list[int],
    training_data: TrainingData,
    like: Stack | None = None,
) -> Group:
    """One group of untrained members. With `like`, they can inherit from those trained ones."""
    return planner_for(settings).start_group(recipe, members, training_data.size, training_data.rows, like)


def _min_per_recipe(settings: Settings) -> int:
    return max(MIN_MEMBERS, fold_count(settings.ensemble.holdback))
