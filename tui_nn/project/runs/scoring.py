"""The scoring that follows a training, told as progress events, so that any process can follow it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import monotonic

from tui_nn.project.runs.history import History
from tui_nn.training import TrainingEvent

SCORING = "scoring"
"""The stage of these events. Only their `done` is news."""
EVENT_SECONDS = 0.25


class Stopped(Exception):
    pass


@dataclass
class Scoring:
    history: History
    record: Callable[[TrainingEvent], None]
    is_stopped: Callable[[], bool]
    told: float = field(default_factory=monotonic)

    @cached_property
    def event(self) -> TrainingEvent | None:
        last = next(reversed(self.history.read()), None)
        return last and replace(last, stage=SCORING, seconds_left=None, points=[], log=[])

    def advance(self, share: float) -> None:
        if monotonic() - self.told < EVENT_SECONDS:
            return
        self.told = monotonic()
        if self.is_stopped():
            raise Stopped
        if self.event:
            self.record(replace(self.event, done=share))
