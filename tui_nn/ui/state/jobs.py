"""Slow work, done in a thread that only posts messages. It shows its progress, and Esc cancels it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from time import monotonic
from typing import Any, TypeVar

from textual.message import Message
from textual.widget import Widget

from tui_nn.ui.errors import reported

Result = TypeVar("Result")

TICK_SECONDS = 0.5
SPINNER = "|/-\\"


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    label: str
    fail: Callable[[str], object] = lambda reason: None
    share: float | None = None
    started: float = field(default_factory=monotonic)
    cancelled: Event = field(default_factory=Event)
    over: Event = field(default_factory=Event)
    result: Any = None

    @property
    def status(self) -> str:
        turn = SPINNER[int((monotonic() - self.started) / TICK_SECONDS) % len(SPINNER)]
        return f"{self.label} {turn if self.share is None else f'{self.share:.0%}'} · Esc cancels"

    def advance(self, share: float) -> None:
        """The work calls this as it goes. It is also where cancelled work stops."""
        self.share = share
        if self.cancelled.is_set():
            raise Cancelled

    def step(self, label: str) -> Callable[[float], None]:
        """Begin the next part of the work, and give the callback for its progress."""
        self.label, self.share = label, None
        return self.advance

    def awaited(self, on_progress: Callable[[float], None]) -> Any:
        """For another thread: the result once the work is over, or None if it gave none."""
        while not self.over.wait(TICK_SECONDS / 4):
            on_progress(self.share or 0)
        return self.result


@dataclass
class JobEnded(Message, bubble=False):
    job: Job
    sequel: Callable[[], object]


class Jobs(Widget):
    def __init__(self, on_change: Callable[[], None], complain: Callable[[str], None]) -> None:
        super().__init__()
        self.changed, self.complain = on_change, complain
        self.running: dict[str, Job] = {}

    def on_mount(self) -> None:
        self.ticker = self.set_interval(TICK_SECONDS, self.changed, pause=True)

    def on_unmount(self) -> None:
        self.cancel_all()

    def start(
        self,
        label: str,
        work: Callable[[Job], Result],
        then: Callable[[Result], object],
        *,
        fail: Callable[[str], object] | None = None,
        lane: str = "",
    ) -> None:
        """`then` gets the result, or `fail` why there is none. A job supersedes the one in its lane."""
        lane = lane or label
        if earlier := self.running.pop(lane, None):
            earlier.cancelled.set()
        job = self.running[lane] = Job(label, fail or self.complain)

        def end(sequel: Callable[[Any], object], value: object) -> None:
            self.post_message(JobEnded(job, partial(sequel, value)))

        def run() -> None:
            try:
                with suppress(Cancelled), reported(partial(end, job.fail)):
                    job.result = work(job)
                    end(then, job.result)
            finally:
                job.over.set()

        self.run_worker(run, thread=True)
        self.ticker.resume()

    def on_job_ended(self, message: JobEnded) -> None:
        if not message.job.cancelled.is_set():
            self.running = {lane: job for lane, job in self.running.items() if job is not message.job}
            with reported(message.job.fail):
                message.sequel()
            self.changed()
        if not self.running:
            self.ticker.pause()

    @property
    def noticed(self) -> list[str]:
        """The lanes of jobs that have lasted long enough to be shown."""
        return [lane for lane, job in self.running.items() if monotonic() - job.started > TICK_SECONDS / 2]

    @property
    def status(self) -> str:
        return self.running[lanes[-1]].status if (lanes := self.noticed) else ""

    def cancel(self) -> bool:
        """Cancel the job on show, if there is one."""
        if not (lanes := self.noticed):
            return False
        job = self.running.pop(lanes[-1])
        job.cancelled.set()
        job.fail(f"{job.label} was cancelled.")
        if not self.running:
            self.ticker.pause()
        return True

    def cancel_all(self) -> None:
        while self.running:
            self.running.popitem()[1].cancelled.set()
