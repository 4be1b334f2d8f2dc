"""Lay members out in groups. A team is the groups of one recipe.

The layout follows from the settings and the data, never from the cores, so neither does any result.
"""

from math import ceil

import numpy as np

from tui_nn.engine.mlp.group import NetworkGroup
from tui_nn.engine.mlp.recipe import Recipe
from tui_nn.engine.rows import Rows
from tui_nn.engine.sfam import Voters
from tui_nn.engine.sfam_group import VoterGroup
from tui_nn.engine.voting import FEWEST_MEMBERS
from tui_nn.model.recipes import recipe_and_rules, styles
from tui_nn.model.rules import rules_for
from tui_nn.settings import Settings
from tui_nn.table import check_memory

AnyGroup = NetworkGroup | VoterGroup

# Nominal seconds, which stand in for a clock.
CALLS = 40e-6  # a step's cost in Python, whatever its size
WORTH_A_THREAD = 100e-6  # a smaller step spends its time waiting for Python's lock
FULL_GROUP = 1e-3
VOTER_STEP = 20e-6
AUTO_CYCLES = 10


def folds(settings: Settings) -> int:
    """How many members it takes to hold back every row."""
    holdback = settings.ensemble.holdback
    return ceil(1 / holdback - 1e-9) if holdback else 0


def team_sizes(settings: Settings) -> list[int]:
    """How many members each recipe has. A recipe is used only if it can have every fold."""
    members, least = settings.ensemble.members, max(FEWEST_MEMBERS, folds(settings))
    recipes = len(styles(settings.mlp)) if settings.model == "mlp" else 1
    if members == "auto":
        return [least] * recipes
    recipes = max(1, min(recipes, members // least))
    return [len(part) for part in np.array_split(range(members), recipes)]


def team(settings: Settings, recipe: int, members: list[int], rows: Rows) -> list[AnyGroup]:
    return [group(settings, recipe, part, rows) for part in _parts(settings, recipe, members, rows)]


def group(settings: Settings, recipe: int, members: list[int], rows: Rows) -> AnyGroup:
    if settings.model == "mlp":
        network, rules = recipe_and_rules(settings, styles(settings.mlp)[recipe], rows)
        return NetworkGroup.start(network, members, settings.seed, rules, rows)
    sfam, limit = settings.sfam, settings.stopping.max_epochs
    cycles = limit if isinstance(limit, int) else AUTO_CYCLES if limit == "auto" else None
    rules = rules_for(settings.stopping, cycles, 1, bool(rows.most_checked), full_batch=False)
    voters = Voters.start(
        len(members),
        len(rows.continuous),
        float(sfam.vigilance),
        float(sfam.choice),
        sfam.learning_rate,
        sfam.match_epsilon,
    )
    return VoterGroup.start(voters, sfam.shuffle, members, settings.seed, rules, rows)


def pass_cost(group: AnyGroup, rows: Rows) -> float:
    if isinstance(group, VoterGroup):
        return group.steps_per_pass * len(group.members) * VOTER_STEP * (1 + group.nodes().max() / 2000)
    return group.steps_per_pass * (CALLS + len(group.members) * _step_cost(group.recipe, rows))


def _parts(settings: Settings, recipe: int, members: list[int], rows: Rows) -> list[list[int]]:
    count = len(members)
    if settings.model == "mlp":
        network, _ = recipe_and_rules(settings, styles(settings.mlp)[recipe], rows)
        # Weights, their moments, gradients and saved copies; then each layer's signals and deltas.
        floats = 8 * network.shape.count + 3 * sum(network.shape.sizes) * (network.batch or 256)
        check_memory(4 * count * floats, f"{count:,} networks of {network.shape.count:,} weights")
        cost = count * _step_cost(network, rows)
        count = 1 if cost < 2 * WORTH_A_THREAD else min(count, 2 * ceil(cost / FULL_GROUP / 2))
    return [part.tolist() for part in np.array_split(members, count)]


def _step_cost(recipe: Recipe, rows: Rows) -> float:
    shape = recipe.shape
    per_row = shape.count * 1e-10 + sum(shape.sizes) * 1.5e-9
    if recipe.optimizer == "lm":
        per_row *= shape.count * shape.sizes[-1] / 4
    return (recipe.batch or rows.most_learned) * per_row + shape.count * 4e-9
