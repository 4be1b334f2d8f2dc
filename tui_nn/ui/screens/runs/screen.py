"""Every run of the project, to compare, open and use."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
from textual.widget import Widget

from tui_nn.charts.figures import line_chart
from tui_nn.charts.viewport import Array
from tui_nn.project import Run, summarize
from tui_nn.settings import CATALOGUE, InputError
from tui_nn.ui.actions.runs import RUN_ACTIONS, run_action_keys
from tui_nn.ui.actions.training import resume, train
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.page import GridPage
from tui_nn.ui.screens.runs.differences import differences
from tui_nn.ui.state.learning_curve import LearningCurve
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact
from tui_nn.ui.widgets.grid import field
from tui_nn.ui.widgets.plot import Plot


class Runs(GridPage):
    BINDINGS: ClassVar[Keys] = [
        key("enter", "open", "Open the run", "open"),
        key("space", "mark", "Keep its curve on show, to compare", "compare"),
        key("p", "pin", "Pin it as the run that commands use, or unpin it", "pin"),
        *run_action_keys("fsewcbm", in_footer="fe"),
        key("r", "resume", "Resume it, or train it further"),
        key("F", "final", "Refit it on all labelled rows"),
        key("u", "use", "Use its settings for the next run"),
        key("i", "settings", "Read its settings"),
    ]

    def parts(self) -> Iterable[Widget]:
        self.marked: set[int] = set()
        self.learning_curves: dict[tuple[int, str], LearningCurve] = {}
        self.plot = Plot(plain=self.plain)
        self.plot.can_focus = False
        yield from (self.grid, self.plot)

    def arrive(self, request: ScreenRequested | None) -> None:
        self.invalidate()  # Another process may have added or changed a run.

    def basis(self) -> tuple[object, ...]:
        return self.session.open_run, self.session.trainer.live

    def empty_message(self) -> str:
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
        if unread := {key: run for key, run in keys.items() if key not in self.learning_curves}:
            self.jobs.start(
                "Reading the curves",
                lambda job: {key: LearningCurve(run.history()) for key, run in unread.items()},
                self._keep,
            )
            return
        learning_curves = {f"run {key[0]}": self.learning_curves[key] for key in keys}
        units = dict.fromkeys(
            learning_curve.last.unit for learning_curve in learning_curves.values() if learning_curve.last
        )
        self.plot.show(
            line_chart(f"{', '.join(units)} by epoch", dict(map(_error_curve, learning_curves.items())))
        )

    def _keep(self, learning_curves: dict[tuple[int, str], LearningCurve]) -> None:
        self.learning_curves |= learning_curves
        self.moved()

    def _finished_run(self) -> Run:
        if damage := self.summaries[self.grid.row].damage:
            raise InputError(damage)
        if self.run.status != "sealed":
            raise InputError(
                f"Run {self.run.number} is {self.run.status}, and has no model yet. Enter opens it."
            )
        return self.run

    def action_open(self) -> None:
        if self.run.status == "sealed":
            self.session.load_run(self.run, self.session.show_results)
        else:
            self.session.watch(self.run)

    def action_mark(self) -> None:
        self.marked ^= {self.run.number}
        self.show()

    def action_pin(self) -> None:
        project = self.session.project
        project.pin(None if project.pinned == self.run.number else self.run.number)
        self.show()

    async def action_with_run(self, name: str) -> None:
        await self.ask(RUN_ACTIONS[name].ask(self.session, self._finished_run()))

    async def action_resume(self) -> None:
        await resume(self.session, self.run)

    async def action_final(self) -> None:
        await train(self.session, parent=self._finished_run(), final=True)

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


def _error_curve(named: tuple[str, LearningCurve]) -> tuple[str, tuple[Array, Array]]:
    """The validation error, or the training error of a run that measured no other."""
    name, points = named[0], named[1].shown[1]
    validated = np.isfinite(points[:, 2]).any()
    return name + " (train)" * (not validated), (points[:, 0], points[:, 1 + validated])
