"""A run's progress events, one JSON object a line. An empty line marks each checkpoint."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from threading import Event

from pydantic import TypeAdapter

from tui_nn.atomic import atomic_write
from tui_nn.training import TrainingEvent

POLL_SECONDS = 0.1
MIN_POINT_LENGTH = 6  # A point of the learning curve with fewer figures is damaged.


@dataclass(frozen=True)
class History:
    """A run's history.jsonl. One process appends to it, and any number may read it."""

    path: Path

    def append(self, event: TrainingEvent) -> None:
        """Add an event."""
        self._write_line(json.dumps(asdict(event)))

    def mark_checkpoint(self) -> None:
        """Mark that a checkpoint holds all the work so far."""
        self._write_line("")

    def rewind(self, to_checkpoint: bool) -> None:
        """Drop the events after the last checkpoint, or all of them, since that work will be done again."""
        text = self._bytes()
        kept, mark, lost = text.rpartition(b"\n\n") if to_checkpoint else (b"", b"", text)
        if lost:
            with atomic_write(self.path) as partial:
                partial.write_bytes(kept + mark)

    def read(self) -> list[TrainingEvent]:
        """Every event so far."""
        return list(_events(self._bytes()))

    def follow(self, is_live: Callable[[], bool], cancel: Event) -> Iterator[TrainingEvent]:
        """Every event so far, then each new one. A rewind replaces the file, and the events start over."""
        while self.path.exists():
            with self.path.open("rb") as file:
                unfinished = b""
                while os.path.samestat(os.fstat(file.fileno()), self.path.stat()):
                    live = is_live()  # Asked before reading, so that the last events are not missed.
                    lines, _, unfinished = (unfinished + file.read()).rpartition(b"\n")
                    yield from _events(lines)
                    if not live or cancel.wait(POLL_SECONDS):
                        return

    def _bytes(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def _write_line(self, line: str) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")


def _events(text: bytes) -> Iterator[TrainingEvent]:
    for line in text.splitlines():
        try:
            event = _event_type().validate_json(line)
        except ValueError:  # A checkpoint's mark, or a line that is cut short or damaged.
            continue
        if all(len(point) >= MIN_POINT_LENGTH and point[0] is not None for point in event.points):
            yield event


@cache
def _event_type() -> TypeAdapter[TrainingEvent]:
    return TypeAdapter(TrainingEvent)
