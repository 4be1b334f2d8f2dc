"""An open project: its settings, its table, the training under way and the run whose results are shown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_nn.progress import OnProgress, split_progress
from tui_nn.project import Project, Run
from tui_nn.settings import Chosen, InputError, resolve
from tui_nn.table import Table
from tui_nn.table.expressions.derivation import with_derived
from tui_nn.training.checks import check, check_effort
from tui_nn.ui.state.jobs import Job, Jobs
from tui_nn.ui.state.messages import Notice, Post, ScreenRequested, StateChanged
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.state.preview import Preview, make_preview
from tui_nn.ui.state.trainer import Trainer

PREVIEW_SLOT = "preview"
RUN_SLOT = "run"
IMPORTANCE_SLOT = "importance"


class Session:
    """The state of one open project. Screens read its fields, and change them only through its methods.

    `chosen` holds the settings that the user chose, and `settings` all of them, with the preset's values.
    """

    def __init__(self, path: Path, jobs: Jobs, post: Post) -> None:
        self.jobs = jobs
        self.post = post
        self.project = Project.open(path)
        self.name = self.project.folder.resolve().name
        self.chosen = self.project.chosen
        self.settings = resolve(self.chosen)
        self.trainer = Trainer(post)
        self.preview: Preview | None = None
        self.open_run: OpenRun | None = None

    @property
    def problem(self) -> str:
        """Why the table cannot be trained with these settings, if that is known."""
        if not self.preview or PREVIEW_SLOT in self.jobs.running:
            return ""
        if not self.preview.dataset:
            return self.preview.problem
        try:
            check(self.preview.dataset, self.settings)
            check_effort(self.preview.dataset, self.settings)
        except InputError as error:
            return str(error)
        return ""

    @property
    def can_train(self) -> bool:
        """Whether a new run may start."""
        return not (self.trainer.training or self.problem)

    def restore_runs(self) -> None:
        """Load the project's current results, and pick up a training that is running or paused."""
        runs = self.project.runs()
        if any(run.status == "finished" for run in runs):
            self.load_run(self.project.run())
        if running := [run for run in runs if run.status == "running"]:
            self.watch(running[-1])
        elif runs and runs[-1].status == "paused":
            self.trainer.follow(runs[-1])

    async def close(self) -> None:
        """Cancel all background work. A training goes on in a detached process."""
        self.jobs.cancel_all()
        if self.trainer.training:
            self.post(Notice(await self.trainer.detach()))
        await self.trainer.remove()

    def choose(self, chosen: Chosen) -> None:
        """Replace the user's choices of settings with these, and save them in the project."""
        chosen = {"data.path": self.chosen["data.path"]} | chosen
        self.settings = resolve(chosen)
        self.chosen = chosen
        try:
            self.project.save(chosen)
        finally:
            self.read()
            self.post(StateChanged())

    def reset(self, keys: set[str]) -> None:
        """Give these settings the preset's values again."""
        self.choose({key: value for key, value in self.chosen.items() if key not in keys})

    def read(self) -> None:
        """Make the preview in the background, unless the present one is valid for the settings."""
        settings, earlier = self.settings, self.preview
        is_valid = earlier and earlier.dataset and earlier.is_valid_for(settings)
        if is_valid and PREVIEW_SLOT not in self.jobs.running:
            return
        self.jobs.start(
            "Reading the table",
            partial(make_preview, self.project.data_path, settings, earlier),
            self._set_preview,
            on_failure=lambda problem: self._set_preview(Preview(settings, problem=problem)),
            slot=PREVIEW_SLOT,
        )

    def read_again(self) -> None:
        """Forget the table, and read its file anew."""
        self.preview = None
        if self.open_run:
            self.open_run.table_problem = ""
        self.read()
        self.post(StateChanged())

    def _set_preview(self, preview: Preview) -> None:
        self.preview = preview
        self._load_run_table()

    def _load_run_table(self) -> None:
        """Give the open run its table. The preview usually has the same one, so this waits for that."""
        open_run, preview, path = self.open_run, self.preview, self.project.data_path
        if not open_run or open_run.table or open_run.table_problem or PREVIEW_SLOT in self.jobs.running:
            return

        def work(job: Job) -> Table:
            if preview and self.project.is_as_opened(path):
                table = preview.table_for(open_run.settings)
                if table and open_run.run.is_data(path):
                    return with_derived(table, open_run.settings.data)
            return open_run.run.table(job.advance)

        def keep_table(table: Table) -> None:
            open_run.table = table

        def keep_problem(problem: str) -> None:
            open_run.table_problem = problem

        self.jobs.start("Reading the run's rows", work, keep_table, on_failure=keep_problem)

    def start_run(self, wanted: Chosen, *, parent: Run | None = None, final: bool = False) -> None:
        """Train a new run with the `wanted` settings.

        With a `parent`, its model is trained further or, if `final`, made final on all labelled rows.
        """
        chosen, settings = self.chosen, resolve(wanted)
        ready_preview = None if final else self.preview
        preview_job = None if final else self.jobs.running.get(PREVIEW_SLOT)

        def start(on_progress: OnProgress) -> Run:
            # A table that is being read is waited for, not read a second time.
            reading, _ = split_progress(on_progress, 7, 3)
            preview = preview_job.wait(reading) if preview_job else ready_preview
            run = self.project.start(
                wanted,
                from_run=parent.number if parent else None,
                final=final,
                dataset=preview.dataset if preview and preview.is_valid_for(settings) else None,
                on_progress=on_progress,
            )
            if wanted != chosen:  # Starting a run saved its settings over the user's choices.
                self.project.save(chosen)
            return run

        self.trainer.train(start)
        self.post(ScreenRequested("train"))

    def resume_run(self, run: Run, address: str) -> None:
        """Go on training a paused run, on the cluster at `address` or, if that is empty, here."""
        run.cluster = address
        self.trainer.train(lambda _: run)
        self.post(ScreenRequested("train"))

    def watch(self, run: Run) -> None:
        """Show a run on the Train screen, unless this process is training one."""
        if not self.trainer.training:
            self.trainer.follow(run)
        self.post(ScreenRequested("train"))

    def load_run(self, run: Run, then: Callable[[], object] = lambda: None) -> None:
        """Read a finished run's results in the background, make it the open run, and call `then`."""

        def opened(open_run: OpenRun) -> None:
            self.set_open_run(open_run)
            self._load_run_table()
            then()

        self.jobs.start(
            f"Opening run {run.number}", lambda job: OpenRun(run, run.results()), opened, slot=RUN_SLOT
        )

    def set_open_run(self, open_run: OpenRun) -> None:
        """Show these results. The Train screen follows, unless it has an unfinished run."""
        self.open_run = open_run
        if not self.trainer.live and (not self.trainer.run or self.trainer.run.status == "finished"):
            self.trainer.follow(open_run.run)
        self.post(StateChanged())

    def load_importance(self) -> None:
        """Work out the open run's importance in the background, once, for the screens that can use it."""
        open_run = self.open_run
        if not open_run or not open_run.table or open_run.file or open_run.importance_requested:
            return
        open_run.importance_requested = True
        self.jobs.start(
            "Ranking the inputs",
            lambda job: open_run.explainer.importance(job.advance),
            partial(setattr, open_run, "importance"),
            on_failure=lambda reason: None,  # Nobody asked for it. Explain gives the reason.
            slot=IMPORTANCE_SLOT,
            quiet=True,
        )

    def select_sample(self, name: str, target: str) -> None:
        """Choose the sample and the target of the open run that every screen of results shows."""
        assert self.open_run
        self.open_run.sample = self.open_run.select(name, target)
        self.post(StateChanged())

    def show_results(self) -> None:
        """Ask for the Results screen."""
        self.post(ScreenRequested("results"))
