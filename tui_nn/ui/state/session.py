"""An open project: its settings, its table, the training in hand and the results on show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_nn.project import Project, Run, outlive_terminal
from tui_nn.settings import Chosen, resolve
from tui_nn.table import OnProgress, Table, stretch
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.errors import report_errors
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.open_run import OpenRun, Selection
from tui_nn.ui.state.preview import Preview, make_preview
from tui_nn.ui.state.trainer import Trainer

if TYPE_CHECKING:
    from tui_nn.ui.shell import Shell


class Session:
    def __init__(self, shell: "Shell", path: Path) -> None:
        self.shell, self.jobs = shell, shell.jobs
        self.project = Project.open(path)
        self.name = self.project.folder.resolve().name
        self.chosen, self.settings = self.project.chosen, resolve(self.project.chosen)
        self.trainer = Trainer(on_change=shell.sync, on_sealed=self._sealed)
        self.draft: Preview | None = None
        self.open_run: OpenRun | None = None
        self.selection: Selection | None = None
        self.questioned: int | None = None  # The row that what-if is about.

    async def begin(self) -> None:
        await self.shell.mount(self.trainer)
        if not self.shell.app.is_headless:
            outlive_terminal(self.trainer.started_run)
        self.read()
        await self.shell.go("configure")
        with report_errors(self.shell.show_error):
            runs = self.project.runs()
            if any(run.status == "sealed" for run in runs):
                self.load_run(self.project.run())
            if running := [run for run in runs if run.status == "running"]:
                await self.watch(running[-1])
            elif runs and runs[-1].status == "paused":
                self.trainer.follow(runs[-1])

    async def close(self) -> None:
        self.jobs.cancel_all()
        if self.trainer.training:
            self.shell.notify(await self.trainer.detach())
        await self.trainer.remove()

    def headline(self) -> tuple[str, str]:
        """The two ends of the title bar."""
        name, run, open_run = self.name, self.trainer.run, self.open_run
        if open_run and self.shell.current in ("browse", "results", "series", "explain"):
            run, name = open_run.run, f"{name} on {open_run.file}" if open_run.file else name
        if not run:
            return name, self.trainer.status
        scored = open_run and open_run.run is run and f" ×{open_run.results.report['training']['members']}"
        return f"{name} · run {run.number} · {run.settings.model.upper()}{scored or ''}", self.trainer.status

    def choose(self, chosen: Chosen) -> None:
        """Take these as all of the user's choices, and keep them."""
        chosen = {"data.path": self.chosen["data.path"]} | chosen
        self.settings, self.chosen = resolve(chosen), chosen
        try:
            self.project.save(chosen)
        finally:
            self.read()
            self.shell.sync()

    def reset(self, keys: set[str]) -> None:
        self.choose({key: value for key, value in self.chosen.items() if key not in keys})

    def read(self) -> None:
        settings, earlier = self.settings, self.draft
        if (
            earlier
            and earlier.dataset
            and earlier.is_valid_for(settings)
            and "preview" not in self.jobs.running
        ):
            return
        self.jobs.start(
            "Reading the table",
            partial(make_preview, self.project.data_path, settings, earlier),
            self._set_preview,
            on_failure=lambda problem: self._set_preview(Preview(settings, problem=problem)),
            slot="preview",
        )

    def read_again(self) -> None:
        self.draft = None
        if self.open_run:
            self.open_run.table_problem = ""
        self.read()

    def _set_preview(self, preview: Preview) -> None:
        self.draft = preview
        self._read_rows()

    def _read_rows(self) -> None:
        """Give the results on show their table. Most often the draft has it, so that is waited for."""
        open_run, preview, data = self.open_run, self.draft, self.project.data_path
        if not open_run or open_run.table or open_run.table_problem or "preview" in self.jobs.running:
            return

        def work(job: Job) -> Table:
            table = (
                preview.table_for(open_run.settings) if preview and self.project.is_as_opened(data) else None
            )
            return table if table and open_run.run.is_data(data) else open_run.run.table(job.advance)

        keep, on_failure = partial(setattr, open_run, "table"), partial(setattr, open_run, "table_problem")
        self.jobs.start("Reading the run's rows", work, keep, on_failure=on_failure)

    async def train(self, *, parent: Run | None = None, final: bool = False) -> None:
        """Start a run from the settings, or from `parent`: trained further, or refitted on all its rows."""
        chosen, settings, last = self.chosen, self.settings, None if final else self.draft
        preview_job = None if final else self.jobs.running.get("preview")
        wanted, number = parent.chosen if final and parent else chosen, parent.number if parent else None

        def start(address: str, on_progress: OnProgress) -> Run:
            # A table that is being read is waited for, not read a second time.
            preview = preview_job.wait(stretch(on_progress, 0, 0.7)) if preview_job else last
            used = {key: value for key, value in wanted.items() if key != "cluster" or address}
            run = self.project.start(
                used,
                from_run=number,
                final=final,
                dataset=preview.dataset if preview and preview.is_valid_for(settings) else None,
                on_progress=on_progress,
            )
            if used != chosen:
                self.project.save(chosen)
            return run

        async def launch(address: str) -> None:
            self.trainer.train(partial(start, address))
            await self.shell.go("train")

        await with_cluster_consent(self, wanted.get("cluster", ""), launch)

    async def resume(self, run: Run) -> None:
        if run.status == "sealed":
            return await self.train(parent=run)
        if run.status == "running":
            return await self.watch(run)

        async def launch(address: str) -> None:
            run.cluster = address
            self.trainer.train(lambda _: run)
            await self.shell.go("train")

        return await with_cluster_consent(self, run.settings.cluster, launch)

    async def watch(self, run: Run) -> None:
        if not self.trainer.training:
            self.trainer.follow(run)
        await self.shell.go("train")

    def load_run(self, run: Run, then: Callable[[], object] = lambda: None) -> None:
        def opened(open_run: OpenRun) -> None:
            self.present(open_run)
            self._read_rows()
            then()

        self.jobs.start(
            f"Opening run {run.number}", lambda job: OpenRun(run, run.results()), opened, slot="run"
        )

    def present(self, open_run: OpenRun) -> None:
        self.open_run, self.selection, self.questioned = open_run, None, None
        if not self.trainer.live and (not self.trainer.run or self.trainer.run.status == "sealed"):
            self.trainer.follow(open_run.run)

    def show_results(self) -> None:
        self.shell.call_later(self.shell.go, "results")

    def _sealed(self, run: Run) -> None:
        if self.shell.current == "train":
            self.load_run(run, self.show_results)
        else:
            self.load_run(
                run, lambda: self.shell.notify(f"Run {run.number} has finished. 6 shows its results.")
            )
