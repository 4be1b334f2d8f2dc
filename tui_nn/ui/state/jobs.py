"""Background jobs: slow work in a thread, which shows its progress and which Esc cancels."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from time import monotonic
from typing import Any, TypeVar

from textual.message import Message
from textual.widget import Widget

from tui_nn.ui.errors import report_errors
from tui_nn.ui.state.messages import Notice, Post, StateChanged

Result = TypeVar("Result")

TICK_SECONDS = 0.5
SPINNER = "|/-\\"


class Cancelled(Exception):
    """Raised inside a job's work, to end it once it has been cancelled."""


@dataclass(eq=False)
class Job:
    """The progress and the result of one piece of background work. `fraction` is None until it is known."""

    label: str
    on_failure: Callable[[str], object] = lambda reason: None
    fraction: float | None = None
    started: float = field(default_factory=monotonic)
    cancelled: Event = field(default_factory=Event)
    finished: Event = field(default_factory=Event)
    result: Any = None
    quiet: bool = False

    @property
    def status(self) -> str:
        """The job's line in the title bar, with a percentage or else a spinner."""
        ticks = int((monotonic() - self.started) / TICK_SECONDS)
        progress = SPINNER[ticks % len(SPINNER)] if self.fraction is None else f"{self.fraction:.0%}"
        return f"{self.label} {progress} · Esc cancels"

    def advance(self, fraction: float) -> None:
        """Record the work's progress. This raises Cancelled if the job has been cancelled."""
        self.fraction = fraction
        if self.cancelled.is_set():
            raise Cancelled

    def step(self, label: str) -> Callable[[float], None]:
        """Begin the next part of the work, and give the callback for its progress."""
        self.label, self.fraction = label, None
        return self.advance

    def wait(self, on_progress: Callable[[float], None]) -> Any:
        """Block another thread until the work ends. Return its result, or None if it failed."""
        while not self.finished.wait(TICK_SECONDS / 4):
            on_progress(self.fraction or 0)
        return self.result


@dataclass
class JobEnded(Message, bubble=False):
    """Posted by a job's thread, so that `callback` runs on the app's own thread."""

    job: Job
    callback: Callable[[], object]


class Jobs(Widget):
    """An invisible widget that runs the jobs. `running` holds them by slot."""

    def __init__(self, post: Post) -> None:
        super().__init__()
        self.post = post
        self.running: dict[str, Job] = {}

    def on_mount(self) -> None:
        self.ticker = self.set_interval(TICK_SECONDS, self._changed, pause=True)

    def _changed(self) -> None:
        self.post(StateChanged())

    def _show_error(self, text: str) -> None:
        self.post(Notice(text, is_error=True))

    def on_unmount(self) -> None:
        self.cancel_all()

    def start(
        self,
        label: str,
        work: Callable[[Job], Result],
        on_result: Callable[[Result], object],
        *,
        on_failure: Callable[[str], object] | None = None,
        slot: str = "",
        quiet: bool = False,
    ) -> None:
        """Run `work` in a thread. `on_result` gets its result, or `on_failure` the reason for none.

        A failure is shown as an error by default. A job cancels any earlier one in its `slot`, which by
        default is its label. A `quiet` job is one that the user did not ask for: the title bar leaves it out,
        and Esc does not cancel it.
        """
        slot = slot or label
        if earlier := self.running.pop(slot, None):
            earlier.cancelled.set()
        job = self.running[slot] = Job(label, on_failure or self._show_error, quiet=quiet)

        def end(callback: Callable[[Any], object], value: object) -> None:
            self.post_message(JobEnded(job, partial(callback, value)))

        def run() -> None:
            try:
                with suppress(Cancelled), report_errors(partial(end, job.on_failure)):
                    job.result = work(job)
                    end(on_result, job.result)
            finally:
                job.finished.set()

        self.run_worker(run, thread=True)
        self.ticker.resume()

    def on_job_ended(self, message: JobEnded) -> None:
        if not message.job.cancelled.is_set():
            self.running = {slot: job for slot, job in self.running.items() if job is not message.job}
            with report_errors(message.job.on_failure):
                message.callback()
            self._changed()
        if not self.running:
            self.ticker.pause()

    @property
    def shown_slots(self) -> list[str]:
        """The slots of the jobs that have lasted long enough to be shown."""
        begun_before = monotonic() - TICK_SECONDS / 2
        return [slot for slot, job in self.running.items() if job.started < begun_before and not job.quiet]

    @property
    def shown(self) -> Job | None:
        """The newest such job, which the title bar shows."""
        return self.running[slots[-1]] if (slots := self.shown_slots) else None

    def cancel(self) -> bool:
        """Cancel the job that the title bar shows. Return whether there was one."""
        if not (slots := self.shown_slots):
            return False
        job = self.running.pop(slots[-1])
        job.cancelled.set()
        job.on_failure(f"{job.label} was cancelled.")
        if not self.running:
            self.ticker.pause()
        return True

    def cancel_all(self) -> None:
        """Cancel every job, without calling anything back."""
        while self.running:
            self.running.popitem()[1].cancelled.set()
