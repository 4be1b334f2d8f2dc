"""Progress events: small, immutable and plain enough for JSON."""

import time
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np

from tui_nn.engine.planner import Trial
from tui_nn.engine.rounds import Group, Measurement
from tui_nn.table import NumberTarget
from tui_nn.training.planning import duration, teams
from tui_nn.training.stages import budget, refit
from tui_nn.training.stages.names import StageName
from tui_nn.training.training import Training

Point = list[float | None]
"""Epoch; mean training error; mean validation error; least and greatest watched error; mean nodes."""
MAX_POINTS = 40  # A round adds at most this many points to the learning curve.
LEADERBOARD_SECONDS = 0.5
MAX_LEADERBOARD_FRACTION = 0.01  # It may take this much of the time, since no core trains meanwhile.
MIN_TIMED_FRACTION = 0.02  # Until this much is done, the time left is the nominal one.


@dataclass(frozen=True)
class TrainingEvent:
    """The state of a training at one moment, with what has happened since the last event."""

    stage: str
    unit: str  # of every error here
    epoch: float
    epochs: int | None
    seconds: float
    seconds_left: float | None
    done: float | None  # of this stage, from 0 to 1
    rows_per_second: float
    points: list[Point]  # since the last event
    best_epoch: int | None
    best_error: float | None
    members: int
    active: int
    rules: dict[str, float]  # how near each is to firing, from 0 to 1
    rate: float | None
    momentum: float | None
    verify_rate: int
    log: list[str]  # since the last event
    wave: int = 1  # Epochs and points start again from 0 in each wave of a stage.
    waves: int = 1
    leaderboard: dict[str, Any] | None = None  # as in the report, or None if there is no new one


