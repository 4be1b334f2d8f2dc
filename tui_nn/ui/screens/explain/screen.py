"""Explanations of the model: importance, response curves, what-if, its structure and where it is weak."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar

import numpy as np

from tui_nn.analysis.explain.explainer import Explainer, Importance
from tui_nn.analysis.segments import errors_by, weak_segments
from tui_nn.reporting.architecture import shape
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.importance_view import importance_view
from tui_nn.ui.screens.base.scored_page import next_after
from tui_nn.ui.screens.base.view_page import MAX_EXTRAS, View, ViewPage
from tui_nn.ui.screens.explain import views
from tui_nn.ui.screens.explain.network import network_view
from tui_nn.ui.screens.explain.segments import Segments, segments_view
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.state.open_run import OpenRun, Selection
from tui_nn.ui.widgets.dialogs import Choice, Menu, Prompt, Reader, whole_number
from tui_nn.ui.widgets.facts import aside, problem

WEAKNESSES = ("segments", "errors")


class Explain(ViewPage):
    """The screen of explanations. Each is computed in the background when first shown, and then kept."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "enter", "Open the input's response, its value, the rule or the segment's rows", "open"),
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
        if request and request.view:
            self.chosen = request.view
            self.invalidate()

    def dependencies(self) -> tuple[object, ...]:
        return (
            *super().dependencies(),
            self._latest_answer,
            self.session.open_run and self.open_run.importance,
        )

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
            self.error_column = ""
            self.row = int(self.sample.rows[0])  # The row that what-if is about.
            self.changes: dict[str, str] = {}
            self._answers: dict[Hashable, Any] = {}
        if self._requested and self._requested[0] is self.open_run:
            self.row = self._requested[1]
            self.changes = {}
            self.chosen = "what-if"
        self._requested = None
        super().show()

    def views(self) -> dict[str, Callable[[], View]]:
        common = {"importance": self._importance, "response": self._response, "what-if": self._what_if}
        structures = {"mlp": {"network": self._network}, "sfam": {"rules": self._rules}}
        weaknesses = {"segments": self._segments, "errors": self._errors}
        return common | structures.get(self.open_run.settings.model, {}) | weaknesses

    def extras(self) -> list[View]:
        """Under the importance, the responses of the leading inputs. Under any other view, the importance."""
        self.session.load_importance()
        if not self.open_run.importance:
            return []
        if self.chosen != "importance":
            return [importance_view(self.open_run.importance)]
        return [self._response_of(column, quiet=True) for column in self.inputs[:MAX_EXTRAS]]

    def _answer(
        self,
        question: Hashable,
        work: Callable[[Explainer, Job], Any],
        view: Callable[[Any], View],
        *,
        quiet: bool = False,
    ) -> View:
        """The view of what `work` computes. Until that is cached under `question`, a placeholder.

        A `quiet` question is one for a lesser panel, so it does not cancel the user's own.
        """
        answers, open_run = self._answers, self.open_run
        if question in answers:
            return view(answers[question])

        def keep(answer: Any) -> None:
            answers[question] = self._latest_answer = answer

        def on_failure(reason: str) -> None:
            self.side.show([problem(reason), aside("v moves on, and coming back tries again.")])

        slot = f"explaining {question}" if quiet else "explaining"
        if not (quiet and slot in self.jobs.running):
            self.jobs.start(
                "Explaining",
                lambda job: work(open_run.explainer, job),
                keep,
                on_failure=(lambda reason: None) if quiet else on_failure,
                slot=slot,
                quiet=quiet,
            )
        return View(facts=[aside("Working it out…")], facts_title="About")

    @property
    def inputs(self) -> list[str]:
        """The inputs' names, the most important first once importance has been computed."""
        known = self.open_run.importance
        return list(known.shares if known else self.open_run.results.report["inputs"])

    def _importance(self) -> View:
        open_run = self.open_run
        if open_run.importance:
            return importance_view(open_run.importance)
        open_run.importance_requested = True

        def work(explainer: Explainer, job: Job) -> Importance:
            open_run.importance = explainer.importance(job.advance)
            return open_run.importance

        return self._answer("importance", work, importance_view)

    def _response(self) -> View:
        self.column = self.column or self.inputs[0]
        return self._response_of(self.column)

    def _response_of(self, column: str, *, quiet: bool = False) -> View:
        target = self.sample.target

        def work(explainer: Explainer, job: Job) -> View:
            if words := explainer.input(column).top_words():
                return views.words(column, words)
            found = explainer.response(column, target, job.advance)
            return views.response(column, target, found, views.spread_of(explainer.values[column], found))

        return self._answer((column, target), work, lambda view: view, quiet=quiet)

    def _segments(self) -> View:
        target = self.sample.target

        def work(explainer: Explainer, job: Job) -> Segments:
            held_out = explainer.held_out(target)
            return Segments(target, held_out, weak_segments(held_out, job.advance))

        return self._answer(self._segments_question, work, partial(segments_view, "Where it is weak"))

    def _errors(self) -> View:
        column = self.error_column = self.error_column or self._table_columns[0]
        target = self.sample.target

        def work(explainer: Explainer, job: Job) -> Segments:
            held_out = explainer.held_out(target)
            return Segments(target, held_out, errors_by(held_out, column))

        return self._answer(self._segments_question, work, partial(segments_view, f"Error by {column}"))

    @property
    def _segments_question(self) -> Hashable:
        return self.chosen, self.sample.target, self.error_column if self.chosen == "errors" else ""

    @property
    def _table_columns(self) -> list[str]:
        """The table's columns, with the inputs first."""
        names = self.open_run.table.names if self.open_run.table else []
        return list(dict.fromkeys([*(name for name in self.inputs if name in names), *names]))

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

    def _network(self) -> View:
        return self._answer(
            "network", lambda explainer, job: explainer.model, partial(network_view, plain=self.plain)
        )

    def _rules(self) -> View:
        def work(explainer: Explainer, job: Job) -> tuple[list[str], Any]:
            return shape(explainer.model), explainer.rules(on_progress=job.advance)

        return self._answer("rules", work, lambda answer: views.rules(*answer))

    def offers(self, action: str) -> bool:
        has_what_if = self.chosen == "what-if" and self._question in self._answers
        match action:
            case "enter":
                return has_what_if or (
                    self.chosen in ("importance", "rules", *WEAKNESSES) and self.view.rows > 0
                )
            case "step":
                return self.chosen in ("response", "what-if", "errors")
            case "pick":
                return self.chosen in ("response", "what-if", *WEAKNESSES)
            case "undo":
                return has_what_if and bool(self.changes)
            case "nearest":
                return has_what_if
            case "sample" | "samples":
                return False
        return super().offers(action)

    async def action_enter(self) -> None:
        if self.chosen in WEAKNESSES:
            selection = self._answers[self._segments_question].selection(self.grid.row)
            return self.post(ScreenRequested("browse", selection))
        if self.view.beside:
            return await self.ask(Reader("Rule", self.view.beside(self.grid.row)))
        name, *_, now = self.grid.texts(slice(self.grid.row, self.grid.row + 1))[0]
        if self.chosen == "importance":
            return self._show_response(name)

        def change(text: str) -> None:
            self.open_run.explainer.what_if(self.row, self.changes | {name: text})  # A bad value raises.
            self.changes[name] = text
            self.show_again()

        return await self.ask(
            Prompt(f"What if {name} were", change, value=now, about="An empty line means a blank.")
        )

    def _show_response(self, name: str) -> None:
        self.column, self.chosen = name, "response"
        self.show_again()

    def _show_errors(self, name: str) -> None:
        self.error_column, self.chosen = name, "errors"
        self.show_again()

    def _show_row(self, row: int) -> None:
        self.row, self.changes = row % len(self.open_run.samples["all"]), {}
        self.show_again()

    def action_step(self, step: int) -> None:
        if self.chosen == "response":
            self._show_response(next_after(self.inputs, self.column, step))
        elif self.chosen == "errors":
            self._show_errors(next_after(self._table_columns, self.error_column, step))
        else:
            self._show_row(self.row + step)

    async def action_pick(self) -> None:
        if self.chosen == "response":
            choices = [Choice(name, partial(self._show_response, name)) for name in self.inputs]
            await self.ask(Menu("Input", choices, self.column))
        elif self.chosen in WEAKNESSES:
            choices = [Choice(name, partial(self._show_errors, name)) for name in self._table_columns]
            await self.ask(Menu("Error by", choices, self.error_column))
        else:
            await self.ask(Prompt("Row number", lambda text: self._show_row(whole_number(text) - 1)))

    def action_undo(self) -> None:
        self._show_row(self.row)

    def action_nearest(self) -> None:
        self.session.select_sample("train", self.sample.target)
        positions = np.searchsorted(self.sample.rows, self._answers[self._question].nearest)
        selection = Selection(self.sample, positions, f"nearest to row {self.row + 1}")
        self.post(ScreenRequested("browse", selection))
