"""An open project: its settings, its table, the training in hand and the results on show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_nn.project import Project, Run, outlive_terminal
from tui_nn.settings import Chosen, resolve
from tui_nn.table import OnProgress, Table, stretch
from tui_nn.ui.actions.cluster import on_cluster
from tui_nn.ui.errors import reported
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.open_run import Outcome, Picked
from tui_nn.ui.state.preview import Draft, make_draft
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
        self.draft: Draft | None = None
        self.outcome: Outcome | None = None
        self.picked: Picked | None = None
        self.questioned: int | None = None  # The row that what-if is about.

    async def begin(self) -> None:
        await self.shell.mount(self.trainer)
        if not self.shell.app.is_headless:
            outlive_terminal(self.trainer.started_run)
        self.read()
        await self.shell.go("configure")
        with reported(self.shell.complain):
            runs = self.project.runs()
            if any(run.status == "sealed" for run in runs):
                self.open_run(self.project.run())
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
        name, run, outcome = self.name, self.trainer.run, self.outcome
        if outcome and self.shell.current in ("browse", "results", "series", "explain"):
            run, name = outcome.run, f"{name} on {outcome.file}" if outcome.file else name
        if not run:
            return name, self.trainer.status
        scored = outcome and outcome.run is run and f" ×{outcome.results.report['training']['members']}"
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
        if earlier and earlier.dataset and earlier.holds_for(settings) and "draft" not in self.jobs.running:
            return
        self.jobs.start(
            "Reading the table",
            partial(make_draft, self.project.data_path, settings, earlier),
            self._drafted,
            fail=lambda problem: self._drafted(Draft(settings, problem=problem)),
            lane="draft",
        )

    def read_again(self) -> None:
        self.draft = None
        if self.outcome:
            self.outcome.no_table = ""
        self.read()

    def _drafted(self, draft: Draft) -> None:
        self.draft = draft
        self._read_rows()

    def _read_rows(self) -> None:
        """Give the results on show their table. Most often the draft has it, so that is waited for."""
        outcome, draft, data = self.outcome, self.draft, self.project.data_path
        if not outcome or outcome.table or outcome.no_table or "draft" in self.jobs.running:
            return

        def work(job: Job) -> Table:
            table = draft.table_for(outcome.settings) if draft and self.project.is_as_opened(data) else None
            return table if table and outcome.run.is_data(data) else outcome.run.table(job.advance)

        keep, fail = partial(setattr, outcome, "table"), partial(setattr, outcome, "no_table")
        self.jobs.start("Reading the run's rows", work, keep, fail=fail)

    async def train(self, *, parent: Run | None = None, final: bool = False) -> None:
        """Start a run from the settings, or from `parent`: trained further, or refitted on all its rows."""
        chosen, settings, last = self.chosen, self.settings, None if final else self.draft
        drafting = None if final else self.jobs.running.get("draft")
        wanted, number = parent.chosen if final and parent else chosen, parent.number if parent else None

        def start(address: str, on_progress: OnProgress) -> Run:
            # A table that is being read is waited for, not read a second time.
            draft = drafting.awaited(stretch(on_progress, 0, 0.7)) if drafting else last
            used = {key: value for key, value in wanted.items() if key != "cluster" or address}
            run = self.project.start(
                used,
                from_run=number,
                final=final,
                dataset=draft.dataset if draft and draft.holds_for(settings) else None,
                on_progress=on_progress,
            )
            if used != chosen:
                self.project.save(chosen)
            return run

        async def launch(address: str) -> None:
            self.trainer.train(partial(start, address))
            await self.shell.go("train")

        await on_cluster(self, wanted.get("cluster", ""), launch)

    async def go_on(self, run: Run) -> None:
        if run.status == "sealed":
            return await self.train(parent=run)
        if run.status == "running":
            return await self.watch(run)

        async def launch(address: str) -> None:
            run.cluster = address
            self.trainer.train(lambda _: run)
            await self.shell.go("train")

        return await on_cluster(self, run.settings.cluster, launch)

    async def watch(self, run: Run) -> None:
        if not self.trainer.training:
            self.trainer.follow(run)
        await self.shell.go("train")

    def open_run(self, run: Run, then: Callable[[], object] = lambda: None) -> None:
        def opened(outcome: Outcome) -> None:
            self.present(outcome)
            self._read_rows()
            then()

        self.jobs.start(
            f"Opening run {run.number}", lambda job: Outcome(run, run.results()), opened, lane="run"
        )

    def present(self, outcome: Outcome) -> None:
        self.outcome, self.picked, self.questioned = outcome, None, None
        if not self.trainer.live and (not self.trainer.run or self.trainer.run.status == "sealed"):
            self.trainer.follow(outcome.run)

    def land(self) -> None:
        self.shell.call_later(self.shell.go, "results")

    def _sealed(self, run: Run) -> None:
        if self.shell.current == "train":
            self.open_run(run, self.land)
        else:
            self.open_run(
                run, lambda: self.shell.notify(f"Run {run.number} has finished. 6 shows its results.")
            )
