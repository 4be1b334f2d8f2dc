"""The planner of multilayer perceptrons."""

from dataclasses import replace
from math import ceil

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.engine.mlp.planning import effort, sizing
from tui_nn.engine.mlp.planning.recipes import configurations, recipe_and_rules
from tui_nn.engine.planner import Planner, Trial
from tui_nn.engine.rounds import Group
from tui_nn.engine.stack import Stack
from tui_nn.settings import Chosen

SEARCHED_HIDDEN_SIZES = (1, 2, 3, 4, 6, 8, 12, 17, 25, 35, 50)
MAX_SEARCH_ROWS = 1000


class MlpPlanner(Planner):
    """Lays out networks, with one recipe for each distinct configuration of the portfolio."""

    # A network that starts afresh may stall where the winner did not.
    CONTINUES_SEARCH_WINNER = True

    def start_group(
        self, recipe: int, members: list[int], size: int, rows: EncodedData, like: Stack | None = None
    ) -> MlpGroup:
        network, rules = recipe_and_rules(self.settings, recipe, size, rows)
        if isinstance(like, MlpEnsemble):
            # "auto" may have meant another architecture when those networks were trained.
            network = replace(network, architecture=like.architecture)
        return MlpGroup.start(network, members, self.settings.seed, rules, rows)

    def schedule(self, size: int) -> list[Trial]:
        portfolio, standard_count = configurations(self.settings, size)
        return effort.schedule(portfolio, standard_count, self.settings.effort_factor)

    def promoted(self, ranking: list[int], wave: int) -> list[int]:
        return effort.promoted(ranking, level=wave - 1)

    def describe(self, recipe: int, group: Group) -> str:
        """Such as "32×32 relu, ranks, bins". It reads the group, which may come from an older portfolio."""
        assert isinstance(group, MlpGroup)
        architecture, level = group.recipe.architecture, recipe // effort.LEVEL_STRIDE
        parts = [f"{'×'.join(map(str, architecture.hidden)) or 'no'} {architecture.activation}"]
        parts += ["ranks"] if architecture.ranks else []
        parts += [architecture.embedding] if architecture.embedded else []
        parts += ["noise"] if group.recipe.swap_noise else []
        parts += [f"{effort.length_factor(level)}× epochs"] if level else []
        return ", ".join(parts)

    def expected_seconds(self, recipe: int, members: int, size: int, rows: EncodedData) -> float | None:
        member_rows = round(rows.max_train_rows * max(1, size / len(rows.trained)))
        network, rules = recipe_and_rules(self.settings, recipe, size, rows, member_rows)
        if "max_epochs" not in rules.limits:
            return None
        steps = rules.limits["max_epochs"] * ceil(member_rows / (network.batch or member_rows))
        return steps * sizing.group_step_seconds(network, members, member_rows)

    def group_count(self, recipe: int, members: int, size: int, rows: EncodedData, cores: int) -> int:
        network, _ = recipe_and_rules(self.settings, recipe, size, rows)
        return sizing.group_count(network, members, rows.max_train_rows, cores)

    def memory_needed(self, rosters: list[range], size: int, rows: EncodedData) -> tuple[int, str]:
        members = weights = needed = 0
        rankings = set()
        for recipe, roster in enumerate(rosters):
            network, _ = recipe_and_rules(self.settings, recipe, size, rows)
            if ranks := network.architecture.ranks:
                rankings.add(ranks)
            members += len(roster)
            weights += len(roster) * network.architecture.weight_count
            needed += len(roster) * sizing.network_bytes(network)
        needed += 4 * rows.row_count * sum(ranks.feature_count for ranks in rankings)
        return needed, f"{members:,} networks (ensemble.members) with {weights:,} weights in all"

    def search_candidates(self) -> list[Chosen]:
        if self.settings.mlp.hidden != "search":
            return []
        return [{"mlp.hidden": [units]} for units in SEARCHED_HIDDEN_SIZES]

    def max_search_rows(self) -> int:
        return min(MAX_SEARCH_ROWS, self.settings.max_cases)


PLANNER = MlpPlanner
