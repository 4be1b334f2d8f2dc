"""The learning curves, live, and the controls of a training."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tui_nn.charts import bar
from tui_nn.charts.chart import integer_text
from tui_nn.charts.figures import learning_curve_chart, line_chart
from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import figure
from tui_nn.settings import CATALOGUE
from tui_nn.training import TrainingEvent
from tui_nn.training.controls import SETTINGS, Action
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.actions.training import resume
from tui_nn.ui.formatting import duration
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import Page
from tui_nn.ui.state.learning_curve import EPOCH, NODES, TRAINING_ERROR, VALIDATION_ERROR, LearningCurve
from tui_nn.ui.state.trainer import Trainer
from tui_nn.ui.widgets.dialogs import Prompt, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside, heading, problem
from tui_nn.ui.widgets.plot import Plot

MEASURES = {"Training error": TRAINING_ERROR, "Validation error": VALIDATION_ERROR, "Nodes": NODES}
# The settings that can be changed while a run trains.
LIVE_SETTINGS = {"rate": "Learning rate", "momentum": "Momentum", "verify_rate": "Verify rate"}


class Train(Page):
    """The screen that follows and controls a training."""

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
        """The session's trainer, whose run this screen shows."""
        return self.session.trainer

    @property
    def main(self) -> Widget:
        return self.plot

    def parts(self) -> Iterable[Widget]:
        self.plot, self.nodes = Plot(plain=self.plain), Plot(plain=self.plain)
        self.side, self.latest = Facts(title="Progress", id="side"), Facts(title="Log", id="below")
        self.nodes.can_focus = False
        yield Horizontal(Vertical(self.plot, self.nodes), self.side)
        yield self.latest

    def dependencies(self) -> tuple[object, ...]:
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
        finished = not trainer.live and trainer.run.status == "sealed"
        paused = not trainer.live and not finished
        learning = not finished and trainer.learning_curve.scored is None
        is_mlp = trainer.run.settings.model == "mlp"
        match action:
            case "go":
                return paused or (finished and is_mlp)
            case "stop":
                return trainer.live
            case "detach":
                return trainer.training or paused
            case "finish":
                return learning or paused
            case "steer":
                return learning and (is_mlp or parameters[0] != "jog")
            case "change":
                return learning and parameters[0] in self._live_settings()
        return True

    def show(self) -> None:
        curve, run = self.trainer.learning_curve, self.trainer.run
        assert run
        last, points = curve.shown
        is_sfam = run.settings.model == "sfam"
        best = (last.best_epoch or 0, last.best_error) if last and last.best_error is not None else None
        chart = learning_curve_chart(points, last.unit if last else "", best, log=self.log_scale)
        self.plot.show(chart, keep_view=curve is self._drawn)
        self._drawn = curve
        self.nodes.display = is_sfam
        if is_sfam:
            nodes = line_chart("nodes per voter", {"": (points[:, EPOCH], points[:, NODES])})
            self.nodes.show(replace(nodes, x_text=integer_text))
        self.side.show(self._figures(last, points, "Cycle" if is_sfam else "Epoch") if last else [])
        self.latest.show([problem(self.trainer.problem)] if self.trainer.problem else self._news())

    def _news(self) -> list[Fact]:
        run, log = self.trainer.run, [*map(aside, self.trainer.learning_curve.log)]
        if (open_run := self.session.open_run) and open_run.run is run:
            cause = open_run.results.report["training"]["stopped_by"]
            log.append(Fact(f"Ended by: {cause}. 6 shows the results."))
        elif run and run.status == "paused":
            log.append(Fact("Paused. g goes on, and f finishes with the best model so far."))
        return log[-max(self.latest.size.height, 2) :]

    def _figures(self, last: TrainingEvent, points: Array, epoch_word: str) -> Iterator[Fact]:
        progress = "" if last.done is None else f"{bar(last.done, 10)} {last.done:4.0%}"
        yield heading(last.stage.capitalize(), progress)
        of_epochs = f" of {last.epochs:,}" if last.epochs else ""
        yield Fact(epoch_word, f"{last.epoch:,.0f}{of_epochs}")
        for name, column in MEASURES.items():
            if len(points) and not np.isnan(points[-1, column]):
                yield Fact(name, figure(points[-1, column]))
        best = "-" if last.best_error is None else f"{figure(last.best_error)} at {last.best_epoch:,}"
        yield Fact("Best", best)
        yield Fact("Members active", f"{last.active} of {last.members}")
        yield Fact("Rows a second", f"{last.rows_per_second:,.0f}")
        now = self.trainer.learning_curve.last or last
        left = f", {duration(now.seconds_left)} left" if now.seconds_left else ""
        yield Fact("Time", duration(now.seconds) + left)
        for name, value in self._live_settings().items():
            yield Fact(LIVE_SETTINGS[name], f"{value:.4g}")
        yield GAP
        yield heading("Stopping rules", "nearness" if last.rules else "none")
        for rule, fraction in last.rules.items():
            yield Fact(rule, f"{bar(fraction, 6)} {fraction:4.0%}")

    def _live_settings(self) -> dict[str, float]:
        """The LIVE_SETTINGS that this training's optimizer has, with their present values."""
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
