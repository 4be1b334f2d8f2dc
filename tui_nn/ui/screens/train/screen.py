"""The learning curves, live, and the controls of a training."""

from collections.abc import Iterable
from dataclasses import replace
from typing import ClassVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tui_nn.charts import Chart
from tui_nn.charts.chart import integer_text
from tui_nn.charts.figures import learning_curve_chart, line_chart
from tui_nn.settings import CATALOGUE
from tui_nn.training.controls import SETTINGS, Action
from tui_nn.ui.actions.cluster import with_cluster_consent
from tui_nn.ui.actions.training import resume
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import Page
from tui_nn.ui.screens.base.view_page import View, ViewPanel
from tui_nn.ui.screens.train.leaderboard import ensemble_chart, leaderboard_view
from tui_nn.ui.screens.train.progress import progress_facts, progress_line, stage_title
from tui_nn.ui.setting_labels import label_of
from tui_nn.ui.state.learning_curve import EPOCH, NODES, LearningCurve
from tui_nn.ui.state.messages import StateChanged
from tui_nn.ui.state.trainer import Trainer
from tui_nn.ui.widgets.dialogs import Prompt, Reader
from tui_nn.ui.widgets.facts import Fact, Facts, aside, problem
from tui_nn.ui.widgets.plot import Plot
from tui_nn.ui.wording import plain_names

# The settings that can be changed while a run trains.
LIVE_SETTINGS = {"rate": "Learning rate", "momentum": "Momentum", "verify_rate": "Verify rate"}
ENDINGS = {"user": "You finished it."}


class Train(Page):
    """The screen that follows and controls a training."""

    BINDINGS: ClassVar[Keys] = [
        key("g", "go", "Go on with a paused run, or train a finished one further", "go on"),
        key("s", "stop", "Stop for now; the run can go on later", "stop"),
        key("f", "finish", "Finish: keep the best model so far, and score it", "finish"),
        key("d", "detach", "Detach: go on training without this terminal", "detach"),
        key("c", "curves", "Show the members' curves and the stopping rules, or the ensemble's", "curves"),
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
    shows_members = False
    _drawn: tuple[LearningCurve, bool] | None = None

    @property
    def trainer(self) -> Trainer:
        """The session's trainer, whose run this screen shows."""
        return self.session.trainer

    @property
    def main(self) -> Widget:
        return self.plot

    def parts(self) -> Iterable[Widget]:
        self.plot = Plot(plain=self.plain)
        self.second, self.recipes = ViewPanel(plain=self.plain), ViewPanel(plain=self.plain)
        self.side, self.latest = Facts(title="", id="progress"), Facts(title="", id="below")
        yield Horizontal(Vertical(self.plot, self.second), Vertical(self.recipes, self.side, id="side"))
        yield self.latest

    def dependencies(self) -> tuple[object, ...]:
        return (
            self.trainer.learning_curve.last,
            self.trainer.live,
            self.trainer.problem,
            self.session.open_run,
            self.log_scale,
            self.shows_members,
        )

    def empty_message(self) -> str:
        if self.trainer.run:
            return ""
        if self.trainer.problem:
            return f"{self.trainer.problem}\n\nEsc goes back. 1 opens the columns, and 2 the settings."
        return (
            "Preparing the rows…"
            if self.trainer.live
            else f"Nothing has been trained yet. {self.how_to_train}"
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        trainer = self.trainer
        if not trainer.run:
            return trainer.live and action in ("stop", "finish", "detach")
        finished = not trainer.live and trainer.run.status == "finished"
        paused = not trainer.live and not finished
        learning = not finished and trainer.learning_curve.scored is None
        is_mlp = trainer.run.settings.model == "mlp"
        match action:
            case "go":
                return paused or (finished and is_mlp)
            case "curves":
                return trainer.learning_curve.leaderboard is not None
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
        open_run = self.session.open_run
        is_finished = open_run and open_run.run is run and not self.trainer.live
        if open_run and is_finished and curve.last and (final := open_run.results.report.get("leaderboard")):
            curve.add_leaderboard(curve.last.seconds, final)
        board, pass_name = curve.leaderboard, run.settings.member_kind.pass_name
        charts = [self._members_chart(pass_name)]
        if run.settings.model == "sfam":
            _, points = curve.shown
            nodes = line_chart("Nodes per voter", {"": (points[:, EPOCH], points[:, NODES])})
            charts.append(replace(nodes, x_text=integer_text))
        if board:
            charts.insert(1 if self.shows_members else 0, ensemble_chart(curve, log=self.log_scale))
        self.plot.show(charts[0], keep_view=self._drawn == (curve, self.shows_members))
        self._drawn = (curve, self.shows_members)
        if run.settings.model == "sfam":
            self.second.show(View(charts[-1]))
        else:
            self.second.show(View(charts[1]) if board and self.is_large else None)

        ranks = bool(board and len(board["recipes"]) > 1 and (self.is_large or not self.shows_members))
        self.recipes.show(leaderboard_view(board, wide=self.is_wide) if board and ranks else None)
        self.side.display = self.is_large or not ranks
        self.set_class(ranks, "-ranking")
        live = {LIVE_SETTINGS[name]: value for name, value in self._live_settings().items()}
        self.side.set_titles("Progress")
        self.side.show(progress_facts(curve, pass_name, live))
        self.latest.set_titles(stage_title(curve) if self.trainer.live else "Log")
        self.latest.show([problem(self.trainer.problem)] if self.trainer.problem else self._news(pass_name))

    def _members_chart(self, pass_name: str) -> Chart:
        last, points = self.trainer.learning_curve.shown
        best = (last.best_epoch or 0, last.best_error) if last and last.best_error is not None else None
        whose = "Members' " if last and last.members > 1 else ""
        title = f"{whose}{last.unit} by {pass_name}" if last else ""
        return learning_curve_chart(points, title[:1].upper() + title[1:], best, log=self.log_scale)

    def _news(self, pass_name: str) -> list[Fact]:
        """The last lines of the log, and then where the run stands."""
        run, curve = self.trainer.run, self.trainer.learning_curve
        lines = max(self.latest.size.height, 2)
        news = [aside(plain_names(line)) for line in curve.log[-lines:]]
        if (open_run := self.session.open_run) and open_run.run is run and not self.trainer.live:
            cause = open_run.results.report["training"]["stopped_by"]
            ending = ENDINGS.get(cause) or f"Ended by: {label_of(f'stopping.{cause}').lower()}."
            news.append(Fact(f"✓ {ending} 6 shows the results.", style="green"))
        elif run and run.status == "paused":
            news.append(Fact("Paused. g goes on, and f finishes with the best model so far.", style="yellow"))
        else:
            news.append(Fact(progress_line(curve, pass_name)))
        return [Fact(pieces=[(fact.text, fact.style)]) for fact in news[-lines:]]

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
            LIVE_SETTINGS[name],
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

    def action_curves(self) -> None:
        self.shows_members = not self.shows_members
        self.post(StateChanged())

    def action_log(self) -> None:
        self.log_scale = not self.log_scale
        self.sync()

    async def action_history(self) -> None:
        await self.ask(
            Reader(
                "The run's log",
                [Fact(plain_names(line)) for line in self.trainer.learning_curve.log or ["Nothing to note."]],
            )
        )
