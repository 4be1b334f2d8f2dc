"""Recent projects, the samples, and the files of a folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import ClassVar

from textual.widget import Widget

from tui_nn.samples import SAMPLES
from tui_nn.ui.errors import report_errors
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.state.messages import Notice, OpenRequested
from tui_nn.ui.widgets.facts import Fact, Facts
from tui_nn.ui.widgets.file_prompts import input_prompt
from tui_nn.ui.widgets.grid import field, group_field


@dataclass(frozen=True)
class Entry:
    """One line of the list: a sample, a recent project, a folder or a file."""

    group: str
    name: str
    about: str
    path: Path


class Start(GridPage):
    """The screen that opens a table or a project. It needs no heavy import, so it paints at once."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "open", "Open it", "open"),
        key("p", "path", "Type the path of a table or project", "type a path"),
        key("backspace", "up", "List the folder above", "up"),
    ]

    folder = Path()
    files: Iterable[Entry] = ()
    recent: Iterable[Path] = ()

    def parts(self) -> Iterable[Widget]:
        yield Facts([Fact("Open a table of your own, or try a sample. Then t trains it.")], id="intro")
        yield self.grid

    def on_mount(self) -> None:
        with report_errors(lambda text: self.post(Notice(text, is_error=True))):
            self._list(Path.cwd())
        # Importing the project layer is most of the wait for a table, so doing it now saves time later.
        self.call_after_refresh(
            self.jobs.start,
            "Starting",
            lambda job: import_module("tui_nn.project").recent_projects(),
            partial(setattr, self, "recent"),
        )

    def _list(self, folder: Path) -> None:
        paths = sorted(folder.iterdir(), key=lambda path: path.name.casefold())
        self.folder, self.files = folder, [_entry(path) for path in paths if not path.name.startswith(".")]

    def dependencies(self) -> tuple[object, ...]:
        return self.files, self.recent

    def show(self) -> None:
        self.entries = [
            *(Entry("Samples", name, sample.description, sample.project) for name, sample in SAMPLES.items()),
            *(Entry("Recent", path.name, str(path.parent), path) for path in self.recent),
            Entry("Files", "../", f"above {self.folder}", self.folder.parent),
            *self.files,
        ]
        fields = [
            group_field("", [entry.group for entry in self.entries]),
            field("", [entry.name for entry in self.entries], max_width=32),
            field("", [(entry.about, "dim") for entry in self.entries], max_width=150),
        ]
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

    def action_up(self) -> None:
        self._enter(self.folder.parent)

    async def action_path(self) -> None:
        about = "A CSV, Excel, SPSS, ARFF or Parquet file, or a project."
        await self.ask(input_prompt("Open", self._enter, about))


def _entry(path: Path) -> Entry:
    try:
        if path.is_dir():
            return Entry("Files", f"{path.name}/", "project" if _is_project(path) else "", path)
        return Entry("Files", path.name, f"{path.stat().st_size / 1000:,.0f} kB", path)
    except OSError as error:
        return Entry("Files", path.name, str(error.strerror), path)


def _is_project(folder: Path) -> bool:
    return (folder / "project.toml").is_file()
