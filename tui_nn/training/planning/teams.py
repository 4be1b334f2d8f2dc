"""Lay members out in groups. A team is the groups of one recipe.

The layout follows from the settings and the data, never from the cores, so neither does any result.
"""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.engine.mlp.planning.recipes import configurations, recipe_and_rules
from tui_nn.engine.mlp.planning.sizing import group_count, network_bytes
from tui_nn.engine.planner import rules_for
from tui_nn.engine.rounds import Stack
from tui_nn.engine.sfam.group import SfamGroup
from tui_nn.engine.sfam.voters import Voters
from tui_nn.engine.voting import MIN_MEMBERS
from tui_nn.settings import Settings
from tui_nn.table import check_memory, fold_count
from tui_nn.training.data import TrainingData

AnyGroup = MlpGroup | SfamGroup
# More voters gain more than more cycles, of which those after the second change little.
AUTO_VOTERS, AUTO_CYCLES = 20, 2
VOTERS_APART = 200_000  # encoded values; with fewer, threads would only wait for Python's lock


def rosters(settings: Settings, size: int) -> list[range]:
    """Each recipe's members, for so many training rows. A recipe is used only if it can have every fold."""
    members, least = settings.ensemble.members, max(MIN_MEMBERS, fold_count(settings.ensemble.holdback))
    recipes = len(configurations(settings.mlp, size)) if settings.model == "mlp" else 1
    if members == "auto":
        members = least * recipes if settings.model == "mlp" else max(least, AUTO_VOTERS)
    recipes = max(1, min(recipes, members // least))
    counts = [members // recipes + (recipe < members % recipes) for recipe in range(recipes)]
    return [range(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]


def check_ensemble_memory(settings: Settings, training_data: TrainingData) -> None:
    """Refuse networks that do not fit in memory together. A voter's size is not known until it has learnt."""
    if settings.model != "mlp":
        return
    members = weights = needed = 0
    for recipe, roster in enumerate(rosters(settings, training_data.size)):
        network, _ = recipe_and_rules(settings, recipe, training_data.size, training_data.rows)
        members += len(roster)
        weights += len(roster) * network.architecture.weight_count
        needed += len(roster) * network_bytes(network)
    check_memory(needed, f"{members:,} networks (ensemble.members) with {weights:,} weights in all")


def team(settings: Settings, recipe: int, members: range, training_data: TrainingData) -> list[AnyGroup]:
    count = len(members)
    if settings.model == "mlp":
        network, _ = recipe_and_rules(settings, recipe, training_data.size, training_data.rows)
        count = group_count(network, count, training_data.rows)
    elif training_data.rows.x.size < VOTERS_APART:
        count = 1
    return [group(settings, recipe, part.tolist(), training_data) for part in np.array_split(members, count)]


def group(
    settings: Settings,
    recipe: int,
    members: list[int],
    training_data: TrainingData,
    like: Stack | None = None,
) -> AnyGroup:
    """Networks take the shape of the trained ones that they are to be `like`, whatever "auto" now means."""
    rows = training_data.rows
    if settings.model == "mlp":
        network, rules = recipe_and_rules(settings, recipe, training_data.size, rows)
        if isinstance(like, MlpEnsemble):
            network = replace(network, architecture=like.architecture)
        return MlpGroup.start(network, members, settings.seed, rules, rows)
    sfam, limit = settings.sfam, settings.stopping.max_epochs
    cycles = limit if isinstance(limit, int) else AUTO_CYCLES if limit == "auto" else None
    rules = rules_for(settings.stopping, cycles, 1, bool(rows.max_validation_rows), full_batch=False)
    rho, alpha = float(sfam.vigilance), float(sfam.choice)
    voters = Voters.start(
        len(members), len(rows.continuous), rho, alpha, sfam.learning_rate, sfam.match_epsilon
    )
    return SfamGroup.start(voters, sfam, members, settings.seed, rules, rows)
