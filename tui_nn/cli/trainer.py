"""The work of `train`: choosing the run, training it until it is finished, and handling signals meanwhile."""

import os
import shlex
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

import typer

from tui_nn.cli.console import Status, clock, say
from tui_nn.cli.listing import settings_text
from tui_nn.project import Project, Run, outlive_terminal
from tui_nn.project.files import data_file
from tui_nn.reporting.formatting import figure
from tui_nn.settings import CATALOGUE, Chosen, InputError, merge
from tui_nn.training import Control, StageName, TrainingEvent

INTERRUPTED = 130  # The shell's exit status for SIGINT.
MIN_ANNOUNCED_SECONDS = 5  # A shorter training is over before its time could be read.
READING = "reading"


@dataclass
class Trainer:
    """Trains a project's runs for one `train` command. `run` is the one whose lock it holds."""

    project: Project
    jobs: int | None
    cluster: str | None
    final: bool
    run: Run | None = None
    interrupted_at: float | None = None
    stage: str = ""

    def train_to_the_end(self, run: Run) -> Run:
        """Train the run until it is finished, and then any final model. Returns the last run."""
        self._complete(run)
        if self.final and not run.final and not self.interrupted_at:
            flags = {} if self.cluster is None else {"cluster": self.cluster}
            run = self.start(flags, run.number)
            self._complete(run)
        return run

    def start(self, flags: Chosen, from_run: int | None) -> Run:
        """A new run. A final one needs an ordinary run with the same settings, which is trained first."""
        chosen = self.project.with_flags(flags, from_run)
        if self.final and from_run is None and (same := self.project.latest_like(chosen)):
            from_run = same.number
        with Status("Reading the table") as status, self._hang_up_postponed():
            self.run = self.project.start(
                chosen,
                from_run=from_run,
                final=self.final and from_run is not None,
                on_progress=status.advance,
            )
            self.run.cluster = self.cluster
        if self.run.status == "finished":
            say(f"Run {self.run.number} is run {self.run.parent} with a new decision.")
            return self.run
        kept = settings_text(chosen, but=flags)
        say(
            f"Run {self.run.number} of {self.project.folder}" + (f", with its saved {kept}." if kept else ".")
        )
        if from_run is not None and not self.run.is_data(data_file(self.project.folder, chosen)):
            say(f"The table changed during run {from_run}. This run has the rows that it began with.")
        return self.run

    def resume(self, flags: Chosen, number: int | None) -> Run:
        """Take up an unfinished run. Flags that would change its settings are refused."""
        run = self.project.unfinished() if number is None else self.project.run(number)
        for key, value in merge(run.chosen, flags).items():
            if key != "cluster" and value != CATALOGUE[key].value(run.settings):
                raise InputError(
                    f"Run {run.number} has another {key}, and --resume cannot change it. Leave one out."
                )
        run.cluster = self.cluster
        if run.status == "paused":
            run.address()  # Refused now, and not in a detached process's log.
        if run.status == "finished":
            say(f"Run {run.number} of {self.project.folder} is already finished.")
        elif run.claim():
            self.run = run
            outlive_terminal(lambda: self.run, *self.options)
            say(f"Resuming run {run.number} of {self.project.folder}.")
        return run

    def _complete(self, run: Run) -> None:
        """Train the run, or follow the process that does, until it is finished."""

        def show(event: TrainingEvent) -> None:
            if not self.stage and event.seconds_left and event.seconds_left >= MIN_ANNOUNCED_SECONDS:
                say(f"Training should take about {clock(event.seconds_left)}.")
            self.stage = event.stage
            show_event(event, status)

        def read(done: float) -> None:
            self.stage = READING if done < 1 else ""
            status.step("Reading the table")(done)

        self.stage = ""
        with Status("Preparing") as status:
            if run is self.run and run.status != "finished":
                with self._interruptible(run):
                    run.train(show, jobs=self.jobs, on_reading=read)
            elif run.status == "running":
                say(f"Following run {run.number}, which another process trains. Ctrl-C leaves it running.")
                for event in run.follow(Event()):
                    show(event)
        if run.status != "finished":
            say(f"Run {run.number} is paused. To go on: {self._resume_command(run)}")
            raise typer.Exit(INTERRUPTED)

    def detach(self, run: Run) -> None:
        """Hand the run to a background process."""
        if run.status == "finished":
            return
        run.detach(*self.options)
        say(f"Run {run.number} goes on detached. To follow it: {self._resume_command(run)}")

    @property
    def options(self) -> list[str]:
        """The flags that a detached process needs, since they are not among the run's settings."""
        options = [f"--jobs={self.jobs}"] if self.jobs else []
        if self.final:
            options.append("--final")
        return options

    def _resume_command(self, run: Run) -> str:
        return f"tui-nn train {shlex.quote(str(self.project.folder))} --resume --run {run.number}"

    @contextmanager
    def _hang_up_postponed(self) -> Iterator[None]:
        """A hang-up that comes while the run is being made waits until there is a run to hand over."""
        hung_up = Event()
        before = signal.signal(signal.SIGHUP, lambda *_: hung_up.set())
        try:
            yield
        finally:
            signal.signal(signal.SIGHUP, before)
        outlive_terminal(lambda: self.run, *self.options)
        if hung_up.is_set():
            signal.raise_signal(signal.SIGHUP)

    @contextmanager
    def _interruptible(self, run: Run) -> Iterator[None]:
        """Ctrl-C finishes with the best model so far, but pauses its scoring. SIGTERM pauses."""

        def interrupt(number: int, _: object) -> None:
            if self.stage == READING:  # The run is resumed, so it has nothing to lose yet.
                raise KeyboardInterrupt
            # Some wrappers pass one signal on twice. A later one means that the user will not wait.
            if self.interrupted_at and time.monotonic() < self.interrupted_at + 1:
                return
            if self.interrupted_at and (stopping.is_set() or self.stage != StageName.SCORING):
                os._exit(INTERRUPTED)
            self.interrupted_at = time.monotonic()
            if number == signal.SIGTERM or self.stage == StageName.SCORING:
                stopping.set()
            run.send(Control("stop" if stopping.is_set() else "finish"))

        stopping = Event()
        before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


def show_event(event: TrainingEvent, status: Status) -> None:
    """Show a training event on the status line."""
    epochs = f"/{event.epochs:,}" if event.epochs else ""
    wave = f"  wave {event.wave}/{event.waves}" if event.waves > 1 else ""
    training = f"{event.stage}{wave}  epoch {event.epoch:,.0f}{epochs}  best error {figure(event.best_error)}"
    status.tell("Weighing and scoring the members" if event.stage == StageName.SCORING else training)
    status.advance(event.done, event.seconds_left)
