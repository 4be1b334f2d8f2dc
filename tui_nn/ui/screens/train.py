"""The learning curves, live, and the controls of a training."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tui_nn.analysis.wording import figure
from tui_nn.charts import bar
from tui_nn.charts.chart import integer_text
from tui_nn.charts.figures import learning_curve_chart, line_chart
from tui_nn.charts.viewport import Array
from tui_nn.model import Progress
from tui_nn.model.controls import SETTINGS, Action
from tui_nn.settings import CATALOGUE
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.actions.training import resume
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.page import Page
from tui_nn.ui.state.learning_curve import LearningCurve
from tui_nn.ui.state.trainer import Trainer
from tui_nn.ui.widgets.dialogs import Prompt, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside, heading, problem
from tui_nn.ui.widgets.plot import Plot
from tui_nn.ui.words import duration

LIVE_SETTINGS = {"rate": "Learning rate", "momentum": "Momentum", "verify_rate": "Verify rate"}


class Train(Page):
    BINDINGS: ClassVar[Keys] = [
        key("g", "go", "Go on with a paused run, or train a finished one further", "go on"),
        key("s", "stop", "Stop for now; the run can go on later", "stop"),
        key("f", "finish", "Finish: keep the best model so far, and score it", "finish"),
        key("d", "detach", "Detach: go on training without this terminal", "detach"),
        key("w", "steer('jog')", "Jog the weights with random noise", "jog"),
        key("b", "steer('revert')", "Go back to the best model so far", "to best"),
        key("R", "steer('reset')", "Reset: discard what was learnt, and start over"),
        key("r", "change('rate')", "Change the learning rate", "rate"),
        key("m", "change('momentum')", "Change the momentum"),
        key("v", "change('verify_rate')", "Change the verify rate"),
        key("x", "log", "Show errors on a log scale, or a plain one", "log"),
        key("i", "history", "Read the run's log"),
    ]

    log_scale = False
    _drawn: LearningCurve | None = None

    @property
    def trainer(self) -> Trainer:
        return self.session.trainer

    @property
    def main(self) -> Widget:
        return self.plot

    def parts(self) -> Iterable[Widget]:
        self.plot, self.nodes = Plot(plain=self.plain), Plot(plain=self.plain)
        self.side, self.latest = Facts(id="side"), Facts(id="below")
        self.nodes.can_focus = False
        yield Horizontal(Vertical(self.plot, self.nodes), self.side)
        yield self.latest

    def basis(self) -> tuple[object, ...]:
        return (
            self.trainer.learning_curve.last,
            self.trainer.live,
            self.trainer.problem,
            self.session.open_run,
            self.log_scale,
        )

    def empty_message(self) -> str:
        if self.trainer.run:
            return ""
        if self.trainer.problem:
            return f"{self.trainer.problem}\n\nEsc goes back. 1 opens the columns, and 2 the settings."
        return "Preparing the rows…" if self.trainer.live else "Nothing has been trained yet. t starts a run."

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        trainer = self.trainer
        if not trainer.run:
            return trainer.live and action in ("stop", "finish", "detach")
        sealed, mlp = not trainer.live and trainer.run.status == "sealed", trainer.run.settings.model == "mlp"
        learning = not sealed and trainer.learning_curve.scored is None
        return {
            "go": not trainer.live and (mlp or not sealed),
            "stop": trainer.live,
            "detach": trainer.training or not (trainer.live or sealed),
            "finish": learning or not (sealed or trainer.live),
            "steer": learning and (mlp or "jog" not in parameters),
            "change": learning and bool(self._live_settings().keys() & parameters),
        }.get(action, True)

    def show(self) -> None:
        learning_curve, run = self.trainer.learning_curve, self.trainer.run
        assert run
        (last, points), sfam = learning_curve.shown, run.settings.model == "sfam"
        best = (last.best_epoch or 0, last.best_error) if last and last.best_error is not None else None
        chart = learning_curve_chart(points, last.unit if last else "", best, log=self.log_scale)
        self.plot.show(chart, keep_view=learning_curve is self._drawn)
        self._drawn = learning_curve
        self.nodes.display = sfam
        if sfam:
            nodes = line_chart("nodes per voter", {"": (points[:, 0], points[:, 5])})
            self.nodes.show(replace(nodes, x_text=integer_text))
        self.side.show(self._figures(last, points, "Cycle" if sfam else "Epoch") if last else [])
        self.latest.show([problem(self.trainer.problem)] if self.trainer.problem else self._news())

    def _news(self) -> list[Fact]:
        run, log = self.trainer.run, [*map(aside, self.trainer.learning_curve.log)]
        if (open_run := self.session.open_run) and open_run.run is run:
            cause = open_run.results.report["training"]["stopped_by"]
            log.append(Fact(f"Ended by: {cause}. 6 shows the results."))
        elif run and run.status == "paused":
            log.append(Fact("Paused. g goes on, and f finishes with the best model so far."))
        return log[-max(self.latest.size.height, 2) :]

    def _figures(self, last: Progress, points: Array, step: str) -> Iterator[Fact]:
        yield heading(
            last.stage.capitalize(), "" if last.done is None else f"{bar(last.done, 10)} {last.done:4.0%}"
        )
        yield Fact(step, f"{last.epoch:,.0f}" + (f" of {last.epochs:,}" if last.epochs else ""))
        for point in points[-1:]:
            named = zip(["Training error", "Validation error", "Nodes"], point[[1, 2, 5]], strict=True)
            yield from (Fact(name, figure(value)) for name, value in named if value == value)
        yield Fact(
            "Best", "-" if last.best_error is None else f"{figure(last.best_error)} at {last.best_epoch:,}"
        )
        yield Fact("Members active", f"{last.active} of {last.members}")
        yield Fact("Rows a second", f"{last.rows_per_second:,.0f}")
        now = self.trainer.learning_curve.last or last
        yield Fact(
            "Time",
            duration(now.seconds) + (f", {duration(now.seconds_left)} left" if now.seconds_left else ""),
        )
        yield from (
            Fact(LIVE_SETTINGS[name], f"{value:.4g}") for name, value in self._live_settings().items()
        )
        yield from (GAP, heading("Stopping rules", "nearness" if last.rules else "none"))
        yield from (Fact(rule, f"{bar(near, 6)} {near:4.0%}") for rule, near in last.rules.items())

    def _live_settings(self) -> dict[str, float]:
        """Those that this training uses, with their present values."""
        last, run = self.trainer.learning_curve.last, self.trainer.run
        if not (last and run and run.settings.model == "mlp"):
            return {}
        return {name: value for name in LIVE_SETTINGS if (value := getattr(last, name)) is not None}

    async def action_go(self) -> None:
        assert self.trainer.run
        await resume(self.session, self.trainer.run)

    def action_stop(self) -> None:
        self.trainer.steer("stop")

    async def action_finish(self) -> None:
        self.trainer.steer("finish")
        if not self.trainer.live:
            await self.action_go()

    async def action_detach(self) -> None:
        async def detach(address: str | None = None) -> None:
            if paused:
                paused.cluster = address
            self.notify(await self.trainer.detach())
            if self.trainer.run:
                self.session.watch(self.trainer.run)

        paused = None if self.trainer.live else self.trainer.run
        await (with_cluster_consent(self.session, paused.settings.cluster, detach) if paused else detach())

    async def action_change(self, name: Action) -> None:
        setting = CATALOGUE[SETTINGS[name]]
        prompt = Prompt(
            setting.key,
            lambda text: self.action_steer(name, setting.parse(text)),
            value=f"{self._live_settings()[name]:g}",
            about=f"For the rest of this run. Takes {setting.free_forms[0]}.",
            check=setting.parse,
        )
        await self.ask(prompt)

    def action_steer(self, action: Action, value: float | None = None) -> None:
        self.trainer.steer(action, value)
        if not self.trainer.live:
            self.notify("That will happen when the run goes on.")

    def action_log(self) -> None:
        self.log_scale = not self.log_scale
        self.sync()

    async def action_history(self) -> None:
        await self.ask(
            Reader("The run's log", map(Fact, self.trainer.learning_curve.log or ["Nothing to note."]))
        )
