"""A folder with the settings for one table, and the runs trained from them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

from tui_nn.analysis.comparison import Comparison
from tui_nn.analysis.decision import redecided
from tui_nn.model import Model, Results
from tui_nn.model.storage.archive import FORMAT
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.project.compare import compare_runs
from tui_nn.project.consent import allowed_cluster
from tui_nn.project.decision import decision_change
from tui_nn.project.files import (
    PROJECT_FILE,
    TablePath,
    absent,
    data_file,
    digest,
    expand_home,
    listed,
    read_chosen,
    read_json,
    seen_from,
    write_json,
    write_text,
)
from tui_nn.project.locations import default_folder, locate, note_recent
from tui_nn.project.runs import lock
from tui_nn.project.runs.creation import copy_run, copy_table, describe, drafted, publish, run_folders
from tui_nn.project.runs.folder import LOCK, ORIGIN, RESOLVED, SETTINGS, Origin, folder_name, save_results
from tui_nn.project.runs.run import Run, begin
from tui_nn.project.validations import keep_validation
from tui_nn.settings import Chosen, InputError, Settings, merge, resolve, to_toml, values_of, with_values
from tui_nn.settings.choices import resolve_from
from tui_nn.table import Dataset, Source, read_dataset, read_new, read_table, source_files
from tui_nn.training import open_workers
from tui_nn.training.preparation import Preparation, prepare_alike


@dataclass(frozen=True)
class Pin:
    """The content of pinned.json."""

    run: int | None


class Project:
    """A project's folder. `chosen` holds the settings that the user chose, as in project.toml."""

    def __init__(self, folder: Path, chosen: Chosen) -> None:
        self.folder, self.chosen = folder, chosen
        self._runs = folder / "runs"
        self._pin = self._runs / "pinned.json"
        self._data_when_opened = _version(self.data_path)

    @classmethod
    def open(cls, path: Path, folder: Path | None = None, *, create: bool = True) -> Self:
        """Open the project in a folder, or the project of a data file. `folder` overrides where it is kept.

        Opening writes nothing, except that a sample's project is copied if `create` allows it.
        """
        found = locate(path, create=create)
        if (found / PROJECT_FILE).is_file():
            home, chosen = found, read_chosen(found / PROJECT_FILE)
            if not chosen.get("data.path"):
                raise InputError(f"{home / PROJECT_FILE} names no table. Set data.path in it.")
            data = data_file(home, chosen)
        else:
            home, data = folder or default_folder(found), found
            chosen = read_chosen(home / PROJECT_FILE) if (home / PROJECT_FILE).exists() else {}
        home = folder or home
        named = listed(data_file(home, chosen)) if "data.path" in chosen else []
        wanted = [path.resolve() for path in listed(data)]
        if named[: len(wanted)] != wanted:  # A project's first file stands for all of its files.
            chosen["data.path"] = _seen_from(home, data)
        return cls(home if home.name else home.resolve(), chosen)  # Messages name the folder, so not ".".

    @property
    def data_path(self) -> TablePath:
        """The table that project.toml names."""
        return data_file(self.folder, self.chosen)

    @property
    def data_name(self) -> str:
        """The table's file names, for a message."""
        return ", ".join(path.name for path in listed(self.data_path))

    def with_file(self, chosen: Chosen, path: Path) -> Chosen:
        """These settings, with one more file's rows after the table's."""
        paths = listed(self.data_for(self._with_path(chosen)))
        if path.resolve() in paths:
            raise InputError(f"{path.name} is part of the table already.")
        return chosen | {"data.path": _seen_from(self.folder, [*paths, path])}

    def data_for(self, chosen: Chosen) -> TablePath:
        """The table that these settings name. Raises `InputError` if it does not exist."""
        data = data_file(self.folder, chosen)
        if missing := absent(data):
            raise InputError(f"There is no file {missing}. Set data.path in {self.folder / PROJECT_FILE}.")
        return data

    def is_as_opened(self, data: TablePath) -> bool:
        """Whether this is the project's table, unchanged since the project was opened."""
        return _version(data) == self._data_when_opened

    def with_flags(self, flags: Chosen, from_run: int | None = None) -> Chosen:
        """The project's settings, or a run's, overridden by a command's flags.

        A `data.path` among the flags is relative to the current folder.
        """
        given = flags.get("data.path")
        path = self.chosen["data.path"]
        if given:
            typed = list(map(expand_home, given)) if isinstance(given, list) else expand_home(given)
            path = _seen_from(self.folder, typed)
        saved = self.chosen if from_run is None else self.run(from_run).chosen
        if flags.get("data.outputs"):  # It names the targets anew.
            saved = {key: value for key, value in saved.items() if key != "data.targets"}
        return merge(saved, flags, {"data.path": path})

    def save(self, chosen: Chosen) -> None:
        """Make these the project's settings, and write project.toml."""
        chosen = self._with_path(chosen)
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / PROJECT_FILE
        # Left alone when nothing changed, so that it keeps the user's comments.
        if not file.exists() or read_chosen(file) != chosen:
            write_text(file, to_toml(chosen))
        self.chosen = chosen
        note_recent(self.folder)

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        return [Run(folder) for folder in run_folders(self._runs)]

    def run(self, number: int | None = None) -> Run:
        """The run of that number. By default the pinned one, or else the newest finished one."""
        runs = {run.number: run for run in self.runs()}
        if not runs:
            raise InputError(f"{self.folder} has no run yet. Train it first.")
        if number is None:
            finished = [number for number, run in runs.items() if run.status == "finished"]
            number = self.pinned or max(finished or runs)
        if number not in runs:
            raise InputError(f"{self.folder} has no run {number}. Its newest is run {max(runs)}.")
        return runs[number]

    def unfinished(self) -> Run:
        """The newest run that is not finished, else the newest of all."""
        runs = self.runs() or [self.run()]
        return next((run for run in reversed(runs) if run.status != "finished"), runs[-1])

    def latest_like(self, chosen: Chosen) -> Run | None:
        """The newest finished run that was trained from scratch with these choices, on the table as it is."""
        settings, data = resolve(chosen), self.data_for(chosen)
        for run in reversed(self.runs()):
            original = run.status == "finished" and not run.parent
            if original and resolve(run.chosen) == settings and run.is_data(data):
                return run
        return None

    @property
    def pinned(self) -> int | None:
        """The number of the run that commands use by default, if one is pinned."""
        try:
            number = read_json(self._pin, Pin).run if self._pin.exists() else None
        except InputError:
            raise InputError(f"{self._pin} is damaged. Delete it, and pin the run again.") from None
        return number if number and (self._runs / folder_name(number)).exists() else None

    def pin(self, number: int | None) -> None:
        """Pin a finished run, or with None unpin."""
        if number is not None and self.run(number).status != "finished":
            raise InputError(f"Run {number} has no results yet. Finish it before you pin it.")
        write_json(self._pin, asdict(Pin(number)))

    def start(
        self,
        chosen: Chosen,
        *,
        from_run: int | None = None,
        final: bool = False,
        dataset: Dataset | None = None,
        on_progress: OnProgress = no_progress,
    ) -> Run:
        """Add a run, ready to train. Whatever can be refused is refused before anything is written.

        With `final` it refits `from_run` on all labelled rows; without, it trains `from_run` further.
        `dataset` saves preparing the table again. If only `decision.*` differs from an earlier run, the new
        run is that one's child, and is finished already.
        """
        chosen = self._with_path(chosen)
        if not final and (child := self._decided_child(chosen, from_run, on_progress)):
            return child
        parent = self.run(from_run) if final or from_run is not None else None
        if parent and parent.chosen.get("data.targets") and not _names_targets(chosen):
            chosen = chosen | {"data.targets": parent.chosen["data.targets"]}
        settings = resolve_from(parent.settings, parent.chosen, chosen) if parent else resolve(chosen)
        if allowed_cluster(self.folder, settings.cluster):
            with open_workers(None, settings.cluster):
                pass  # A cluster that cannot be reached is refused here.
        parent_copy = parent.snapshot() if parent else None
        data = parent_copy or self.data_for(chosen)
        with drafted(self._runs) as draft:
            # The copy is what is read, so the table may change at any moment from here on.
            snapshot = copy_table(data, draft)
            origin = Origin(digest(snapshot), parent.number if parent else None, final, FORMAT)
            if parent and parent.origin.data_sha256 != origin.data_sha256:
                raise InputError(
                    f"{data} is not the table that run {parent.number} was trained on, so its scores would "
                    "not hold. Train a new run instead."
                )
            ready = dataset if self.is_as_opened(data) and settings == resolve(chosen) else None
            on_preparing, on_beginning = split_progress(on_progress, 4, 1)
            dataset, preparation = _prepared(snapshot, settings, parent, ready, on_preparing)
            if not _names_targets(chosen):
                # The proposed target is kept, so that a new column in the table cannot change it.
                targets = {"data.targets": list(dataset.targets)}
                chosen, settings = chosen | targets, with_values(settings, targets)
            on_beginning(0)
            training = begin(dataset, settings, parent, final)
            on_beginning(1)  # This is the last moment at which cancelling leaves nothing behind.
            describe(draft, chosen, settings, origin, preparation)
            self.save(chosen)
            folder = publish(draft, self._runs)
        # The lock is taken last, because some file systems cannot rename a folder that holds an open file.
        held = lock.acquire(folder / LOCK)
        return Run(folder, held, training if held else None)

    def add_child(self, parent: Run, model: Model) -> Run:
        """Add a finished run for a model that was made from the parent's without training."""
        with drafted(self._runs) as draft:
            copy_run(parent.folder, draft)
            return self._publish_child(draft, parent, model, replace(parent.results(), report=model.report))

    def decide(self, parent: Run, changes: Chosen, on_progress: OnProgress = no_progress) -> Run:
        """Add a finished child of `parent` with these `decision.*` settings. Nothing is trained."""
        if parent.final:
            raise InputError(
                f"Run {parent.number} has no test rows to score a new decision on. "
                f"Change run {parent.parent}, and train a final model from that."
            )
        on_reading, on_deciding = split_progress(on_progress, 1, 1)
        model = parent.model()
        values = model.read(parent.table(on_reading))
        model, results = redecided(model, parent.results(), values, changes, parent.subjects(), on_deciding)
        with drafted(self._runs) as draft:
            copy_run(parent.folder, draft)
            write_text(draft / SETTINGS, to_toml(parent.chosen | changes))
            if (draft / RESOLVED).exists():
                write_json(draft / RESOLVED, values_of(with_values(parent.settings, changes)))
            return self._publish_child(draft, parent, model, results)

    def compare(
        self,
        numbers: Sequence[int],
        data: Source | None = None,
        reading: Chosen | None = None,
        target: str | None = None,
        on_progress: OnProgress = no_progress,
    ) -> Comparison:
        """Compare runs on a labelled table, or else on their own. One is compared with the default run.

        With no numbers, the last two finished runs are compared. `reading` says how to read `data`.
        """
        runs = [self.run(number) for number in numbers] or [
            run for run in self.runs() if run.status == "finished"
        ][-2:]
        if len(runs) < 2:
            runs.append(self.run())
        if data is None:
            return compare_runs(runs, on_progress, target=target)
        table = read_new(data, runs[-1].model().encoder, runs[-1].settings.data, reading)
        return compare_runs(runs, on_progress, table, target)

    def keep_validation(self, chosen: Chosen, result: dict[str, Any]) -> None:
        """Keep what `validate` found for these settings, to show beside their runs. It makes no project."""
        if (self.folder / PROJECT_FILE).exists():
            keep_validation(self.folder, chosen, digest(self.data_for(self._with_path(chosen))), result)

    def _decided_child(self, chosen: Chosen, from_run: int | None, on_progress: OnProgress) -> Run | None:
        candidates = self.runs()[::-1] if from_run is None else [self.run(from_run)]
        found = decision_change(candidates, chosen)
        if not found or not found[0].is_data(self.data_for(chosen)):
            return None
        child = self.decide(*found, on_progress)
        self.save(chosen)
        return child

    def _publish_child(self, draft: Path, parent: Run, model: Model, results: Results) -> Run:
        write_json(draft / ORIGIN, asdict(replace(parent.origin, parent=parent.number)))
        save_results(draft, model, results)
        return Run(publish(draft, self._runs))

    def _with_path(self, chosen: Chosen) -> Chosen:
        return chosen | {"data.path": chosen.get("data.path") or self.chosen["data.path"]}


