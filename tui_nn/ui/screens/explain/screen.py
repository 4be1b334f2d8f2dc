"""Explanations of the model: importance, response curves, what-if, and its architecture or its rules."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import Any, ClassVar

import numpy as np

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.reporting.architecture import shape
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.scored_page import next_after
from tui_nn.ui.screens.base.view_page import View, ViewPage
from tui_nn.ui.screens.explain import views
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.state.open_run import OpenRun, Selection
from tui_nn.ui.widgets.dialogs import Choice, Menu, Prompt, Reader, whole_number
from tui_nn.ui.widgets.facts import Fact, aside, problem


class Explain(ViewPage):
    """The screen of explanations. Each is computed in the background when first shown, and then kept."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "enter", "Show the input's response, change its value, or read the rule", "open"),
        key("n", "step(1)", "Show the next input, or the next row", "next"),
        key("N", "step(-1)", "Show the previous input or row"),
        key("c", "pick", "Choose the input, or the row", "choose"),
        key("u", "undo", "Undo the changes to the row", "undo"),
        key("b", "nearest", "Browse the nearest training rows", "nearest"),
    ]

    _explained_run: object = None
    _latest_answer: object = None
    _requested: tuple[OpenRun, int] | None = None  # A run and its row whose what-if is not yet shown.

    def arrive(self, request: ScreenRequested | None) -> None:
        if request and request.row is not None:
            self._requested = (self.open_run, request.row)
            self.invalidate()

    def dependencies(self) -> tuple[object, ...]:
        return *super().dependencies(), self._latest_answer

    def empty_message(self) -> str:
        open_run = self.session.open_run
        if not open_run:
            return super().empty_message()
        if open_run.file:
            return "Explanations come from the run's own rows. On Runs (9), Enter opens those."
        if open_run.table_problem:
            return open_run.table_problem
        return "" if open_run.table else "Reading the rows…"

    def show(self) -> None:
        if self._explained_run is not self.open_run:
            self._explained_run = self.open_run
            self.column = ""  # The input whose response is shown.
            self.row = int(self.sample.rows[0])  # The row that what-if is about.
            self.explainer = cache(partial(_explainer, self.open_run))
            self.changes: dict[str, str] = {}
            self._answers: dict[Hashable, Any] = {}
        if self._requested and self._requested[0] is self.open_run:
            self.row = self._requested[1]
            self.changes = {}
            self.chosen = "what-if"
        self._requested = None
        super().show()

    def views(self) -> dict[str, Callable[[], View]]:
        last = "rules" if self.open_run.settings.model == "sfam" else "network"
        return {
            "importance": self._importance,
            "response": self._response,
            "what-if": self._what_if,
            last: self._shape,
        }

    def _answer(
        self, question: Hashable, work: Callable[[Explainer, Job], Any], view: Callable[[Any], View]
    ) -> View:
        """The view of what `work` computes. Until that is cached under `question`, a placeholder."""
        answers, explainer = self._answers, self.explainer
        if question in answers:
            return view(answers[question])

        def keep(answer: Any) -> None:
            answers[question] = self._latest_answer = answer

        def on_failure(reason: str) -> None:
            self.side.show([problem(reason), aside("v moves on, and coming back tries again.")])

        self.jobs.start("Explaining", lambda job: work(explainer(), job), keep, on_failure=on_failure)
        return View(facts=[Fact("Working it out…")])

    @property
    def inputs(self) -> list[str]:
        """The inputs' names, the most important first once importance has been computed."""
        known = self._answers.get("importance")
        return list(known.shares if known else self.open_run.results.report["inputs"])

    def _importance(self) -> View:
        view = partial(views.importance, max(self.app.size.width // 2 - 26, 10))
        return self._answer("importance", lambda explainer, job: explainer.importance(job.advance), view)

    def _response(self) -> View:
        self.column = column = self.column or self.inputs[0]
        target = self.sample.target
        view = partial(views.response, column, target)
        return self._answer(
            (column, target), lambda explainer, job: explainer.response(column, target, job.advance), view
        )

    def _what_if(self) -> View:
        row, changes = self.row, dict(self.changes)
        view = partial(views.what_if, self.open_run)
        return self._answer(
            self._question,
            lambda explainer, job: views.compute_what_if(explainer, row, changes, job.advance),
            view,
        )

    @property
    def _question(self) -> Hashable:
        return self.row, *self.changes.items()

    def _shape(self) -> View:
        def work(explainer: Explainer, job: Job) -> tuple[list[str], Any]:
            return shape(self.open_run.model), explainer.rules(on_progress=job.advance)

        return self._answer("shape", work, lambda answer: views.structure(*answer))

    def offers(self, action: str) -> bool:
        has_what_if = self.chosen == "what-if" and self._question in self._answers
        match action:
            case "enter":
                return has_what_if or (self.chosen in ("importance", "rules") and self.view.rows > 0)
            case "step" | "pick":
                return self.chosen in ("response", "what-if")
            case "undo":
                return has_what_if and bool(self.changes)
            case "nearest":
                return has_what_if
            case "sample" | "samples":
                return False
        return super().offers(action)

    async def action_enter(self) -> None:
        if self.view.beside:
            return await self.ask(Reader("Rule", self.view.beside(self.grid.row)))
        name, *_, now = self.grid.texts(slice(self.grid.row, self.grid.row + 1))[0]
        if self.chosen == "importance":
            return self._show_response(name)

        def change(text: str) -> None:
            self.explainer().what_if(self.row, self.changes | {name: text})  # This raises for a bad value.
            self.changes[name] = text
            self.show_again()

        return await self.ask(
            Prompt(f"What if {name} were", change, value=now, about="An empty line means a blank.")
        )

    def _show_response(self, name: str) -> None:
        self.column, self.chosen = name, "response"
        self.show_again()

    def _show_row(self, row: int) -> None:
        self.row, self.changes = row % len(self.open_run.samples["all"]), {}
        self.show_again()

    def action_step(self, step: int) -> None:
        if self.chosen == "response":
            self._show_response(next_after(self.inputs, self.column, step))
        else:
            self._show_row(self.row + step)

    async def action_pick(self) -> None:
        if self.chosen == "response":
            choices = [Choice(name, partial(self._show_response, name)) for name in self.inputs]
            await self.ask(Menu("Input", choices, self.column))
        else:
            await self.ask(Prompt("Row number", lambda text: self._show_row(whole_number(text) - 1)))

    def action_undo(self) -> None:
        self._show_row(self.row)

    def action_nearest(self) -> None:
        self.session.select_sample("train", self.sample.target)
        positions = np.searchsorted(self.sample.rows, self._answers[self._question].nearest)
        selection = Selection(self.sample, positions, f"nearest to row {self.row + 1}")
        self.post(ScreenRequested("browse", selection))


def _explainer(open_run: OpenRun) -> Explainer:
    assert open_run.table
    return Explainer(open_run.model, open_run.results, open_run.table)
