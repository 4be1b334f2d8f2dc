"""The scores, with the scatter graph or the confusion matrix, and further views of the errors."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np

from tui_nn.charts import Chart
from tui_nn.charts.figures import residuals, scatter
from tui_nn.charts.viewport import Array
from tui_nn.reporting.scores import TRY_COSTS, verdict
from tui_nn.settings import CATALOGUE
from tui_nn.ui.actions.effort import greater_efforts, try_harder
from tui_nn.ui.actions.runs import RUN_ACTIONS, run_action_keys
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.importance_view import importance_view
from tui_nn.ui.screens.base.settings_form import editor
from tui_nn.ui.screens.base.view_page import View, ViewPage
from tui_nn.ui.screens.results.breakdown import class_table_view, error_histogram_view
from tui_nn.ui.screens.results.matrix import matrix_view
from tui_nn.ui.screens.results.ranking import CURVES, UNSTEERED, cost_of, curve_view, threshold_view
from tui_nn.ui.state.findings import ranked
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.widgets.dialogs import Choice, Menu

LOW_THRESHOLDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04]
THRESHOLDS = [
    *LOW_THRESHOLDS,
    *(step / 20 for step in range(1, 20)),
    *(1 - threshold for threshold in LOW_THRESHOLDS[::-1]),
]


class Results(ViewPage):
    """The screen that shows how good the model is."""

    BINDINGS: ClassVar[Keys] = [
        key("left_square_bracket", "move_threshold(-1)", "Lower the threshold", "threshold", "[ ]"),
        key("right_square_bracket", "move_threshold(1)", "Raise the threshold"),
        key("C", "keep", "Keep the threshold, as a cost for the next run", "keep"),
        key("c", "classes", "Choose the class to set against the rest", "class"),
        key("dollar_sign", "costs", "Set what it costs to miss a class, for the next run", "costs"),
        key("E", "try_harder", "Try harder: go on with this run's search, at a greater effort", "try harder"),
        key("W", "weak", "Find where the model is weakest", "weak"),
        *run_action_keys("efwdD", in_footer="e"),
    ]

    positive_class = ""
    threshold = 0.5

    def views(self) -> dict[str, Callable[[], View]]:
        sample = self.sample
        if not sample.known.any():
            return {
                "": lambda: View(caption=lambda *_: "These rows have no target. 5 browses their predictions.")
            }
        if sample.is_number:
            return {"scatter": partial(self._points, scatter), "residuals": partial(self._points, residuals)}
        return {
            "matrix": partial(matrix_view, sample),
            **{name: partial(curve_view, kind, sample, self.code) for name, kind in CURVES.items()},
            "threshold": lambda: threshold_view(sample, self.code, self.threshold),
        }

    def dependencies(self) -> tuple[object, ...]:
        open_run = self.session.open_run
        return *super().dependencies(), open_run and open_run.table, open_run and open_run.importance

    def show(self) -> None:
        self.banner.show(self._findings())
        super().show()

    def _findings(self) -> list[str]:
        """What the user should act on, the weightiest first."""
        findings = ranked(self.open_run.results.report["warnings"], with_guesses=False)
        if self.session.settings.decision.costs != self.open_run.settings.decision.costs:
            findings.insert(0, "The costs have changed. t trains with them.")
        elif self.sample.scores and TRY_COSTS in verdict(self.sample.scores):
            findings.insert(
                0, "The model ranks rows well, yet mostly misses a rare class. $ gives it a cost."
            )
        return findings

    def extras(self) -> list[View]:
        """The main view or else the next, the scores by class or the errors' spread, and the importance."""
        self.session.load_importance()
        sample, importance = self.sample, self.open_run.importance
        others = [make for name, make in self.views().items() if name != self.chosen]
        extras = [make() for make in others[:1]]
        if sample.scores:
            extras.append(error_histogram_view(sample) if sample.is_number else class_table_view(sample))
        return [*extras, importance_view(importance) if importance else View(title="Importance")]

    def _points(self, figure: Callable[[Array, Array, float | None], Chart]) -> View:
        sample = self.sample
        chart = figure(
            sample.actual, sample.numbers.predicted, sample.scores["rms"] if sample.scores else None
        )
        return View(chart, chart.layers[-1])

    @property
    def code(self) -> int:
        """The code of the positive class: the one that the user chose, or else the rarest."""
        names = self.sample.classes.classes
        if self.positive_class in names:
            return names.index(self.positive_class)
        counts = np.bincount(self.sample.actual[self.sample.known], minlength=len(names))[: len(names)]
        return int(np.where(counts, counts, np.inf).argmin())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not super().check_action(action, parameters):
            return False
        return action != "with_run" or RUN_ACTIONS[str(parameters[0])].applies(self.open_run.run)

    def offers(self, action: str) -> bool:
        match action:
            case "move_threshold":
                return self.chosen == "threshold"
            case "keep":
                return self.chosen == "threshold" and self.sample.name not in UNSTEERED
            case "classes":
                return self.chosen in (*CURVES, "threshold")
            case "weak":
                return not self.open_run.file
            case "try_harder":
                return bool(greater_efforts(self.session, self.open_run))
            case "costs":
                return not self.sample.is_number
        return super().offers(action)

    async def action_with_run(self, name: str) -> None:
        await self.ask(RUN_ACTIONS[name].ask(self.session, self.open_run.run))

    def action_weak(self) -> None:
        self.post(ScreenRequested("explain", view="segments"))

    def action_try_harder(self) -> None:
        try_harder(self.session, self.open_run)

    async def action_costs(self) -> None:
        await self.ask(editor(self.session, CATALOGUE["decision.costs"]))

    async def action_classes(self) -> None:
        def put(name: str) -> None:
            self.positive_class = name
            self.show_again()

        names = self.sample.classes.classes
        await self.ask(Menu("Class", [Choice(name, partial(put, name)) for name in names], names[self.code]))

    def action_move_threshold(self, step: int) -> None:
        self.threshold = THRESHOLDS[min(max(THRESHOLDS.index(self.threshold) + step, 0), len(THRESHOLDS) - 1)]
        self.show_again()

    def action_keep(self) -> None:
        name, cost = self.sample.class_name(self.code), float(f"{cost_of(self.threshold):.4g}")
        self.session.choose(self.session.chosen | {"decision.costs": {name: cost}})
        self.notify(f"Missing {name} now costs {cost:g}. t makes that run at once.")