class Observer:
    """Gathers what happens in rounds until the next event."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.points: list[Point] = []
        self.log_sent = len(training.state.log)
        self.leaderboard_at = time.perf_counter() + LEADERBOARD_SECONDS
        self.has_shown_leaderboard = False
        self.has_refit = refit.is_needed(training.dataset, training.settings)

    def add(self, measurements: list[list[Measurement]]) -> None:
        """Add a round's measurements to the learning curve. A stopped group keeps its last errors."""
        groups, longest = self.training.stage.wave, max(measurements, key=len)
        stride = len(longest) // MAX_POINTS + 1
        shown = sorted(range(len(longest) - 1, -1, -stride))  # The last one is always shown.
        for index in shown:
            now = [
                own[index] if index < len(own) else _last_measurement(g)
                for own, g in zip(measurements, groups, strict=True)
            ]
            errors = np.hstack([each.errors for each in now])
            watched = errors[groups[0].early_stopping.rules.watched[-1]]
            nodes = np.hstack([np.nan if each.nodes is None else each.nodes for each in now])
            # The mean comes before the root of an RMS, as it does for the event's `best_error`.
            figures = self._in_shown_unit(np.array([*errors.mean(axis=1), watched.min(), watched.max()]))
            self.points.append([longest[index].epoch, *map(_json_number, [*figures, nodes.mean()])])

    def event(self) -> TrainingEvent:
        """The next event. It takes the points and log lines gathered since the last."""
        training, stage = self.training, self.training.stage
        lead = max(stage.wave, key=lambda group: (group.epoch, group.step))
        epoch, rules = lead.epoch + lead.step / lead.steps_per_pass, lead.early_stopping.rules
        trials = teams.schedule(training.settings, training.training_data.size) if stage.tried else []
        done = self._fraction_done(epoch, rules.limits.get("max_minutes"), trials)
        watched = rules.watched[-1]
        members = sum(len(group.members) for group in stage.wave)
        lowest = np.concatenate([group.early_stopping.lowest[watched] for group in stage.wave])
        lowest_at = np.concatenate([group.early_stopping.lowest_at[watched] for group in stage.wave])
        best_error, steered = _json_number(self._in_shown_unit(lowest.mean())), lead.steerable()
        log, points, self.points = training.state.log, self.points, []
        log_start, self.log_sent = self.log_sent, len(log)
        pruning = training.state.best and stage.name == StageName.TRAIN
        rows_learnt = epoch * training.training_data.rows.max_train_rows * members
        return TrainingEvent(
            stage=f"prune to {len(stage.inputs)} inputs" if pruning else stage.name,
            unit=self._unit(),
            epoch=epoch,
            epochs=stage.max_epochs,
            seconds=training.state.seconds,
            seconds_left=self._seconds_left(done),
            done=done,
            rows_per_second=rows_learnt / (stage.seconds - stage.wave_started or np.inf),
            points=points,
            best_epoch=None if best_error is None else round(lowest_at.mean()),
            best_error=best_error,
            members=members,
            active=sum(int(group.early_stopping.active.sum()) for group in stage.wave),
            rules=self._nearness(),
            rate=steered.get("rate"),
            momentum=steered.get("momentum"),
            verify_rate=rules.every,
            log=log[log_start:],
            wave=trials[stage.tried - 1].wave + 1 if trials else 1,
            waves=trials[-1].wave + 1 if trials else 1,
            leaderboard=self._leaderboard(),
        )

    def _fraction_done(self, epoch: float, max_minutes: float | None, trials: list[Trial]) -> float | None:
        """How far the stage is towards the nearer of its limits on work and time, if it has either."""
        stage = self.training.stage
        if not stage.running and stage.tried >= len(trials):
            return 1.0
        fractions = []
        if stage.max_epochs:
            of_wave = epoch / stage.max_epochs if stage.running else 1
            work = np.cumsum([0, *(trial.work for trial in trials[stage.tried_by_parent :])])
            started = stage.tried - stage.tried_by_parent
            before = work[max(0, started - len(stage.teams) + stage.finished)]
            fractions.append(
                float(before + of_wave * (work[started] - before)) / work[-1] if trials else of_wave
            )
        if max_minutes:
            fractions.append(stage.seconds / 60 / max_minutes)
        return min(max(fractions), 1.0) if fractions else None

    def _seconds_left(self, done: float | None) -> float | None:
        """The time left for this stage and for any refit after it, which takes about as long."""
        training, stage, data = self.training, self.training.stage, self.training.training_data
        if done is None:
            return None
        settings, whole = training.settings, stage.seconds / done if done else None
        if done < MIN_TIMED_FRACTION and stage.name is not StageName.SEARCH:
            whole = duration.stage_seconds(settings, data.size, data.rows) or whole
        if whole is None:
            return None
        stages = 2 if stage.name is StageName.TRAIN and self.has_refit else 1
        return min(
            whole * (stages - done), max(0, 60 * budget.minutes_left(settings, training.state.seconds))
        )

    def _leaderboard(self) -> dict[str, Any] | None:
        """A new leaderboard if one is due, which is now and then and at the end of each wave."""
        started = time.perf_counter()
        is_due = started >= self.leaderboard_at or (
            self.has_shown_leaderboard and not self.training.stage.running
        )
        if not is_due or self.training.state.ended:
            return None
        leaderboard, now = self.training.leaderboard(), time.perf_counter()
        # The first also fits the baselines, which the report would otherwise have to.
        cost = now - started if self.has_shown_leaderboard else 0
        self.leaderboard_at = now + max(LEADERBOARD_SECONDS, cost / MAX_LEADERBOARD_FRACTION)
        self.has_shown_leaderboard = True
        return leaderboard

    def _nearness(self) -> dict[str, float]:
        """How near each rule is to firing: the active members' mean, or at the end the maximum."""
        stage = self.training.stage
        groups = stage.running or stage.wave
        counted = np.concatenate([group.early_stopping.active | (not stage.running) for group in groups])
        nearness = [group.early_stopping.nearness() for group in groups]
        summary = np.mean if stage.running else np.max
        return {
            key: float(summary(np.concatenate([own[key] for own in nearness])[counted]))
            for key in nearness[0]
        }

    def _scale(self) -> float | None:
        """The spread of a lone number target, by which its error can be shown as an RMS in its units."""
        match self.training.training_data.encoder.targets:
            case [NumberTarget(logged=False) as target]:
                return target.scale.spread
        return None

    def _in_shown_unit(self, errors: Any) -> Any:
        return np.sqrt(2 * errors) * scale if (scale := self._scale()) else errors

    def _unit(self) -> str:
        name = self.training.stage.wave[0].error_name()
        return "RMS" if name == "error" and self._scale() else name


def _last_measurement(group: Group) -> Measurement:
    return Measurement(group.epoch, group.early_stopping.errors, group.nodes())


def _json_number(value: float) -> float | None:
    return float(f"{value:.6g}") if isfinite(value) else None
