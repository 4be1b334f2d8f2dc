"""The course of a training, gathered from its progress events."""

from collections.abc import Iterable

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.model import Progress


class Course:
    def __init__(self, events: Iterable[Progress] = ()) -> None:
        self.last: Progress | None = None
        self.log: list[str] = []
        self._parts: list[Array] = [np.empty((0, 6))]
        self._before: tuple[str, Array] | None = None
        for event in events:
            self.add(event)

    def add(self, event: Progress) -> None:
        new = np.array(event.points, float).reshape(-1, 6)
        if self.last and self.last.stage != event.stage:
            self._before, self._parts = (self.last.stage, self.points), [new[:0]]
        elif self.last and event.epoch < self.last.epoch:  # A reset, or a resume from an earlier checkpoint.
            self._parts = [self.points[self.points[:, 0] < new[:, 0].min(initial=event.epoch + 1e-9)]]
        self._parts.append(new)
        self.log += event.log
        self.last = event

    @property
    def curve(self) -> tuple[str, Array]:
        """The points to draw. Until a stage has a line of its own: the name and points of the one before."""
        return self._before if self._before and len(self.points) < 2 else ("", self.points)

    @property
    def points(self) -> Array:
        """A line per point: epoch, training and validation error, least and greatest member, nodes."""
        self._parts = [np.concatenate(self._parts)]
        return self._parts[0]
