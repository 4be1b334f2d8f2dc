"""Training a run: from its start or its checkpoint, here or in a detached process."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from threading import Event, Lock
from typing import BinaryIO

from tui_nn.progress import OnProgress, no_progress
from tui_nn.project.consent import allowed_cluster
from tui_nn.project.runs import lock
from tui_nn.project.runs.folder import CHECKPOINT, DETACHED_LOG, HISTORY, LOCK, RunFolder, save_results
from tui_nn.project.runs.history import History
from tui_nn.project.runs.inbox import Inbox
from tui_nn.project.runs.scoring import ScoringProgress, Stopped
from tui_nn.settings import InputError, Settings
from tui_nn.table import Dataset
from tui_nn.training import Control, Training, TrainingEvent, coordinate, open_workers

PACKAGE_HOME = Path(__file__).parents[3]  # Where `-m` finds this package, and none of the user's modules.


class Run(RunFolder):
    """A run that can be trained, steered and followed."""

    def __init__(self, folder: Path, held: BinaryIO | None = None, training: Training | None = None) -> None:
        """A run that was just started brings its lock and its training."""
        super().__init__(folder)
        self._history, self._inbox = History(folder / HISTORY), Inbox(folder)
        self._held, self._training = held, training
        self._busy = Lock()
        self.cluster: str | None = None  # An address from the user, which overrides the settings'.

    def history(self) -> list[TrainingEvent]:
        """The progress events so far."""
        return self._history.read()

    def follow(self, cancel: Event) -> Iterator[TrainingEvent]:
        """The whole history, then each new event, for as long as some process trains the run."""
        return self._history.follow(lambda: self.status == "running", cancel)

    def send(self, control: Control) -> None:
        """Steer the training from any thread or process. A paused run obeys when it goes on."""
        status = self.status
        if status == "running" or (status == "paused" and control.action != "stop"):
            self._inbox.send(control)

    def address(self) -> str:
        """The address of the cluster to train on, or "" to train here."""
        given = self.cluster
        return allowed_cluster(self.project_folder, self.settings.cluster) if given is None else given

    def train(
        self,
        on_progress: Callable[[TrainingEvent], None],
        *,
        jobs: int | None = None,
        on_reading: OnProgress = no_progress,
    ) -> bool:
        """Train from the last checkpoint, if there is one. True once finished, False when paused.

        `on_reading` follows the reading of the table, which only a resumed run needs.
        """
        with self._busy:
            if not self.claim():
                raise InputError(f"Run {self.number} is being trained by another process.")
            try:
                if self.status == "finished":
                    return True
                return self._train(self._training or self._restore(on_reading), on_progress, jobs)
            except OSError as error:
                raise InputError(
                    f"Run {self.number} is paused: {error.strerror or error} in {self.folder}. "
                    "Mend that, then resume it."
                ) from error
            finally:
                self._release()

    def claim(self) -> bool:
        """Take the lock, unless another process has it."""
        if not self._held:
            self._held = lock.acquire(self.folder / LOCK)
        return self._held is not None

    def detach(self, *options: str) -> None:
        """Go on in a process with no terminal. A thread that trains it is paused first, losing nothing."""
        if self._busy.locked():
            self.send(Control("stop"))
        with self._busy:
            if self.status != "finished" and self.claim():
                self.hand_over(*options)
            self._release()

    def hand_over(self, *options: str) -> None:
        """If this process has the lock, pass it to a detached `train --resume`. The caller writes no more."""
        if not self._held:
            return
        resume = ["train", str(self.project_folder.resolve()), "--resume", f"--run={self.number}", *options]
        if self.cluster is not None:
            resume.append(f"--cluster={self.cluster}")
        with (self.folder / DETACHED_LOG).open("ab") as log:
            subprocess.Popen(
                [sys.executable, "-m", "tui_nn", *resume],
                stdin=self._held,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=PACKAGE_HOME,
                start_new_session=True,
            )

    def _train(
        self, training: Training, on_progress: Callable[[TrainingEvent], None], jobs: int | None
    ) -> bool:
        def record(event: TrainingEvent) -> None:
            self._history.append(event)
            on_progress(event)

        with open_workers(jobs, self.address()) as workers:
            ended = coordinate(
                training, workers, controls=self._inbox.take, on_progress=record, checkpoint=self._checkpoint
            )
        ended = ended and self._finalize(training, record)
        # A second stop must not pause the run again when it is resumed.
        self._inbox.take("*" if ended else "stop")
        return ended

    def _finalize(self, training: Training, record: Callable[[TrainingEvent], None]) -> bool:
        """Score the model and save it. False if the user stops that, which a resume then does first."""
        scoring = ScoringProgress(training, record, lambda: bool(self._inbox.take("stop")))
        try:
            save_results(self.folder, *training.finalize(scoring.advance))
        except Stopped:
            self._checkpoint(training)
            return False
        self.drop_spare_snapshot()
        return True

    def _restore(self, on_progress: OnProgress) -> Training:
        dataset = self.dataset(on_progress).without_cells()
        on_progress(1)
        saved = (self.folder / CHECKPOINT).exists()
        self._history.rewind(to_checkpoint=saved)
        if saved:
            return Training.resume(self.folder / CHECKPOINT, dataset, self.settings)
        return begin(dataset, self.settings, self.parent_run(), self.final)

    def _checkpoint(self, training: Training) -> None:
        training.save(self.folder / CHECKPOINT)
        self._history.mark_checkpoint()

    def _release(self) -> None:
        held, self._held, self._training = self._held, None, None
        if held:
            held.close()


def begin(dataset: Dataset, settings: Settings, parent: RunFolder | None, final: bool) -> Training:
    """A new training: from scratch, further from the parent's weights, or the parent's final model."""
    model = parent.model() if parent else None
    return Training(dataset, settings, final_of=model) if final else Training(dataset, settings, parent=model)
