"""Lay members out in groups. A team is the groups of one recipe.

The layout follows from the settings and the data, never from the cores, so neither does any result.
"""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from tui_nn.engine.mlp.ensemble import Networks
from tui_nn.engine.mlp.group import NetworkGroup
from tui_nn.engine.rounds import Stack
from tui_nn.engine.sfam.group import VoterGroup
from tui_nn.engine.sfam.voters import Voters
from tui_nn.engine.voting import FEWEST_MEMBERS
from tui_nn.settings import Settings
from tui_nn.table import check_memory, fold_count
from tui_nn.training.data import Material
from tui_nn.training.planning.recipes import recipe_and_rules, styles
from tui_nn.training.planning.rules import rules_for
from tui_nn.training.planning.sizing import group_count, network_bytes

AnyGroup = NetworkGroup | VoterGroup
# More voters gain more than more cycles, of which those after the second change little.
AUTO_VOTERS, AUTO_CYCLES = 20, 2
VOTERS_APART = 200_000  # encoded values; with fewer, threads would only wait for Python's lock


def rosters(settings: Settings, size: int) -> list[range]:
    """Each recipe's members, for so many training rows. A recipe is used only if it can have every fold."""
    members, least = settings.ensemble.members, max(FEWEST_MEMBERS, fold_count(settings.ensemble.holdback))
    recipes = len(styles(settings.mlp, size)) if settings.model == "mlp" else 1
    if members == "auto":
        members = least * recipes if settings.model == "mlp" else max(least, AUTO_VOTERS)
    recipes = max(1, min(recipes, members // least))
    counts = [members // recipes + (recipe < members % recipes) for recipe in range(recipes)]
    return [range(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]


def check_ensemble_memory(settings: Settings, material: Material) -> None:
    """Refuse networks that do not fit in memory together. A voter's size is not known until it has learnt."""
    if settings.model != "mlp":
        return
    members = weights = needed = 0
    for recipe, roster in enumerate(rosters(settings, material.size)):
        network, _ = recipe_and_rules(settings, recipe, material.size, material.rows)
        members += len(roster)
        weights += len(roster) * network.shape.count
        needed += len(roster) * network_bytes(network)
    check_memory(needed, f"{members:,} networks (ensemble.members) with {weights:,} weights in all")


def team(settings: Settings, recipe: int, members: range, material: Material) -> list[AnyGroup]:
    count = len(members)
    if settings.model == "mlp":
        network, _ = recipe_and_rules(settings, recipe, material.size, material.rows)
        count = group_count(network, count, material.rows)
    elif material.rows.x.size < VOTERS_APART:
        count = 1
    return [group(settings, recipe, part.tolist(), material) for part in np.array_split(members, count)]


def group(
    settings: Settings, recipe: int, members: list[int], material: Material, like: Stack | None = None
) -> AnyGroup:
    """Networks take the shape of the trained ones that they are to be `like`, whatever "auto" now means."""
    rows = material.rows
    if settings.model == "mlp":
        network, rules = recipe_and_rules(settings, recipe, material.size, rows)
        if isinstance(like, Networks):
            network = replace(network, shape=like.shape)
        return NetworkGroup.start(network, members, settings.seed, rules, rows)
    sfam, limit = settings.sfam, settings.stopping.max_epochs
    cycles = limit if isinstance(limit, int) else AUTO_CYCLES if limit == "auto" else None
    rules = rules_for(settings.stopping, cycles, 1, bool(rows.most_checked), full_batch=False)
    rho, alpha = float(sfam.vigilance), float(sfam.choice)
    voters = Voters.start(
        len(members), len(rows.continuous), rho, alpha, sfam.learning_rate, sfam.match_epsilon
    )
    return VoterGroup.start(voters, sfam, members, settings.seed, rules, rows)
