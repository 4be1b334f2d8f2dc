"""Every run of the project, to compare, open and use."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from textual.widget import Widget

from tui_nn.charts.figures import curves
from tui_nn.charts.viewport import Array
from tui_nn.project import Run, summarize
from tui_nn.settings import CATALOGUE, InputError
from tui_nn.ui.actions.runs import ERRANDS, errand_keys
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.page import GridPage
from tui_nn.ui.screens.runs.differences import differences
from tui_nn.ui.state.learning_curve import Course
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact
from tui_nn.ui.widgets.grid import field
from tui_nn.ui.widgets.plot import Plot


class Runs(GridPage):
    BINDINGS: ClassVar[Keys] = [
        key("enter", "open", "Open the run", "open"),
        key("space", "mark", "Keep its curve on show, to compare", "compare"),
        key("p", "pin", "Pin it as the run that commands use, or unpin it", "pin"),
        *errand_keys("fsewcbm", in_footer="fe"),
        key("r", "resume", "Resume it, or train it further"),
        key("F", "final", "Refit it on all labelled rows"),
        key("u", "use", "Use its settings for the next run"),
        key("i", "settings", "Read its settings"),
    ]

    def parts(self) -> Iterable[Widget]:
        self.marked: set[int] = set()
        self.courses: dict[tuple[int, str], Course] = {}
        self.plot = Plot(plain=self.shell.plain)
        self.plot.can_focus = False
        yield from (self.grid, self.plot)

    def basis(self) -> tuple[object, ...]:
        return self.shell.trail, self.session.outcome, self.session.trainer.live

    def lacks(self) -> str:
        return "" if self.session.project.runs() else "There are no runs yet. t trains the first."

    def show(self) -> None:
        self.summaries = runs = [summarize(run) for run in self.session.project.runs()[::-1]]
        pinned = self.session.project.pinned
        fields = [
            field(
                "run",
                [f"{'•' * (each.run.number in self.marked)} {each.run.number}" for each in runs],
                right=True,
            ),
            field(
                "status",
                [("pinned", "bold cyan") if each.run.number == pinned else each.status for each in runs],
            ),
            field("model", [each.model for each in runs]),
            field("score", [each.score for each in runs], widest=40),
            field("differs by", differences(runs), widest=200),
        ]
        self.grid.styles.height = len(runs) + 1
        self.grid.show(fields, len(runs))

    @property
    def run(self) -> Run:
        return self.summaries[self.grid.row].run

    def moved(self) -> None:
        shown = [
            each
            for each in self.summaries[::-1]
            if each.run.number in self.marked and each.run is not self.run
        ]
        keys = {(each.run.number, each.status): each.run for each in [*shown, self.summaries[self.grid.row]]}
        if unread := {key: run for key, run in keys.items() if key not in self.courses}:
            self.shell.jobs.start(
                "Reading the curves",
                lambda job: {key: Course(run.history()) for key, run in unread.items()},
                self._keep,
            )
            return
        courses = {f"run {key[0]}": self.courses[key] for key in keys}
        units = dict.fromkeys(course.last.unit for course in courses.values() if course.last)
        self.plot.show(curves(f"{', '.join(units)} by epoch", dict(map(_watched, courses.items()))))

    def _keep(self, courses: dict[tuple[int, str], Course]) -> None:
        self.courses |= courses
        self.moved()

    def _sealed(self) -> Run:
        if damage := self.summaries[self.grid.row].damage:
            raise InputError(damage)
        if self.run.status != "sealed":
            raise InputError(
                f"Run {self.run.number} is {self.run.status}, and has no model yet. Enter opens it."
            )
        return self.run

    async def action_open(self) -> None:
        if self.run.status == "sealed":
            self.session.open_run(self.run, self.session.land)
        else:
            await self.session.watch(self.run)

    def action_mark(self) -> None:
        self.marked ^= {self.run.number}
        self.show()

    def action_pin(self) -> None:
        project = self.session.project
        project.pin(None if project.pinned == self.run.number else self.run.number)
        self.show()

    async def action_errand(self, name: str) -> None:
        await self.ask(ERRANDS[name].ask(self.session, self._sealed()))

    async def action_resume(self) -> None:
        await self.session.go_on(self.run)

    async def action_final(self) -> None:
        await self.session.train(parent=self._sealed(), final=True)

    def action_use(self) -> None:
        self.session.choose(self.run.chosen | {"data.path": self.session.chosen["data.path"]})
        self.notify(f"The settings are now those of run {self.run.number}.")

    async def action_settings(self) -> None:
        run = self.run
        facts = [
            Fact(each.key, each.show(each.value(run.settings)), "bold" if each.key in run.chosen else "dim")
            for each in sorted(CATALOGUE.values(), key=lambda each: each.key not in run.chosen)
            if each.applies(run.settings)
        ]
        await self.ask(Reader(f"Settings of run {run.number}, the chosen ones first", facts))


def _watched(named: tuple[str, Course]) -> tuple[str, tuple[Array, Array]]:
    """The validation error, or the training error of a run that measured no other."""
    name, points = named[0], named[1].shown[1]
    validated = np.isfinite(points[:, 2]).any()
    return name + " (train)" * (not validated), (points[:, 0], points[:, 1 + validated])
