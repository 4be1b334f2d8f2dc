"""How good the model is: the scatter graph or the confusion matrix, and the finer views after them."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np

from tui_nn.charts import Chart
from tui_nn.charts.figures import residuals, scatter
from tui_nn.charts.viewport import Array
from tui_nn.settings import CATALOGUE, InputError
from tui_nn.ui.actions.runs import ERRANDS, errand_keys
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.view_page import View, ViewPage
from tui_nn.ui.screens.results.matrix import matrix
from tui_nn.ui.screens.results.ranking import CURVES, cost_of, curve, threshold
from tui_nn.ui.widgets.dialogs import Choice, Menu
from tui_nn.ui.widgets.form import editor

LOW_LEVELS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04]
LEVELS = [*LOW_LEVELS, *(step / 20 for step in range(1, 20)), *(1 - level for level in LOW_LEVELS[::-1])]


class Results(ViewPage):
    BINDINGS: ClassVar[Keys] = [
        key("left_square_bracket", "level(-1)", "Lower the threshold", "threshold", "[ ]"),
        key("right_square_bracket", "level(1)", "Raise the threshold"),
        key("C", "keep", "Keep the threshold, as a cost for the next run", "keep"),
        key("c", "classes", "Choose the class to set against the rest", "class"),
        key("dollar_sign", "costs", "Set what it costs to miss a class, for the next run", "costs"),
        *errand_keys("efw", in_footer="e"),
    ]

    against = ""
    level = 0.5

    def views(self) -> dict[str, Callable[[], View]]:
        sample = self.sample
        if not sample.known.any():
            return {
                "": lambda: View(caption=lambda *_: "These rows have no target. 5 browses their predictions.")
            }
        if sample.is_number:
            return {"scatter": partial(self._points, scatter), "residuals": partial(self._points, residuals)}
        return {
            "matrix": partial(matrix, sample),
            **{name: partial(curve, kind, sample, self.code) for name, kind in CURVES.items()},
            "threshold": lambda: threshold(sample, self.code, self.level),
        }

    def _points(self, figure: Callable[[Array, Array, float | None], Chart]) -> View:
        sample = self.sample
        chart = figure(
            sample.actual, sample.numbers.predicted, sample.scores["rms"] if sample.scores else None
        )
        return View(chart, chart.layers[-1])

    @property
    def code(self) -> int:
        """The class that the user chose, or else the rarest."""
        names = self.sample.classes.classes
        if self.against in names:
            return names.index(self.against)
        counts = np.bincount(self.sample.actual[self.sample.known], minlength=len(names))[: len(names)]
        return int(np.where(counts, counts, np.inf).argmin())

    def offers(self, action: str) -> bool:
        return {
            **dict.fromkeys(["level", "keep"], self.chosen == "threshold"),
            "classes": self.chosen in (*CURVES, "threshold"),
            "costs": not self.sample.is_number,
        }.get(action, super().offers(action))

    async def action_errand(self, name: str) -> None:
        await self.ask(ERRANDS[name].ask(self.session, self.outcome.run))

    async def action_costs(self) -> None:
        await self.ask(editor(self.session, CATALOGUE["decision.costs"]))

    async def action_classes(self) -> None:
        def put(name: str) -> None:
            self.against = name
            self.again()

        names = self.sample.classes.classes
        await self.ask(Menu("Class", [Choice(name, partial(put, name)) for name in names], names[self.code]))

    def action_level(self, step: int) -> None:
        self.level = LEVELS[min(max(LEVELS.index(self.level) + step, 0), len(LEVELS) - 1)]
        self.again()

    def action_keep(self) -> None:
        if self.sample.name in ("test", "unseen", "all"):
            raise InputError("A threshold chosen on test rows would flatter their score. s shows other rows.")
        name, cost = self.sample.class_name(self.code), float(f"{cost_of(self.level):.4g}")
        self.session.choose(self.session.chosen | {"decision.costs": {name: cost}})
        self.notify(f"Missing {name} now costs {cost:g}. t trains with that.")
