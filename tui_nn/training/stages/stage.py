"""A stage: some recipes whose members train side by side, round by round, until all have stopped."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from math import ceil
from typing import Any

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import Group, Measurement, advance, check_together, measure, pooled
from tui_nn.engine.stack import Stack
from tui_nn.engine.stopping import VALIDATION
from tui_nn.records import stored
from tui_nn.training.parallel.workers import Workers
from tui_nn.training.stages.names import StageName

# A round's nominal seconds for its costliest group. Long trainings take long rounds, which suit a cluster.
MIN_ROUND_SECONDS = 0.05
MAX_ROUND_SECONDS = 0.5
ROUNDS = 100  # Within those bounds, a training is cut into this many.
MIN_ROUNDS = 10  # Even the shortest training can be watched and stopped.


@stored("Stage")
@dataclass
class Stage:
    """The members in training. A team is the groups of one recipe, and a group is stacked members."""

    name: StageName
    inputs: list[str]
    recipes: list[int]  # For each team, its index among the recipes or among a search's candidates.
    teams: list[list[Group]]
    seconds: float = 0.0
    search_epochs: int = 0  # The epochs that a search's winner had trained for, if it trains on here.
    search_kept_epoch: int = 0  # The epoch of the weights that it trains on from.
    tried: int = 0  # How many trials of the effort's schedule have started; 0 if the stage follows none.
    tried_by_parent: int = 0  # How many of those trials a parent model had already run.
    wave_started: float = 0.0  # The value of `seconds` when the latest wave started.
    finished: int = 0  # How many of the teams are from earlier waves. They come first.
    dropped: list[dict[str, Any]] = field(default_factory=list)  # Dropped recipes, as leaderboard entries.

    def __post_init__(self) -> None:
        self.name = StageName(self.name)  # A checkpoint holds it as text.

    @property
    def groups(self) -> list[Group]:
        """The groups of all the teams."""
        return [group for team in self.teams for group in team]

    @property
    def wave(self) -> list[Group]:
        """The groups of the latest wave."""
        return [group for team in self.teams[self.finished :] for group in team]

    @property
    def running(self) -> list[Group]:
        """The groups that have an active member. They are all at the same step."""
        return [group for group in self.groups if group.early_stopping.running]

    @property
    def max_epochs(self) -> int | None:
        """The wave's longest limit on epochs, or None if a group has none."""
        limits = [group.early_stopping.rules.limits.get("max_epochs") for group in self.wave]
        return None if None in limits else int(max(filter(None, limits)))

    @property
    def epochs(self) -> int:
        """The most epochs that a member has trained for."""
        return self.search_epochs + max(int(group.early_stopping.epochs.max()) for group in self.groups)

    @property
    def kept_epoch(self) -> int:
        """The mean epoch of the weights that the members would keep."""
        kept = np.concatenate([group.kept_epochs() for group in self.groups])
        return self.search_kept_epoch + round(kept.mean())

    @property
    def error(self) -> float:
        """The validation error of the best team."""
        return min(self.team_errors())

    def team_errors(self) -> list[float]:
        """Each team's mean validation error, with the weights that it would keep."""
        return [
            float(np.concatenate([group.kept_errors()[VALIDATION] for group in team]).mean())
            for team in self.teams
        ]

    def run_round(self, workers: Workers, rows: EncodedData, shared: object) -> list[list[Measurement]]:
        """Advance the running groups, and return the measurements of every group of the wave."""
        started = time.perf_counter()
        # The costliest go first, so that the workers finish together.
        running = sorted(self.running, key=lambda group: -group.pass_seconds(rows))
        steps = self._steps(running[0].pass_seconds(rows))
        teams = self.teams[self.finished :]
        whole_teams = all(len(team) == 1 for team in teams)
        futures = {
            id(group): workers.submit(advance, group, shared, steps, self.seconds, whole_teams)
            for group in running
        }
        measured: list[list[list[Measurement]]] = [[[] for _ in team] for team in teams]
        for team, own in zip(teams, measured, strict=True):
            for index, group in enumerate(team):
                if future := futures.get(id(group)):
                    team[index], own[index] = future.result()
        self.seconds += time.perf_counter() - started
        for team, own in zip(teams, measured, strict=True):
            if team[0].early_stopping.rules.together and all(own) and not whole_teams:
                check_together(team, [last for *_, last in own], self.seconds)
        return [measurements for own in measured for measurements in own]

    def only(self, kept: np.ndarray) -> "Stage":
        """A copy with the teams in this mask alone."""
        recipes, teams = [*compress(self.recipes, kept)], [*compress(self.teams, kept)]
        return replace(self, recipes=recipes, teams=teams, finished=0)

    def inherit(self, stacks: Sequence[Stack], rows: EncodedData) -> None:
        """Start the first groups from trained members. Their best weights can then be no worse than those."""
        groups: Sequence[Group] = self.groups
        for group, stack in zip(groups, stacks, strict=False):
            group.inherit(stack)
        self.note_now(rows)

    def steer(self, changes: dict[str, float]) -> None:
        """Give the running members the user's "rate", "momentum" or "verify_rate"."""
        for group in self.running:
            group.steer(changes)

    def take_log(self) -> list[str]:
        """The groups' log lines since the last call."""
        lines = [line for group in self.groups for line in group.log]
        for group in self.groups:
            group.log.clear()
        return lines

    def note_now(self, rows: EncodedData) -> None:
        """Measure and record the present weights, so that they can be kept even between two checks."""
        for team in self.teams:
            running = [group for group in team if group.early_stopping.running]
            measured = [measure(group, group.learner(rows)) for group in running]
            for group, own in zip(running, measured, strict=True):
                group.record(pooled(measured) if group.early_stopping.rules.together else own.errors)

    def _steps(self, cost: float) -> int:
        """The length of the next round: whole passes, or an equal part of one. `cost` is a pass's seconds."""
        first = self.running[0]
        length = np.clip(cost * (self.max_epochs or 0) / ROUNDS, MIN_ROUND_SECONDS, MAX_ROUND_SECONDS)
        if cost > length:
            return min(ceil(first.steps_per_pass / ceil(cost / length)), first.steps_per_pass - first.step)
        passes = int(length / cost)
        if self.max_epochs:
            passes = min(passes, ceil(self.max_epochs / MIN_ROUNDS))
        return first.steps_per_pass * passes - first.step
