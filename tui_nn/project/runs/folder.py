"""What a run's folder holds."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from tui_nn.model import Model, Results
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress, no_progress, subrange
from tui_nn.project.files import (
    PROJECT_FILE,
    damaged,
    data_file,
    digest,
    read_chosen,
    read_json,
    write_json,
)
from tui_nn.project.runs import lock, migration
from tui_nn.settings import Chosen, InputError, Settings, from_values
from tui_nn.settings.choices import resolve_old
from tui_nn.table import Dataset, Table, read_table
from tui_nn.training.preparation import Preparation

SETTINGS, ORIGIN, HISTORY, LOCK = "settings.toml", "origin.json", "history.jsonl", "lock"
CHECKPOINT, MODEL, RESULTS, REPORT = "checkpoint.npz", "model.tuinn", "results.npz", "report.json"
RESOLVED = "resolved.json"
PREPARATION = "preparation.npz"
SNAPSHOT = "table"  # A folder, so that the copy of the table keeps its name and hence its format.
DETACHED_LOG = "detached.log"


@dataclass(frozen=True)
class Origin:
    data_sha256: str
    parent: int | None
    final: bool
    format: int = 2  # Formats 1 and 2 did not write it.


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
        if self.origin.format < 3:
            return resolve_old(self.chosen)
        values = read_json(self.folder / RESOLVED, dict[str, Any])
        with suppress(InputError):
            if values.keys() >= self.chosen.keys() - {"cluster"}:
                return from_values(values | self.chosen)
        raise damaged(self.folder / RESOLVED)

    @cached_property
    def origin(self) -> Origin:
        origin = read_json(self.folder / ORIGIN, Origin)
        if origin.format > archive.FORMAT:
            raise archive.newer_format(self.folder, origin.format)
        return origin

    @property
    def parent(self) -> int | None:
        return self.origin.parent

    @property
    def final(self) -> bool:
        return self.origin.final

    @cached_property
    def report(self) -> dict[str, Any]:
        report = read_json(self._sealed(REPORT), dict[str, Any])
        # The model holds the same report under a checksum. They are compared as text, as NaN != NaN.
        original = archive.load_field(self.folder / MODEL, "report", "model")
        if json.dumps(report) != json.dumps(original):
            raise damaged(self.folder / REPORT)
        return report

    def model(self) -> Model:
        return Model.load(self._sealed(MODEL))

    def results(self) -> Results:
        return Results.load(self._sealed(RESULTS))

    def table(self, on_progress: OnProgress = no_progress) -> Table:
        return read_table(self._data(), self.settings.data, on_progress=on_progress)

    def dataset(self, on_progress: OnProgress = no_progress) -> Dataset:
        """The rows, columns and samples that the run began with."""
        table = self.table(subrange(on_progress, 0, 0.4))
        return self.preparation(lambda: table).repeat(table, self.settings, subrange(on_progress, 0.4, 1))

    def preparation(self, table: Callable[[], Table]) -> Preparation:
        """`table` reads the run's table, which only the migration of an older format needs."""
        if self.origin.format >= 3:
            return archive.load(Preparation, self.folder / PREPARATION, "preparation")
        if self.status == "sealed":
            return migration.of_sealed(table(), self.settings, self.model(), self.results())
        if (self.folder / CHECKPOINT).exists():
            return migration.of_paused(table(), self.settings, self.folder / CHECKPOINT)
        if parent := self.parent_run():
            return parent.preparation(table)
        return migration.of_untrained(table(), self.settings)

    def parent_run(self) -> "RunFolder | None":
        return RunFolder(self.folder.with_name(folder_name(self.parent))) if self.parent else None

    def snapshot(self) -> Path | None:
        """The run's own copy of its table, if it has one."""
        return next(filter(self.is_data, (self.folder / SNAPSHOT).glob("*")), None)

    def drop_spare_snapshot(self) -> None:
        """The copy stays if the table has changed meanwhile, for then nothing else holds the run's rows."""
        with suppress(OSError):
            if self.is_data(data_file(self.project_folder, self.chosen)):
                shutil.rmtree(self.folder / SNAPSHOT)

    def _data(self) -> Path:
        """The table as it was trained on: the copy, the original, or the file that project.toml now names."""
        if snapshot := self.snapshot():
            return snapshot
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
        return path.is_file() and digest(path) == self.origin.data_sha256

    def _sealed(self, name: str) -> Path:
        if self.status != "sealed":
            raise InputError(
                f"Run {self.number} is {self.status}, and has no results yet. Resume or finish it."
            )
        return self.folder / name


def folder_name(number: int) -> str:
    return f"{number:04}"


def seal(folder: Path, model: Model, results: Results) -> None:
    archive.save(model, folder / MODEL)  # Only this copy keeps the fingerprint.
    results.save(folder / RESULTS)
    write_json(folder / REPORT, model.report)  # Last: it is the seal.
    for leftover in [folder / CHECKPOINT, *folder.glob(".*.partial.*")]:
        leftover.unlink(missing_ok=True)
