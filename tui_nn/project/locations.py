"""Where projects are: the default folder for a table, copies of the samples, and those used lately."""

import filecmp
import itertools
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tui_nn.atomic import atomic_write
from tui_nn.project.files import PROJECT_FILE, absent, data_file, expand_home, listed, read_chosen, write_text
from tui_nn.samples import SAMPLES
from tui_nn.settings import Chosen, InputError, nearest, to_toml

PROJECTS = Path("projects")
MAX_RECENT = 10


def locate(path: Path, *, create: bool = True) -> Path:
    """The data file or project folder that a path means. A bare name may be a project's or a sample's.

    A sample's project is made on first use, if `create` allows it.
    """
    path = expand_home(path)
    if path.is_file():
        return path.parent if path.name == PROJECT_FILE else path
    for folder in (path, PROJECTS / path):
        if (folder / PROJECT_FILE).is_file():
            return folder
    if str(path) in SAMPLES:
        if create or (_sample_folder(str(path)) / PROJECT_FILE).exists():
            return copy_sample(str(path))
        raise InputError(f"The sample {path} has no run yet. Train it first: tui-nn train {path}")
    if path.is_dir() and not absent(path):
        return path
    if path.is_dir():
        raise InputError(f"{path} has no {PROJECT_FILE}. Name a project's folder, or a data file.")
    if path.exists() or str(path) == "-":
        raise InputError("A project reads its table more than once. Save the table as a file, and name that.")
    others = [*map(str, path.parent.glob("*")), *SAMPLES]
    raise InputError(f"There is no file or project {str(path)!r}. {nearest(str(path), others)}")


def default_folder(data: Path) -> Path:
    """The folder under projects/ for a data file: its existing project's, or else a free one."""
    return _own_folder(Path(data.name.removesuffix(".gz")).stem, lambda used: used == data.resolve())


def copy_sample(name: str) -> Path:
    """The sample's project under the current folder, with its own copy of the table."""
    chosen, data = _sample(name)
    folder = _sample_folder(name)
    if not (folder / PROJECT_FILE).exists():
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_write(folder / data.name) as partial:
            shutil.copyfile(data, partial)
        write_text(folder / PROJECT_FILE, to_toml(chosen | {"data.path": data.name}))
    return folder


def recent_projects() -> list[Path]:
    """The projects saved or trained lately, newest first."""
    try:
        lines = _recent_file().read_bytes().splitlines()
    except OSError:
        return []
    folders = (Path(os.fsdecode(line)) for line in lines)
    return [folder for folder in folders if os.path.isfile(folder / PROJECT_FILE)]  # noqa: PTH113


def note_recent(folder: Path) -> None:
    """Put a project first in the list of recent ones."""
    folders = list(dict.fromkeys([folder.resolve(), *recent_projects()]))[:MAX_RECENT]
    with suppress(OSError):  # A home that cannot be written must not stop a training.
        _recent_file().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(_recent_file()) as partial:
            partial.write_bytes(b"\n".join(map(os.fsencode, folders)))


def state_folder() -> Path:
    """Where the user's recent projects and consents are kept."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "tui-nn"


def _recent_file() -> Path:
    return state_folder() / "recent"


def _sample(name: str) -> tuple[Chosen, Path]:
    """A sample's settings and its table, where they are installed."""
    original = SAMPLES[name].project
    chosen = read_chosen(original / PROJECT_FILE)
    return chosen, listed(data_file(original, chosen))[0]


def _sample_folder(name: str) -> Path:
    _, data = _sample(name)
    return _own_folder(name, lambda used: used.is_file() and filecmp.cmp(used, data, shallow=False))


def _own_folder(name: str, is_same_table: Callable[[Path], bool]) -> Path:
    """projects/NAME, or else NAME-2 and so on if that folder belongs to another table."""

    def is_usable(folder: Path) -> bool:
        if (folder / PROJECT_FILE).is_file():
            # A project stays its first file's when more files are added to it.
            return is_same_table(listed(data_file(folder, read_chosen(folder / PROJECT_FILE)))[0])
        # A first training of this table may be making the project at this moment.
        return not folder.is_file() and all(entry.name == "runs" for entry in folder.glob("[!.]*"))

    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(filter(is_usable, map(PROJECTS.joinpath, names)))
