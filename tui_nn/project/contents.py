"""What a run's folder holds."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from tui_nn.model import Model, Results
from tui_nn.project import lock
from tui_nn.project.files import (
    PROJECT_FILE,
    data_file,
    digest,
    read_chosen,
    read_json,
    write_json,
)
from tui_nn.settings import Chosen, InputError, Settings, resolve
from tui_nn.table import Dataset, OnProgress, Table, read_dataset, read_table, unwatched

SETTINGS, ORIGIN, HISTORY, LOCK = "settings.toml", "origin.json", "history.jsonl", "lock"
CHECKPOINT, MODEL, RESULTS, REPORT = "checkpoint.npz", "model.tuinn", "results.npz", "report.json"
DETACHED_LOG = "detached.log"


class RunFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.number = folder, int(folder.name)
        self.project_folder = folder.parent.parent

    @property
    def status(self) -> Literal["running", "paused", "sealed"]:
        running = lock.is_held(self.folder / LOCK)  # Asked first: the seal comes before the lock is let go.
        return "sealed" if (self.folder / REPORT).exists() else "running" if running else "paused"

    @cached_property
    def chosen(self) -> Chosen:
        return read_chosen(self.folder / SETTINGS)

    @cached_property
    def settings(self) -> Settings:
        return resolve(self.chosen)

    @cached_property
    def origin(self) -> dict[str, Any]:
        return read_json(self.folder / ORIGIN)

    @property
    def parent(self) -> int | None:
        return self.origin["parent"]

    @property
    def final(self) -> bool:
        return self.origin["final"]

    @cached_property
    def report(self) -> dict[str, Any]:
        return read_json(self._sealed(REPORT))

    def model(self) -> Model:
        return Model.load(self._sealed(MODEL))

    def results(self) -> Results:
        return Results.load(self._sealed(RESULTS))

    def table(self, on_progress: OnProgress = unwatched) -> Table:
        return read_table(self._data(), self.settings.data, on_progress=on_progress)

    def dataset(self, on_progress: OnProgress = unwatched) -> Dataset:
        return read_dataset(self._data(), self.settings, on_progress)

    def _data(self) -> Path:
        """The table as it was trained on: where it was then, or where project.toml now says that it is."""
        then = data_file(self.project_folder, self.chosen)
        if self.is_data(then):
            return then
        now = data_file(self.project_folder, read_chosen(self.project_folder / PROJECT_FILE))
        if self.is_data(now):
            return now
        raise InputError(
            f"{then} has {'changed' if then.exists() else 'moved'} since run {self.number}. Set data.path in "
            f"{self.project_folder / PROJECT_FILE} to the file as it was, or train a new run."
        )

    def is_data(self, path: Path) -> bool:
        return path.is_file() and digest(path) == self.origin["data_sha256"]

    def _sealed(self, name: str) -> Path:
        if self.status != "sealed":
            raise InputError(
                f"Run {self.number} is {self.status}, and has no results yet. Resume or finish it."
            )
        return self.folder / name


def folder_name(number: int) -> str:
    return f"{number:04}"


def seal(folder: Path, model: Model, results: Results) -> None:
    model.save(folder / MODEL)
    results.save(folder / RESULTS)
    write_json(folder / REPORT, model.report)  # Last: it is the seal.
    for leftover in [folder / CHECKPOINT, *folder.glob(".*.partial.*")]:
        leftover.unlink(missing_ok=True)
