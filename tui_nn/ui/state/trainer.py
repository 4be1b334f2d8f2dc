"""Training a run in a worker thread, or following the process that trains it."""

from asyncio import to_thread
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event, Lock

from textual.message import Message
from textual.widget import Widget

from tui_nn.progress import OnProgress
from tui_nn.project import Run
from tui_nn.settings import InputError
from tui_nn.training import Control, TrainingEvent
from tui_nn.training.controls import Action
from tui_nn.ui.errors import report_errors
from tui_nn.ui.formatting import duration
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.learning_curve import LearningCurve
from tui_nn.ui.state.messages import Post, QuitRequested, RunFinished, StateChanged

MIN_REDRAW_SECONDS = 0.5  # Drawing more often takes time from the training.
MAX_CELLS_PER_SECOND = 5000  # A cell takes 2 or 3 bytes, and a slow link should carry under 20 kB a second.

AddEvents = Callable[[list[TrainingEvent]], None]


@dataclass
class Progressed(Message, bubble=False):
    """Posted by the worker thread with new events for a curve."""

    learning_curve: LearningCurve
    events: list[TrainingEvent]


@dataclass
class Ended(Message, bubble=False):
    """Posted by the worker thread when it ends. `problem` is empty unless it failed."""

    learning_curve: LearningCurve
    problem: str


class Trainer(Widget):
    """An invisible widget that trains or follows one run at a time, and keeps its learning curve."""

    def __init__(self, post: Post) -> None:
        super().__init__()
        self.post = post
        self.run: Run | None = None
        self.learning_curve = LearningCurve()
        self.problem = ""
        self.live = False  # Whether any process is training the run.
        self.training = False  # Whether this process is.
        self._preparing: Job | None = None
        self._queued_controls: list[Control] = []  # Those given before the run existed.
        self._leaving = False
        self._must_leave = False
        self._redraw_due = False
        self._unfollow = Event()
        self._starting = Lock()

    @property
    def status(self) -> str:
        """The training's line in the title bar."""
        last = self.learning_curve.last
        if self._preparing:
            return self._preparing.status
        if self.live and self.learning_curve.scored is not None:
            hint = " · Ctrl-C pauses" if self.training else ""
            return f"scoring {self.learning_curve.scored:.0%}{hint}"
        if self.live:
            verb = "training" if self.training else "training detached"
            done = f" {last.done:.0%}" if last and last.done is not None else ""
            left = f" · {duration(last.seconds_left)} left" if last and last.seconds_left else ""
            return f"{verb}{done}{left}"
        if self.run and self.run.status == "finished":
            return f"finished in {duration(last.seconds)}" if last else "finished"
        return f"run {self.run.number} paused" if self.run else ""

    @property
    def fraction(self) -> float | None:
        """How much of the work under way is done, where that is known."""
        curve = self.learning_curve
        if self._preparing:
            return self._preparing.fraction
        if not self.live:
            return None
        if curve.scored is not None:
            return curve.scored
        return curve.last.done if curve.last else None

    def train(self, start: Callable[[OnProgress], Run]) -> None:
        """In a worker thread, call `start` for a run, and train that until it ends or is stopped."""
        if self.training:
            raise InputError("A run is training already. On Train (4), s stops it and f finishes it.")
        job = Job("Preparing the rows")

        def work(add_events: AddEvents) -> None:
            def advance(fraction: float) -> None:
                if job.cancelled.is_set():
                    raise InputError(f"{job.label} was cancelled.")
                job.fraction = fraction
                self._preparing = job if fraction < 1 else None
                add_events([])  # This redraws the title bar.

            try:
                run = start(advance)
                add_events(run.history())
                run.claim()  # A run ignores a stop until some process holds it.
                self.run = run
            finally:
                self._starting.release()
            while self._queued_controls:
                run.send(self._queued_controls.pop(0))
            run.train(lambda event: add_events([event]), on_reading=advance)

        self.run = None
        self.live = self.training = True
        self._queued_controls = []
        self._preparing = job
        self._starting.acquire()
        self._launch(work)

    def cancel(self) -> bool:
        """Cancel the preparation of the rows. Return whether that was under way."""
        if job := self._preparing:
            job.cancelled.set()
        return bool(job)

    def interrupt(self) -> None:
        """Obey Ctrl-C: cancel the preparation, finish the training, or pause the scoring."""
        if not self.cancel():
            self.steer("finish" if self.learning_curve.scored is None else "stop")

    def started_run(self) -> Run | None:
        """The run. If one is being started, this blocks until it exists or has failed to start."""
        with self._starting:
            return self.run

    def follow(self, run: Run) -> None:
        """Show a run's history, and then whatever another process adds to it."""

        def work(add_events: AddEvents) -> None:
            for event in run.follow(cancel):
                add_events([event])

        _ = run.settings  # A damaged run is refused here, and not while it is drawn.
        self.run, self.live = run, run.status == "running"
        cancel = Event()
        self._launch(work if self.live else lambda add_events: add_events(run.history()))
        self._unfollow = cancel

    def _launch(self, work: Callable[[AddEvents], None]) -> None:
        self._unfollow.set()
        learning_curve = self.learning_curve = LearningCurve()
        self.problem = ""

        def add_events(events: list[TrainingEvent]) -> None:
            self.post_message(Progressed(learning_curve, events))

        def run() -> None:
            problems: list[str] = []
            with report_errors(problems.append):
                work(add_events)
            self.post_message(Ended(learning_curve, "".join(problems)))

        self.run_worker(run, thread=True)

    def on_progressed(self, message: Progressed) -> None:
        for event in message.events:
            message.learning_curve.add(event)
        if not self._redraw_due:
            self._redraw_due = True
            self.set_timer(max(MIN_REDRAW_SECONDS, self.app.size.area / MAX_CELLS_PER_SECOND), self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        self.post(StateChanged())

    def on_ended(self, message: Ended) -> None:
        if message.learning_curve is not self.learning_curve:  # Another run has taken its place.
            return
        was_live = self.live
        self.live = self.training = False
        self.problem = message.problem
        self._preparing = None
        if self._must_leave or (self._leaving and not self.problem):
            status = f"Run {self.run.number} is {self.run.status}." if self.run else ""
            self.post(QuitRequested(self.problem or status))
        elif was_live and self.run and self.run.status == "finished":
            self.post(RunFinished(self.run))
        self._leaving = False
        self.post(StateChanged())

    def on_unmount(self) -> None:
        self._unfollow.set()
        if self.training:
            self.steer("stop")

    def steer(self, action: Action, value: float | None = None) -> None:
        """Send a control to the run, or keep it until the run exists."""
        if self.run:
            self.run.send(Control(action, value))
        else:
            self._queued_controls.append(Control(action, value))

    async def detach(self) -> str:
        """Hand the run to a detached process. Return a sentence that tells the user so."""
        if not (run := await to_thread(self.started_run)):
            raise InputError("The run could not start, so there is nothing to detach.")
        # Detaching pauses the worker first. With a new curve, its Ended message is ignored.
        self.learning_curve = LearningCurve()
        self.training = False
        await to_thread(run.detach)
        return f"Run {run.number} goes on detached. `tui-nn {run.project_folder}` shows it again."

    def leave(self, action: Action, *, despite_problems: bool = False) -> None:
        """End the training with "stop" or "finish", and quit the app once it has ended."""
        if not self.training:
            self.post(QuitRequested())
            return
        self._leaving = True
        self._must_leave |= despite_problems
        self.steer(action)
