"""The learning curve of a training, gathered from its progress events."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.training import StageName, TrainingEvent

# The columns of a curve's points. Columns 3 and 4 are the lowest and the highest error of any member.
EPOCH = 0
TRAINING_ERROR = 1
VALIDATION_ERROR = 2
NODES = 5
COLUMNS = 6

Leaderboard = dict[str, Any]


class LearningCurve:
    """The errors measured in a training's present stage, with its latest event and its log.

    Where the training ranks its recipes, it also has the latest ranking and the ensemble's errors so far.
    """

    def __init__(self, events: Iterable[TrainingEvent] = ()) -> None:
        self.last: TrainingEvent | None = None
        self.log: list[str] = []
        self.scored: float | None = None  # The fraction of the scoring that is done, once that has begun.
        self.leaderboard: Leaderboard | None = None
        self._ensemble_errors: list[tuple[float, float]] = []
        self._parts: list[Array] = [np.empty((0, COLUMNS))]
        self._previous_stage: tuple[TrainingEvent, Array] | None = None
        for event in events:
            self.add(event)

    def add(self, event: TrainingEvent) -> None:
        """Take in the next event. A new stage or wave starts a new curve of the members' errors."""
        if event.stage == StageName.SCORING:
            self.scored = event.done
            return
        self.scored = None
        if event.leaderboard and event.stage != StageName.REFIT:  # A refit is validated on other rows.
            self.add_leaderboard(event.seconds, event.leaderboard)
        new = np.array(event.points, float).reshape(-1, COLUMNS)
        if self.last and (self.last.stage, self.last.wave) != (event.stage, event.wave):
            self._previous_stage = (self.last, self.points)
            self._parts = []
        elif self.last and event.epoch < self.last.epoch:
            # After a reset, or a resume from an earlier checkpoint, the later points no longer hold.
            epochs = self.points[:, EPOCH]
            still_valid = (epochs <= event.epoch) & (epochs < new[:, EPOCH].min(initial=np.inf))
            self._parts = [self.points[still_valid]]
        self._parts.append(new)
        self.log += event.log
        self.last = event

    def add_leaderboard(self, seconds: float, board: Leaderboard) -> None:
        """Take in the ranking that was made after so many seconds of training."""
        self.leaderboard = board
        # After a resume from an earlier checkpoint, the later errors no longer hold.
        while self._ensemble_errors and self._ensemble_errors[-1][0] >= seconds:
            self._ensemble_errors.pop()
        if board["ensemble"] is not None:
            self._ensemble_errors.append((seconds, board["ensemble"]))

    @property
    def ensemble_errors(self) -> Array:
        """The seconds and the ensemble's validation error at each ranking, [rankings, 2]."""
        return np.array(self._ensemble_errors, float).reshape(-1, 2)

    @property
    def shown(self) -> tuple[TrainingEvent | None, Array]:
        """The last event and the points to draw: the previous stage's, until this stage has two points."""
        if self._previous_stage and len(self.points) < 2:
            return self._previous_stage
        return self.last, self.points

    @property
    def points(self) -> Array:
        """The present stage's measurements, [points, COLUMNS]. What was not measured is NaN."""
        self._parts = [np.concatenate(self._parts)]
        return self._parts[0]
