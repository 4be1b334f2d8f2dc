"""The course of a training, gathered from its progress events."""

from collections.abc import Iterable

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.model import Progress
from tui_nn.project import SCORING


class LearningCurve:
    def __init__(self, events: Iterable[Progress] = ()) -> None:
        self.last: Progress | None = None
        self.log: list[str] = []
        self.scored: float | None = None  # The share of the scoring that is done, once that has begun.
        self._parts: list[Array] = [np.empty((0, 6))]
        self._before: tuple[Progress, Array] | None = None
        for event in events:
            self.add(event)

    def add(self, event: Progress) -> None:
        self.scored = event.done if event.stage == SCORING else None
        if event.stage == SCORING:
            return
        new = np.array(event.points, float).reshape(-1, 6)
        if self.last and self.last.stage != event.stage:
            self._before, self._parts = (self.last, self.points), [new[:0]]
        elif self.last and event.epoch < self.last.epoch:  # A reset, or a resume from an earlier checkpoint.
            self._parts = [self.points[self.points[:, 0] < new[:, 0].min(initial=event.epoch + 1e-9)]]
        self._parts.append(new)
        self.log += event.log
        self.last = event

    @property
    def shown(self) -> tuple[Progress | None, Array]:
        """A stage's last event and its points. Until a stage has a line of its own: the one before."""
        return self._before if self._before and len(self.points) < 2 else (self.last, self.points)

    @property
    def points(self) -> Array:
        """A line per point: epoch, training and validation error, least and greatest member, nodes."""
        self._parts = [np.concatenate(self._parts)]
        return self._parts[0]
