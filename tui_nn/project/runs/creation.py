"""Making a run's folder. It is filled under a hidden name, so that it appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from tui_nn.model.storage import archive
from tui_nn.project.files import TablePath, listed, write_json, write_text
from tui_nn.project.runs.folder import (
    HISTORY,
    ORIGIN,
    PREPARATION,
    RESOLVED,
    SETTINGS,
    SNAPSHOT,
    Origin,
    folder_name,
    table_copy,
)
from tui_nn.settings import Chosen, Settings, to_toml, values_of
from tui_nn.table import source_files
from tui_nn.training.preparation import Preparation


def run_folders(runs: Path) -> list[Path]:
    """The numbered folders of a project's runs, oldest first."""
    folders = [folder for folder in runs.glob("[0-9]*/") if folder.name.isdecimal()]
    return sorted(folders, key=lambda folder: int(folder.name))


@contextmanager
def drafted(runs: Path) -> Iterator[Path]:
    """A hidden, empty folder to fill and `publish`. If it is not published, nothing is left behind."""
    made = [folder for folder in (runs, *runs.parents) if not folder.exists()]
    try:
        runs.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=runs, ignore_cleanup_errors=True) as scratch:
            draft = Path(scratch, "run")
            draft.mkdir()
            yield draft
    finally:
        with suppress(OSError):  # Only empty folders go.
            for folder in made:
                folder.rmdir()


def copy_table(data: TablePath, draft: Path) -> TablePath:
    """Copy the table into the run. Only its owner can read it, as a project may be shared more widely."""
    (draft / SNAPSHOT).mkdir(mode=0o700)
    if isinstance(data, Path) and data.is_file():
        return Path(shutil.copy(data, draft / SNAPSHOT))
    for position, path in enumerate(listed(data)):  # Each gets a folder, since two may have one name.
        for file in source_files(path):
            copy = draft / SNAPSHOT / folder_name(position) / file.relative_to(path.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    return table_copy(draft)


def describe(
    draft: Path, chosen: Chosen, settings: Settings, origin: Origin, preparation: Preparation
) -> None:
    """Write the files from which the run can be started again, in the same way under any later release."""
    write_text(draft / SETTINGS, to_toml(chosen))
    write_json(draft / RESOLVED, values_of(settings))
    write_json(draft / ORIGIN, asdict(origin))
    archive.save(preparation, draft / PREPARATION)
    (draft / HISTORY).touch()


def copy_run(folder: Path, draft: Path) -> None:
    """Copy a run's settings, rows and history, in whichever format it has them."""
    for name in (SETTINGS, RESOLVED, PREPARATION, HISTORY):
        if (folder / name).exists():
            shutil.copyfile(folder / name, draft / name)
    if copy := table_copy(folder):
        copy_table(copy, draft)


def publish(draft: Path, runs: Path) -> Path:
    """Give the draft the next number. No file in it may be open."""
    while True:
        newest = max((int(folder.name) for folder in run_folders(runs)), default=0)
        folder = runs / folder_name(newest + 1)
        try:
            return draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # If it is, another training took that number.
                raise
