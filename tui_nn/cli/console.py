"""Results go to standard output; messages and progress go to standard error, which may vanish at any time."""

import json
import os
import sys
import time
from collections.abc import Callable
from threading import Event, Thread
from typing import Any, Self, TextIO

CLEAR_LINE = "\r\x1b[K"
REDRAW_SECONDS = 0.25
PLAIN_LINE_SECONDS = 10  # A log file gets a new line each time, so it gets few.
BAR_WIDTH = 12


def show(text: str) -> None:
    """Print a result."""
    print(_printable(text, sys.stdout))


def show_json(content: Any) -> None:
    """Print a result as JSON."""
    print(json.dumps(content, indent=2))


def say(message: str) -> None:
    """Print a message on standard error."""
    _write_message(f"{CLEAR_LINE if sys.stderr.isatty() else ''}{_printable(message, sys.stderr)}\n")


def discard(stream: TextIO) -> None:
    """Redirect a broken stream to the null device, so that later writes and the exit do not fail."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def clock(seconds: float) -> str:
    """A duration as m:ss or h:mm:ss."""
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


class Status:
    """What a command is doing: one redrawn line on a terminal, and now and then a plain line elsewhere."""

    def __init__(self, text: str, printing: bool = False) -> None:
        """`printing` says that results are printed meanwhile, so the line must not be drawn among them."""
        self._text = text
        self._redraws = sys.stderr.isatty() and not (printing and sys.stdout.isatty())
        self._done: float | None = None
        self._seconds_left: float | None = None
        self._began = time.monotonic()
        self._over = Event()
        self._painter = Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._painter.join()

    def tell(self, text: str) -> None:
        """Change the text, and keep the progress."""
        self._text = text

    def step(self, text: str) -> Callable[[float], None]:
        """Begin the next part of the work, and give the callback for its progress."""
        self.tell(text)
        self.advance(None)
        return self.advance

    def advance(self, done: float | None, seconds_left: float | None = None) -> None:
        """Set the fraction done, or None if it is not known."""
        self._done, self._seconds_left = done, seconds_left

    def _paint(self) -> None:
        if not self._redraws:
            while not self._over.wait(PLAIN_LINE_SECONDS):
                say(self._line(bar=False))
            return
        while not self._over.wait(REDRAW_SECONDS):
            _write_message(CLEAR_LINE + _printable(self._line(bar=True), sys.stderr)[: _columns() - 1])
        _write_message(CLEAR_LINE)

    def _line(self, bar: bool) -> str:
        parts = []
        if (done := self._done) is not None:
            filled = "#" * round(BAR_WIDTH * done)
            parts.append(f"[{filled:.<{BAR_WIDTH}}] {done:.0%}" if bar else f"{done:.0%}")
        left = self._seconds_left
        parts.append(clock(time.monotonic() - self._began) if left is None else f"{clock(left)} left")
        return "  ".join([*parts, self._text])


def _write_message(text: str) -> None:
    try:
        sys.stderr.write(text)
        sys.stderr.flush()
    except OSError:  # The terminal hung up, or the pipe closed. The work goes on.
        discard(sys.stderr)


def _columns() -> int:
    try:
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    except OSError:
        return 80


def _printable(text: str, stream: TextIO) -> str:
    """The text with control characters spelt out, and with only what the stream can encode."""
    from tui_nn.table import printable

    return printable(text, but="\n").encode(stream.encoding, "replace").decode(stream.encoding)
