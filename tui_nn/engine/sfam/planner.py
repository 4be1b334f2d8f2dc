"""The planner of SFAM voters."""

from itertools import product

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.planner import Planner, rules_for
from tui_nn.engine.sfam.group import SfamGroup
from tui_nn.engine.sfam.voters import Voters, conflicts
from tui_nn.engine.stack import Stack
from tui_nn.settings import Chosen

# More voters gain more than more cycles do.
AUTO_VOTERS = 20
# Cycles after the second change little.
AUTO_CYCLES = 2
# With fewer encoded values than this, threads would only wait for Python's lock.
MIN_VALUES_TO_SPLIT = 200_000

SEARCHED_VIGILANCES = (0.0, 0.75, 0.9)
SEARCHED_CHOICES = (0.1, 1.0)
MAX_SEARCH_ROWS = 6000


class SfamPlanner(Planner):
    """Lays out voters. They share one recipe, and their size is not known until they have learnt."""

    def start_group(
        self, recipe: int, members: list[int], size: int, rows: EncodedData, like: Stack | None = None
    ) -> SfamGroup:
        sfam, stopping = self.settings.sfam, self.settings.stopping
        limit = AUTO_CYCLES if stopping.max_epochs == "auto" else stopping.max_epochs
        cycles = limit if isinstance(limit, int) else None
        rules = rules_for(stopping, cycles, 1, bool(rows.max_validation_rows), full_batch=False)
        voters = Voters.start(
            len(members),
            features=len(rows.continuous),
            vigilance=float(sfam.vigilance),
            choice=float(sfam.choice),
            learning_rate=sfam.learning_rate,
            match_epsilon=sfam.match_epsilon,
        )
        return SfamGroup.start(voters, sfam, members, self.settings.seed, rules, rows)

    def auto_members(self, size: int, min_per_recipe: int) -> int:
        return max(min_per_recipe, AUTO_VOTERS)

    def group_count(self, recipe: int, members: int, size: int, rows: EncodedData, cores: int) -> int:
        return 1 if rows.x.size < MIN_VALUES_TO_SPLIT else members

    def search_candidates(self) -> list[Chosen]:
        vigilance, choice = self.settings.sfam.vigilance, self.settings.sfam.choice
        if "auto" not in (vigilance, choice):
            return []
        vigilances = SEARCHED_VIGILANCES if vigilance == "auto" else [vigilance]
        choices = SEARCHED_CHOICES if choice == "auto" else [choice]
        return [{"sfam.vigilance": rho, "sfam.choice": alpha} for rho, alpha in product(vigilances, choices)]

    def max_search_rows(self) -> int:
        return MAX_SEARCH_ROWS

    def conflicts(self, rows: EncodedData) -> np.ndarray:
        trained = rows.trained
        return trained[conflicts(rows.x[trained], rows.labels[trained])]


PLANNER = SfamPlanner
