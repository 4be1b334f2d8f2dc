"""Recent projects, the samples, and the files of a folder."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.widget import Widget

from tui_nn.samples import SAMPLES
from tui_nn.ui.errors import report_errors
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import Notice, OpenRequested, StateChanged
from tui_nn.ui.widgets.facts import Fact, Facts
from tui_nn.ui.widgets.file_prompts import input_prompt
from tui_nn.ui.widgets.grid import Grid, field, group_field
from tui_nn.ui.wording import plain_names

if TYPE_CHECKING:  # The first paint must not wait for pandas.
    from tui_nn.ui.screens.start.peek import Peek

FIRST_SUFFIXES = (".csv", ".xlsx", ".parquet")  # Listed until the readers, which know the rest, are imported.
PEEK_DELAY_SECONDS = 0.1  # A file that the cursor only passes over is not read.


@dataclass(frozen=True)
class Entry:
    """One line of the list: a sample, a recent project, a folder or a file."""

    group: str
    name: str
    about: str
    path: Path
    is_folder: bool = False  # A plain folder, and not a project.


class Start(GridPage):
    """The screen that opens a table or a project. It needs no heavy import, so it paints at once."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "open", "Open it", "open"),
        key("p", "path", "Type the path of a table or project", "type a path"),
        key("P", "parts", "Open this folder of Parquet parts as one table", "open as a table"),
        key("backspace", "up", "List the folder above", "up"),
    ]

    folder = Path()
    files: Iterable[Entry] = ()
    recent: Iterable[Path] = ()
    entries: Sequence[Entry] = ()
    suffixes: Collection[str] = FIRST_SUFFIXES
    _peeked: Path | None = None
    _holds_parts = False

    def parts(self) -> Iterable[Widget]:
        intro = [
            ("Open a table of your own, or try a sample. Then ", ""),
            ("t", "bold cyan"),
            (" trains it.", ""),
        ]
        self.preview = Grid(cursor=False, title="Preview", id="preview")
        yield from (Facts([Fact(pieces=intro)], id="intro"), self.grid, self.preview)

    def on_mount(self) -> None:
        with report_errors(lambda text: self.post(Notice(text, is_error=True))):
            self._list(Path.cwd())
        # Importing the project layer is most of the wait for a table, so doing it now saves time later.
        self.call_after_refresh(self.jobs.start, "Starting", _recent_and_suffixes, self._started)

    def _started(self, found: tuple[list[Path], Collection[str]]) -> None:
        self.recent, self.suffixes = found
        self._list(self.folder)

    def _list(self, folder: Path) -> None:
        paths = sorted(folder.iterdir(), key=lambda path: path.name.casefold())
        entries = (_entry(path, self.suffixes) for path in paths if not path.name.startswith("."))
        self.folder, self.files = folder, sorted(filter(None, entries), key=lambda entry: entry.is_folder)

    def moved(self) -> None:
        entry = self.entries[self.grid.row]
        if entry.path == self._peeked or self.suffixes is FIRST_SUFFIXES:
            return
        self._peeked = entry.path
        self._holds_parts = entry.is_folder and any(entry.path.glob("*.parquet"))
        self.post(StateChanged())  # The footer lists the keys that apply to this entry.
        if entry.is_folder:
            self._show_note(entry, "A folder. Enter lists its tables.")
            return

        def work(job: Job) -> "Peek":
            from tui_nn.ui.screens.start.peek import peek

            job.cancelled.wait(PEEK_DELAY_SECONDS)
            job.advance(0)
            return peek(entry.path, job.advance)

        on_failure = partial(self._show_note, entry)
        self.jobs.start(
            "Previewing", work, partial(self._show_peek, entry), on_failure=on_failure, quiet=True
        )

    def _show_note(self, entry: Entry, text: str) -> None:
        if entry.path == self._peeked:
            self.preview.set_titles(entry.name)
            self.preview.show([field("", [(plain_names(text), "dim")], max_fraction=1)], 1)

    def _show_peek(self, entry: Entry, found: "Peek") -> None:
        if entry.path == self._peeked:
            fields = [
                field(name, [(cell, "magenta" if name in found.targets else "") for cell in cells])
                for name, cells in found.cells.items()
            ]
            self.preview.set_titles(entry.name, counted(found.columns, "column"))
            self.preview.show(fields, len(next(iter(found.cells.values()))), frozen=0)

    def dependencies(self) -> tuple[object, ...]:
        return self.files, self.recent

    def show(self) -> None:
        cursor = self.entries[self.grid.row] if self.entries else None
        samples = [Entry("Samples", name, each.description, each.project) for name, each in SAMPLES.items()]
        recent = [Entry("Recent", path.name, str(path.parent), path) for path in self.recent]
        files = [
            Entry("Files", "../", f"above {self.folder}", self.folder.parent, is_folder=True),
            *self.files,
        ]
        # Someone who starts the app among their own tables has most likely come for those.
        own_tables = [entry for entry in files if not entry.is_folder]
        self.entries = [*files, *recent, *samples] if own_tables else [*samples, *recent, *files]
        cursor = cursor or next(iter(own_tables), None)
        fields = [
            group_field("", [entry.group for entry in self.entries]),
            field("", [entry.name for entry in self.entries], max_width=32),
            field("", [(entry.about, "dim") for entry in self.entries], max_width=150),
        ]
        if cursor in self.entries:
            self.grid.row = self.entries.index(cursor)
        self.grid.set_titles("Open")
        self.grid.show(fields, len(self.entries))

    def action_open(self) -> None:
        entry = self.entries[self.grid.row]
        if entry.group == "Samples":
            self.post(OpenRequested(import_module("tui_nn.project").copy_sample(entry.name)))
        else:
            self._enter(entry.path)

    def _enter(self, path: Path) -> None:
        if path.is_dir() and not _is_project(path):
            self._list(path.resolve())
            self.sync()
            self.grid.go(next(row for row, entry in enumerate(self.entries) if entry.group == "Files"))
        else:
            self.post(OpenRequested(path))

    def offers(self, action: str) -> bool:
        return action != "parts" or self._holds_parts

    def action_parts(self) -> None:
        self.post(OpenRequested(self.entries[self.grid.row].path))

    def action_up(self) -> None:
        self._enter(self.folder.parent)

    async def action_path(self) -> None:
        about = "A table, such as a CSV, Excel, SPSS or Parquet file, or a project."
        await self.ask(input_prompt("Open", self._enter, about))


def _recent_and_suffixes(job: Job) -> tuple[list[Path], Collection[str]]:
    from tui_nn.project import recent_projects
    from tui_nn.table import TABLE_SUFFIXES

    return recent_projects(), TABLE_SUFFIXES


def _entry(path: Path, suffixes: Collection[str]) -> Entry | None:
    """The line for a folder, a project or a table. Any other file has none."""
    try:
        if path.is_dir():
            is_project = _is_project(path)
            return Entry("Files", f"{path.name}/", "project" if is_project else "", path, not is_project)
        if path.is_file() and Path(path.name.lower().removesuffix(".gz")).suffix in suffixes:
            return Entry("Files", path.name, f"{path.stat().st_size / 1000:,.0f} kB", path)
    except OSError as error:
        return Entry("Files", path.name, str(error.strerror), path, is_folder=True)
    return None


def _is_project(folder: Path) -> bool:
    return (folder / "project.toml").is_file()
