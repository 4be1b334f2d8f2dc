"""The planner of multilayer perceptrons."""

from dataclasses import replace

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.group import MlpGroup
from tui_nn.engine.mlp.planning import sizing
from tui_nn.engine.mlp.planning.recipes import configurations, recipe_and_rules
from tui_nn.engine.planner import Planner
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

    def recipe_count(self, size: int) -> int:
        return len(configurations(self.settings.mlp, size))

    def group_count(self, recipe: int, members: int, size: int, rows: EncodedData) -> int:
        network, _ = recipe_and_rules(self.settings, recipe, size, rows)
        return sizing.group_count(network, members, rows)

    def memory_needed(self, rosters: list[range], size: int, rows: EncodedData) -> tuple[int, str]:
        members = weights = needed = 0
        for recipe, roster in enumerate(rosters):
            network, _ = recipe_and_rules(self.settings, recipe, size, rows)
            members += len(roster)
            weights += len(roster) * network.architecture.weight_count
            needed += len(roster) * sizing.network_bytes(network)
        return needed, f"{members:,} networks (ensemble.members) with {weights:,} weights in all"

    def search_candidates(self) -> list[Chosen]:
        if self.settings.mlp.hidden != "search":
            return []
        return [{"mlp.hidden": [units]} for units in SEARCHED_HIDDEN_SIZES]

    def max_search_rows(self) -> int:
        return min(MAX_SEARCH_ROWS, self.settings.max_cases)


PLANNER = MlpPlanner
