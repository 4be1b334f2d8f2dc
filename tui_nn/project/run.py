"""One training and what it left, in a numbered folder."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from threading import Event, Lock
from typing import Any, BinaryIO, Literal

from tui_nn.model import Control, Model, Progress, Results, Training, coordinate, open_workers
from tui_nn.project import contents, lock
from tui_nn.project.consent import allowed_cluster
from tui_nn.project.files import PROJECT_FILE, data_file, digest, read_chosen, read_json
from tui_nn.project.history import History
from tui_nn.project.inbox import Inbox
from tui_nn.settings import Chosen, InputError, Settings, resolve
from tui_nn.table import Dataset, Table, prepare, read_table

PACKAGE_HOME = Path(__file__).parents[2]  # Where `-m` finds this package, and none of the user's modules.


class Run:
    def __init__(self, folder: Path, held: BinaryIO | None = None, training: Training | None = None) -> None:
        """A run that was just started brings its lock and its training."""
        self.folder, self.number = folder, int(folder.name)
        self.project_folder = folder.parent.parent
        self._history, self._inbox = History(folder / contents.HISTORY), Inbox(folder)
        self._held, self._training = held, training
        self._busy = Lock()
        self.cluster: str | None = None  # The user's word, in place of the settings' address.

    @property
    def status(self) -> Literal["running", "paused", "sealed"]:
        running = lock.is_held(
            self.folder / contents.LOCK
        )  # Asked first: the seal comes before the lock is let go.
        return "sealed" if (self.folder / contents.REPORT).exists() else "running" if running else "paused"

    @cached_property
    def chosen(self) -> Chosen:
        return read_chosen(self.folder / contents.SETTINGS)

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.chosen)

    @cached_property
    def origin(self) -> dict[str, Any]:
        return read_json(self.folder / contents.ORIGIN)

    @property
    def parent(self) -> int | None:
        return self.origin["parent"]

    @property
    def final(self) -> bool:
        return self.origin["final"]

    @cached_property
    def report(self) -> dict[str, Any]:
        return read_json(self._sealed(contents.REPORT))

    def model(self) -> Model:
        return Model.load(self._sealed(contents.MODEL))

    def results(self) -> Results:
        return Results.load(self._sealed(contents.RESULTS))

    def table(self) -> Table:
        """The table as it was trained on: where it was then, or where project.toml now says that it is."""
        then = data_file(self.project_folder, self.chosen)
        if self.is_data(then):
            return read_table(then, self.settings.data)
        now = data_file(self.project_folder, read_chosen(self.project_folder / PROJECT_FILE))
        if self.is_data(now):
            return read_table(now, self.settings.data)
        raise InputError(
            f"{then} has {'changed' if then.exists() else 'moved'} since run {self.number}. Set data.path in "
            f"{self.project_folder / PROJECT_FILE} to the file as it was, or train a new run."
        )

    def is_data(self, path: Path) -> bool:
        return path.is_file() and digest(path) == self.origin["data_sha256"]

    def dataset(self) -> Dataset:
        return prepare(self.table(), self.settings)

    def history(self) -> list[Progress]:
        return self._history.read()

    def follow(self, cancel: Event) -> Iterator[Progress]:
        """The whole history, then each new event, for as long as some process trains the run."""
        return self._history.follow(lambda: self.status == "running", cancel)

    def send(self, control: Control) -> None:
        """Steer the training from any thread or process. A paused run obeys when it goes on."""
        status = self.status
        if status == "running" or (status == "paused" and control.action != "stop"):
            self._inbox.send(control)

    def address(self) -> str:
        """Of the cluster to train on, if any."""
        given = self.cluster
        return allowed_cluster(self.project_folder, self.settings.cluster) if given is None else given

    def train(self, on_progress: Callable[[Progress], None], *, jobs: int | None = None) -> bool:
        """Train from the last checkpoint, if there is one. True once sealed, False when paused."""
        with self._busy:
            if not self.claim():
                raise InputError(f"Run {self.number} is being trained by another process.")
            try:
                return self.status == "sealed" or self._train(on_progress, jobs)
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
            self._held = lock.acquire(self.folder / contents.LOCK)
        return self._held is not None

    def detach(self, *options: str) -> None:
        """Go on in a process with no terminal. A thread that trains it is paused first, losing nothing."""
        if self._busy.locked():
            self.send(Control("stop"))
        with self._busy:
            if self.status != "sealed" and self.claim():
                self.hand_over(*options)
            self._release()

    def hand_over(self, *options: str) -> None:
        """If this process has the lock, pass it to a detached `train --resume`. The caller writes no more."""
        if not self._held:
            return
        resume = ["train", str(self.project_folder.resolve()), "--resume", f"--run={self.number}", *options]
        resume += [] if self.cluster is None else [f"--cluster={self.cluster}"]
        with (self.folder / contents.DETACHED_LOG).open("ab") as log:
            subprocess.Popen(
                [sys.executable, "-m", "tui_nn", *resume],
                stdin=self._held,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=PACKAGE_HOME,
                start_new_session=True,
            )

    def _train(self, on_progress: Callable[[Progress], None], jobs: int | None) -> bool:
        def record(event: Progress) -> None:
            self._history.append(event)
            on_progress(event)

        training = self._training or self._restore()
        with open_workers(jobs, self.address()) as workers:
            ended = coordinate(
                training, workers, controls=self._inbox.take, on_progress=record, checkpoint=self._checkpoint
            )
        if ended:
            contents.seal(self.folder, *training.conclude())
        # A second stop must not pause the run again when it is resumed.
        self._inbox.take("*" if ended else "stop")
        return ended

    def _restore(self) -> Training:
        dataset, saved = self.dataset().without_cells(), (self.folder / contents.CHECKPOINT).exists()
        self._history.rewind(to_checkpoint=saved)
        if saved:
            return Training.resume(self.folder / contents.CHECKPOINT, dataset, self.settings)
        parent = Run(self.folder.with_name(contents.folder_name(self.parent))) if self.parent else None
        return begin(dataset, self.settings, parent, self.final)

    def _checkpoint(self, training: Training) -> None:
        training.save(self.folder / contents.CHECKPOINT)
        self._history.mark_checkpoint()

    def _release(self) -> None:
        held, self._held, self._training = self._held, None, None
        if held:
            held.close()

    def _sealed(self, name: str) -> Path:
        if self.status != "sealed":
            raise InputError(
                f"Run {self.number} is {self.status}, and has no results yet. Resume or finish it."
            )
        return self.folder / name


def begin(dataset: Dataset, settings: Settings, parent: Run | None, final: bool) -> Training:
    model = parent.model() if parent else None
    return Training(dataset, settings, final_of=model) if final else Training(dataset, settings, parent=model)
