"""How a kind of member turns settings into groups that are ready to train.

Each kind has three classes: a `Stack` of trained members, a `Group` of members in training, and a `Planner`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import Group
from tui_nn.engine.stack import Stack
from tui_nn.engine.stopping import RULES, TRAINING, VALIDATION, Rules
from tui_nn.settings import Chosen, InputError, Settings, Stopping


@dataclass(frozen=True)
class Trial:
    """One recipe's turn in a training. The trials of a wave train side by side, after the wave before."""

    wave: int
    work: float  # Nominal, and only to be compared with other trials'.
    recipe: int | None = None  # None leaves it to `Planner.promoted`, when the wave starts.


@dataclass(frozen=True)
class Planner(ABC):
    """Lays out one kind of member. Only `start_group` has no default.

    A recipe is one configuration of the kind, known by its index. `size` is the number of training rows.
    No member may depend on the number of cores or on the clock, or a seed would not fix the model.
    """

    settings: Settings

    # Whether a search's winner goes on training in the next stage. Otherwise all members start afresh.
    CONTINUES_SEARCH_WINNER: ClassVar[bool] = False

    @abstractmethod
    def start_group(
        self, recipe: int, members: list[int], size: int, rows: EncodedData, like: Stack | None = None
    ) -> Group:
        """Untrained members of one recipe. With `like`, they must be able to inherit from that stack."""

    def schedule(self, size: int) -> list[Trial]:
        """The trials that the effort pays for, in order."""
        return [Trial(wave=0, work=1, recipe=0)]

    def promoted(self, ranking: list[int], wave: int) -> list[int]:
        """The recipes that a later wave should try, best first, given those so far by falling weight."""
        return []

    def describe(self, recipe: int, group: Group) -> str:
        """A recipe's name on the leaderboard."""
        return self.settings.model

    def expected_seconds(self, recipe: int, members: int, size: int, rows: EncodedData) -> float | None:
        """The nominal time of a recipe on one core, if it can be told. `rows` may be a sample of `size`."""
        return None

    def auto_members(self, size: int, min_per_recipe: int) -> int:
        """The number of members when ensemble.members is "auto"."""
        return min_per_recipe * len(self.schedule(size))

    def group_count(self, recipe: int, members: int, size: int, rows: EncodedData, cores: int) -> int:
        """Into how many groups a recipe that has so many cores is split. It must change no member."""
        return 1

    def memory_needed(self, rosters: list[range], size: int, rows: EncodedData) -> tuple[int, str] | None:
        """The bytes that training each recipe's members takes, and words for them. None if unknown."""
        return None

    def search_candidates(self) -> list[Chosen]:
        """Values of settings to try in a search, simplest first. Empty when there is nothing to find."""
        return []

    def max_search_rows(self) -> int:
        """The most rows that a search trains on."""
        return self.settings.max_cases

    def conflicts(self, rows: EncodedData) -> np.ndarray | None:
        """Training rows that equal a row of another class, if such rows trouble this kind."""
        return None


def rules_for(
    stopping: Stopping, max_epochs: int | None, every: int, validated: bool, full_batch: bool
) -> Rules:
    """The stopping rules that apply, checked once in `every` epochs, and the errors that they watch."""
    if stopping.watch == "both" and not validated:
        raise InputError(
            'stopping.watch = "both" needs a validation sample. '
            "Set split.validation or ensemble.holdback above 0."
        )
    watched = {
        "auto": (VALIDATION,) if validated else (TRAINING,),
        "training": (TRAINING,),
        "both": (TRAINING, VALIDATION),
    }[stopping.watch]
    limits = {key: getattr(stopping, key) for key in RULES} | {"max_epochs": max_epochs or "off"}
    if full_batch and not validated:
        limits["patience"] = "off"
    if not full_batch and TRAINING not in watched:
        # These rules would cost an extra pass to measure the training error.
        limits["min_change"] = limits["min_error_ratio"] = "off"
    in_force = {key: float(limit) for key, limit in limits.items() if limit != "off"}
    return Rules(in_force, watched, stopping.scope == "ensemble", every)
