"""What a run's folder holds."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tui_nn.model import Model, Results
from tui_nn.model.storage import archive
from tui_nn.model.summary import TrainingSummary
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.project.files import (
    PROJECT_FILE,
    TablePath,
    absent,
    damaged,
    data_file,
    digest,
    listed,
    read_chosen,
    read_json,
    write_json,
    write_text,
)
from tui_nn.project.runs import lock, migration
from tui_nn.settings import Chosen, InputError, Settings, from_values
from tui_nn.settings.choices import resolve_old
from tui_nn.table import Dataset, Table, read_table
from tui_nn.table.cells import tidy
from tui_nn.table.expressions.derivation import with_derived
from tui_nn.training.preparation import Preparation

SETTINGS = "settings.toml"
ORIGIN = "origin.json"
HISTORY = "history.jsonl"
LOCK = "lock"
CHECKPOINT = "checkpoint.npz"
MODEL = "model.tuinn"
RESULTS = "results.npz"
REPORT = "report.json"
NOTE = "note.txt"
RESOLVED = "resolved.json"
PREPARATION = "preparation.npz"
SNAPSHOT = "table"  # A folder, so that the copy of the table keeps its name and hence its format.
DETACHED_LOG = "detached.log"


@dataclass(frozen=True)
class Origin:
    """The content of origin.json: the table and the parent that a run began with."""

    data_sha256: str
    parent: int | None
    final: bool
    format: int = 2  # Formats 1 and 2 did not write it.


class RunFolder:
    """Reads a run's files. `Run` adds training."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.number = folder, int(folder.name)
        self.project_folder = folder.parent.parent

    @property
    def status(self) -> Literal["running", "paused", "finished"]:
        """A run is finished once it has results, running while a process trains it, and otherwise paused."""
        # The lock is checked first, because a trainer saves the results before it releases the lock.
        running = lock.is_held(self.folder / LOCK)
        if (self.folder / REPORT).exists():
            return "finished"
        return "running" if running else "paused"

    @cached_property
    def chosen(self) -> Chosen:
        """The settings that the user chose for the run."""
        return read_chosen(self.folder / SETTINGS)

    @cached_property
    def settings(self) -> Settings:
        """Every setting's value, as it was when the run began."""
        if self.origin.format < 3:
            return resolve_old(self.chosen)
        values = read_json(self.folder / RESOLVED, dict[str, Any])
        with suppress(InputError):
            if values.keys() >= self.chosen.keys() - {"cluster"}:
                return from_values(values | self.chosen)
        raise damaged(self.folder / RESOLVED)

    @cached_property
    def origin(self) -> Origin:
        """The run's table, parent and format."""
        origin = read_json(self.folder / ORIGIN, Origin)
        if origin.format > archive.FORMAT:
            raise archive.newer_format(self.folder, origin.format)
        return origin

    @property
    def parent(self) -> int | None:
        """The number of the run that this one was made from."""
        return self.origin.parent

    @property
    def final(self) -> bool:
        """Whether the run is its parent's final model, trained on all labelled rows."""
        return self.origin.final

    @cached_property
    def report(self) -> dict[str, Any]:
        """The content of report.json."""
        report = read_json(self._result_file(REPORT), dict[str, Any])
        # The model holds the same report under a checksum. They are compared as text, as NaN != NaN.
        original = archive.load_field(self.folder / MODEL, "report", "model")
        if json.dumps(report) != json.dumps(original):
            raise damaged(self.folder / REPORT)
        return report

    def model(self) -> Model:
        """The finished run's model."""
        return Model.load(self._result_file(MODEL))

    def summarized_model(self) -> Model:
        """The model with a summary of its training rows, which an older run's table has to supply."""
        model = self.model()
        if model.summary:
            return model
        in_time = bool(self.settings.data.order)
        summary = TrainingSummary.fit(model.encoder, model.read(self.table()), self.results(), in_time)
        return replace(model, summary=summary)

    def results(self) -> Results:
        """The finished run's predictions for every row of its table."""
        return Results.load(self._result_file(RESULTS))

    def table(self, on_progress: OnProgress = no_progress) -> Table:
        """The table that the run was trained on, with its derived columns."""
        table = read_table(self._data(), self.settings.data, on_progress=on_progress)
        return with_derived(table, self.settings.data)

    def dataset(self, on_progress: OnProgress = no_progress) -> Dataset:
        """The rows, columns and samples that the run began with."""
        on_reading, on_preparing = split_progress(on_progress, 2, 3)
        table = self.table(on_reading)
        return self.preparation(lambda: table).repeat(table, self.settings, on_preparing)

    def preparation(self, table: Callable[[], Table]) -> Preparation:
        """The run's columns and samples. `table` gives its table, which only older formats need."""
        if self.origin.format >= 3:
            return archive.load(Preparation, self.folder / PREPARATION, "preparation")
        if self.status == "finished":
            return migration.of_finished(table(), self.settings, self.model(), self.results())
        if (self.folder / CHECKPOINT).exists():
            return migration.of_paused(table(), self.settings, self.folder / CHECKPOINT)
        if parent := self.parent_run():
            return parent.preparation(table)
        return migration.of_untrained(table(), self.settings)

    def subjects(self) -> np.ndarray | None:
        """Each row's subject as an integer, if the run was split by subject."""
        splitter = self.preparation(self.table).splitter if self.origin.format >= 3 else None
        return splitter.units if splitter and splitter.by == "subject" else None

    @property
    def rows_key(self) -> tuple[object, ...]:
        """Equal for runs whose tables have the same rows in the same order."""
        data = self.settings.data
        return self.origin.data_sha256, data.sheet, data.table, data.header

    def test_rows(self) -> np.ndarray:
        """The positions of the finished run's test rows. The preparation is far smaller than the results."""
        samples = self.preparation(self.table).samples if self.origin.format >= 3 else None
        return (samples or self.results().samples)["test"]

    @property
    def note(self) -> str:
        """What the user wrote about the run."""
        path = self.folder / NOTE
        return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else ""

    def write_note(self, text: str) -> None:
        """Replace the note, which is the one thing in a finished run that can change."""
        write_text(self.folder / NOTE, tidy(text.encode(errors="replace").decode()) + "\n")

    def parent_run(self) -> "RunFolder | None":
        """The run that this one was made from."""
        return RunFolder(self.folder.with_name(folder_name(self.parent))) if self.parent else None

    def snapshot(self) -> TablePath | None:
        """The run's own copy of its table, if it has one."""
        copy = table_copy(self.folder)
        return copy if copy and self.is_data(copy) else None

    def drop_spare_snapshot(self) -> None:
        """Delete the run's copy of the table, unless the original has changed and only the copy is left."""
        with suppress(OSError):
            if self.is_data(data_file(self.project_folder, self.chosen)):
                shutil.rmtree(self.folder / SNAPSHOT)

    def _data(self) -> TablePath:
        """The table as it was trained on: the copy, the original, or the file that project.toml now names."""
        if snapshot := self.snapshot():
            return snapshot
        then = data_file(self.project_folder, self.chosen)
        if self.is_data(then):
            return then
        now = data_file(self.project_folder, read_chosen(self.project_folder / PROJECT_FILE))
        if self.is_data(now):
            return now
        moved = absent(then)
        fault = f"{moved} has moved" if moved else f"{' or '.join(map(str, listed(then)))} has changed"
        raise InputError(
            f"{fault} since run {self.number}. Set data.path in "
            f"{self.project_folder / PROJECT_FILE} to the file as it was, or train a new run."
        )

    def is_data(self, path: TablePath) -> bool:
        """Whether this file has the content that the run was trained on."""
        return not absent(path) and digest(path) == self.origin.data_sha256

    def _result_file(self, name: str) -> Path:
        if self.status != "finished":
            raise InputError(
                f"Run {self.number} is {self.status}, and has no results yet. Resume or finish it."
            )
        return self.folder / name


def folder_name(number: int) -> str:
    """The name of the folder of a run's number."""
    return f"{number:04}"


def table_copy(folder: Path) -> TablePath:
    """The paths of a run's copy of its table. The list is empty if it has none."""
    files = [path for path in (folder / SNAPSHOT).glob("*") if path.is_file()]
    return files[0] if files else sorted((folder / SNAPSHOT).glob("*/*"))


def save_results(folder: Path, model: Model, results: Results) -> None:
    """Write a run's model, results and report, and remove its checkpoint."""
    archive.save(model, folder / MODEL)  # Only this copy keeps the fingerprint.
    results.save(folder / RESULTS)
    write_json(folder / REPORT, model.report)  # It is written last, because it marks the run as finished.
    for leftover in [folder / CHECKPOINT, *folder.glob(".*.partial.*")]:
        leftover.unlink(missing_ok=True)
