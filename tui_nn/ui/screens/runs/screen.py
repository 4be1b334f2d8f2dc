"""Every run of the project, to compare, open and use."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np
from textual.containers import Horizontal
from textual.widget import Widget

from tui_nn.analysis.comparison import Comparison
from tui_nn.charts import Chart
from tui_nn.charts.figures import line_chart
from tui_nn.project import Run, mismatches, summarize
from tui_nn.project.compare import compare_runs
from tui_nn.settings import CATALOGUE
from tui_nn.ui.actions.runs import RUN_ACTIONS, run_action_keys
from tui_nn.ui.actions.training import resume, train
from tui_nn.ui.formatting import counted, duration
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.score_facts import score_facts, verdict_fact
from tui_nn.ui.screens.runs.comparison import ComparisonDialog
from tui_nn.ui.screens.runs.differences import differences
from tui_nn.ui.screens.runs.leaderboard import score_fields, standing_of
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.learning_curve import EPOCH, TRAINING_ERROR, VALIDATION_ERROR, LearningCurve
from tui_nn.ui.state.messages import DialogRequested, ScreenRequested, StateChanged
from tui_nn.ui.widgets.dialogs import Prompt, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, problem, section, warning
from tui_nn.ui.widgets.grid import Cell, field
from tui_nn.ui.widgets.plot import Plot

STATUS_STYLES = {"finished": "dim", "running": "green", "paused": "yellow", "damaged": "red"}


class Runs(GridPage):
    """The screen that lists the runs, newest first, over the verdict on one and the marked ones' curves."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "open", "Open the run", "open"),
        key("space", "mark", "Mark it, to compare it and keep its curve on show", "mark"),
        key("C", "compare", "Compare it with the marked runs, or with the run before", "compare"),
        key("n", "note", "Write a note on it", "note"),
        key("p", "pin", "Pin it as the run that commands use, or unpin it"),
        *run_action_keys("fdDsewcbm", in_footer="fd"),
        key("r", "resume", "Resume it, or train it further"),
        key("F", "final", "Train its final model, on all labelled rows"),
        key("u", "use", "Use its settings for the next run"),
        key("i", "settings", "Read its settings"),
    ]

    def parts(self) -> Iterable[Widget]:
        self.marked: set[int] = set()
        self.learning_curves: dict[tuple[int, str], LearningCurve] = {}
        self.plot = Plot(plain=self.plain)
        self.plot.can_focus = False
        self.side = Facts(title="", more="… Enter opens it", id="side")
        yield from (self.grid, Horizontal(self.side, self.plot))

    def arrive(self, request: ScreenRequested | None) -> None:
        self.invalidate()  # Another process may have added or changed a run.

    def dependencies(self) -> tuple[object, ...]:
        return self.session.open_run, self.session.trainer.live

    def empty_message(self) -> str:
        return "" if self.session.project.runs() else f"There are no runs yet. {self.how_to_train}"

    def show(self) -> None:
        self.summaries = summaries = [summarize(run) for run in reversed(self.session.project.runs())]
        pinned = self.session.project.pinned
        numbers: list[Cell] = []
        statuses: list[Cell] = []
        for summary in summaries:
            number = summary.run.number
            numbers.append(f"• {number}" if number in self.marked else f" {number}")
            statuses.append(
                ("pinned", "bold cyan")
                if number == pinned
                else (summary.status, STATUS_STYLES[summary.status])
            )
        self.reference = self.session.project.run()
        self.mismatches = mismatches(summaries, self.reference)
        self.standings = [standing_of(each, self.mismatches.get(each.run.number, "")) for each in summaries]
        self.differences = differences(summaries)
        differs = [
            (summary.note, "cyan") if summary.note else self._differs(summary.run, summary.lineage, choices)
            for summary, choices in zip(summaries, self.differences, strict=True)
        ]
        fields = [
            field("run", numbers, right=True),
            field("status", statuses),
            field("model", [summary.model for summary in summaries]),
            *score_fields(self.standings, wide=self.is_wide),
            field(
                "note, or differs by" if any(each.note for each in summaries) else "differs by",
                differs,
                max_width=200,
            ),
        ]
        samples = {standing.sample for standing in self.standings if standing}
        subtitle = f"scores on {samples.pop()} rows" if len(samples) == 1 else ""
        self.grid.set_titles(
            "Runs", f"≠ not on run {self.reference.number}'s rows" if self.mismatches else subtitle
        )
        self.grid.styles.height = len(summaries) + 3
        self.grid.show(fields, len(summaries))

    def _differs(self, run: Run, lineage: str, choices: dict[str, str]) -> str:
        settings = (f"{name} {value}" for name, value in choices.items())
        return " · ".join(filter(None, [lineage, *settings, self.mismatches.get(run.number)]))

    @property
    def run(self) -> Run:
        """The run under the cursor."""
        return self.summaries[self.grid.row].run

    def moved(self) -> None:
        current = self.summaries[self.grid.row]
        self.side.set_titles(f"Run {current.run.number}")
        self.side.show(self._about(self.grid.row))
        self.post(StateChanged())  # The footer lists the keys that apply to this run.
        marked = [
            each for each in self.summaries[::-1] if each.run.number in self.marked and each is not current
        ]
        # A curve is cached by its run's status too, since it grows until the run has finished.
        runs = {(each.run.number, each.status): each.run for each in [*marked, current] if not each.damage}
        if unread := {key: run for key, run in runs.items() if key not in self.learning_curves}:
            self.jobs.start(
                "Reading the curves",
                lambda job: {key: LearningCurve(run.history()) for key, run in unread.items()},
                self._keep,
            )
        else:
            self.plot.show(_error_chart({run.number: self.learning_curves[key] for key, run in runs.items()}))

    def _keep(self, learning_curves: dict[tuple[int, str], LearningCurve]) -> None:
        self.learning_curves |= learning_curves
        self.moved()

    def _about(self, row: int) -> Iterator[Fact]:
        """The verdict on a run, what sets it apart, and its scores."""
        summary, standing = self.summaries[row], self.standings[row]
        if summary.note:
            yield Fact(summary.note, style="cyan")
        if mismatch := self.mismatches.get(summary.run.number):
            yield warning(f"It has {mismatch} than run {self.reference.number}. C compares on the same rows.")
        if summary.validation:
            yield Fact("Validated", summary.validation)
        if summary.damage:
            yield problem(summary.damage)
        elif not standing:
            yield Fact(f"It is {summary.status}, and has no model yet. Enter shows its training.")
        else:
            training = summary.run.report["training"]
            yield verdict_fact(standing.scores)
            yield Fact(
                "Trained", f"{counted(training['members'], 'member')} in {duration(training['seconds'])}"
            )
        if choices := self.differences[row]:
            yield from (GAP, section("What differs"))
            yield from (Fact(name, value) for name, value in choices.items())
        if standing:
            yield from (GAP, section(f"{standing.target}, {standing.sample} rows"))
            yield from score_facts(standing.scores, roomy=self.is_large)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not super().check_action(action, parameters):
            return False
        status = self.summaries[self.grid.row].status
        is_finished, is_busy = status == "finished", self.session.trainer.training
        match action:
            case "with_run":
                return is_finished and RUN_ACTIONS[str(parameters[0])].applies(self.run)
            case "compare":
                return is_finished and len(self._compared()) > 1
            case "pin":
                return is_finished
            case "final":
                return is_finished and not is_busy
            case "resume":
                return (
                    not is_busy
                    and status != "damaged"
                    and (not is_finished or self.run.settings.model == "mlp")
                )
            case "open" | "use" | "settings" | "mark":
                return status != "damaged"
        return True

    def action_open(self) -> None:
        if self.run.status == "finished":
            self.session.load_run(self.run, self.session.show_results)
        else:
            self.session.watch(self.run)

    def action_mark(self) -> None:
        self.marked ^= {self.run.number}
        self.show()

    def _compared(self) -> list[Run]:
        """The run under the cursor and the marked ones, oldest first. With none marked, its neighbour."""
        finished = [each.run for each in reversed(self.summaries) if each.status == "finished"]
        others = [run for run in finished if run is not self.run]
        earlier = [run for run in others if run.number < self.run.number]
        chosen = [run for run in others if run.number in self.marked] or earlier[-1:] or others[:1]
        return [run for run in finished if run is self.run or run in chosen]

    def action_compare(self) -> None:
        runs = self._compared()

        def work(job: Job) -> Comparison:
            return compare_runs(runs, job.advance)

        self.jobs.start(
            "Comparing", work, lambda found: self.post(DialogRequested(ComparisonDialog(found, self.post)))
        )

    async def action_note(self) -> None:
        run = self.run

        def write(text: str) -> None:
            run.write_note(text)
            self.show()

        await self.ask(Prompt(f"A note on run {run.number}", write, value=run.note))

    def action_pin(self) -> None:
        project = self.session.project
        project.pin(None if project.pinned == self.run.number else self.run.number)
        self.show()

    async def action_with_run(self, name: str) -> None:
        await self.ask(RUN_ACTIONS[name].ask(self.session, self.run))

    async def action_resume(self) -> None:
        await resume(self.session, self.run)

    async def action_final(self) -> None:
        await train(self.session, parent=self.run, final=True)

    def action_use(self) -> None:
        self.session.choose(self.run.chosen | {"data.path": self.session.chosen["data.path"]})
        self.notify(f"The settings are now those of run {self.run.number}.")

    async def action_settings(self) -> None:
        run = self.run
        facts = [
            Fact(
                label_of(each.key),
                each.show(each.value(run.settings)),
                "bold" if each.key in run.chosen else "dim",
            )
            for each in sorted(CATALOGUE.values(), key=lambda each: each.key not in run.chosen)
            if each.applies(run.settings)
        ]
        await self.ask(Reader(f"Settings of run {run.number}, the chosen ones first", facts))


def _error_chart(curves: dict[int, LearningCurve]) -> Chart:
    """The validation error of each run by its number, or the training error of a run that has no other.

    It is the ensemble's own if every run recorded that, and else the members' mean.
    """
    ensembles = {f"run {number}": curve.ensemble_errors for number, curve in curves.items()}
    metrics = {curve.leaderboard["metric"] for curve in curves.values() if curve.leaderboard}
    if len(metrics) == 1 and all(len(errors) > 1 for errors in ensembles.values()):
        by_run = {name: (errors[:, 0], errors[:, 1]) for name, errors in ensembles.items()}
        return line_chart(f"Validation {metrics.pop()} by second", by_run)
    lines = {}
    for number, curve in curves.items():
        _, points = curve.shown
        if np.isfinite(points[:, VALIDATION_ERROR]).any():
            lines[f"run {number}"] = points[:, EPOCH], points[:, VALIDATION_ERROR]
        else:
            lines[f"run {number} (train)"] = points[:, EPOCH], points[:, TRAINING_ERROR]
    units = dict.fromkeys(curve.last.unit for curve in curves.values() if curve.last)
    return line_chart(f"{', '.join(units)} by epoch", lines)
