"""Report the scoring that ends a training as progress events, so that any process can follow it."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from tui_nn.training import StageName, Training, TrainingEvent
from tui_nn.training.events import Observer

EVENT_SECONDS = 0.25


class Stopped(Exception):
    """The user paused the run while it was being scored."""


class ScoringProgress:
    """Turns the fraction done into events of the SCORING stage, and checks for a stop at each."""

    def __init__(
        self, training: Training, record: Callable[[TrainingEvent], None], is_stopped: Callable[[], bool]
    ) -> None:
        self._event = replace(Observer(training).event(), stage=StageName.SCORING, seconds_left=None)
        self._record = record
        self._is_stopped = is_stopped
        self._last_event_at = monotonic()

    def advance(self, done: float) -> None:
        """The progress callback. Raises `Stopped`."""
        if monotonic() - self._last_event_at < EVENT_SECONDS:
            return
        self._last_event_at = monotonic()
        if self._is_stopped():
            raise Stopped
        self._record(replace(self._event, done=done))