def _names_targets(chosen: Chosen) -> bool:
    return bool(chosen.get("data.targets") or chosen.get("data.outputs"))


def _prepared(
    data: TablePath, settings: Settings, parent: Run | None, ready: Dataset | None, on_progress: OnProgress
) -> tuple[Dataset, Preparation]:
    """Prepare the table, in the same way as the parent's if there is one. `ready` may spare the work."""
    if parent and prepare_alike(parent.settings, settings):
        on_reading, on_preparing = split_progress(on_progress, 2, 3)
        table = cache(partial(read_table, data, settings.data, on_progress=on_reading))
        preparation = parent.preparation(table)
        if not (ready and preparation.matches(ready)):
            ready = preparation.repeat(table(), settings, on_preparing).without_cells()
        return ready, Preparation.of(ready, preparation.split_method)
    dataset = ready or read_dataset(data, settings, on_progress).without_cells()
    return dataset, Preparation.of(dataset)


def _seen_from(project: Path, data: TablePath) -> str | list[str]:
    return [seen_from(project, path) for path in data] if isinstance(data, list) else seen_from(project, data)


def _version(data: TablePath) -> list[tuple[int, ...]]:
    """What changes when the table does: each file's inode, size and time."""
    with suppress(OSError):
        statuses = [file.stat() for file in source_files(data)]
        return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in statuses]
    return []
