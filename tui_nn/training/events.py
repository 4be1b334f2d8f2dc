"""Progress events: small, immutable and plain enough for JSON."""

from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np

from tui_nn.engine.rounds import Group, Measurement
from tui_nn.table import NumberTarget
from tui_nn.training.stages.names import StageName
from tui_nn.training.training import Training

Point = list[float | None]
"""Epoch; mean training error; mean validation error; least and greatest watched error; mean nodes."""
MAX_POINTS = 40  # of one round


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


class Observer:
    """Gathers what happens in rounds until the next event."""

    def __init__(self, training: Training) -> None:
        self.training = training
        self.points: list[Point] = []
        self.log_sent = len(training.state.log)

    def add(self, measurements: list[list[Measurement]]) -> None:
        """One round's measurements for each group. A group that has stopped holds its last errors."""
        groups, longest = self.training.stage.groups, max(measurements, key=len)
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
            # Errors are pooled before any root is taken, as they are for the best.
            figures = self._in_shown_unit(np.array([*errors.mean(axis=1), watched.min(), watched.max()]))
            self.points.append([longest[index].epoch, *map(_json_number, [*figures, nodes.mean()])])

    def event(self) -> TrainingEvent:
        """The next event. It takes the points and log lines gathered since the last."""
        training, stage = self.training, self.training.stage
        lead = max(stage.groups, key=lambda group: (group.epoch, group.step))
        epoch, rules = lead.epoch + lead.step / lead.steps_per_pass, lead.early_stopping.rules
        done = self._fraction_done(epoch, rules.limits.get("max_minutes"))
        watched = rules.watched[-1]
        members = sum(len(group.members) for group in stage.groups)
        lowest = np.concatenate([group.early_stopping.lowest[watched] for group in stage.groups])
        lowest_at = np.concatenate([group.early_stopping.lowest_at[watched] for group in stage.groups])
        best_error, steered = _json_number(self._in_shown_unit(lowest.mean())), lead.steerable()
        log, points, self.points = training.state.log, self.points, []
        log_start, self.log_sent = self.log_sent, len(log)
        pruning = training.state.best and stage.name == StageName.TRAIN
        return TrainingEvent(
            stage=f"prune to {len(stage.inputs)} inputs" if pruning else stage.name,
            unit=self._unit(),
            epoch=epoch,
            epochs=stage.max_epochs,
            seconds=training.state.seconds,
            seconds_left=stage.seconds * (1 - done) / done if done else None,
            done=done,
            rows_per_second=epoch
            * training.training_data.rows.max_train_rows
            * members
            / (stage.seconds or np.inf),
            points=points,
            best_epoch=None if best_error is None else round(lowest_at.mean()),
            best_error=best_error,
            members=members,
            active=sum(int(group.early_stopping.active.sum()) for group in stage.groups),
            rules=self._nearness(),
            rate=steered.get("rate"),
            momentum=steered.get("momentum"),
            verify_rate=rules.every,
            log=log[log_start:],
        )

    def _fraction_done(self, epoch: float, max_minutes: float | None) -> float | None:
        """How far the stage is towards the nearer of its limits on epochs and time, if it has either."""
        stage = self.training.stage
        if not stage.running:
            return 1.0
        fractions = []
        if stage.max_epochs:
            fractions.append(epoch / stage.max_epochs)
        if max_minutes:
            fractions.append(stage.seconds / 60 / max_minutes)
        return min(max(fractions), 1.0) if fractions else None

    def _nearness(self) -> dict[str, float]:
        """How near each rule is to firing: the active members' mean, or at the end the maximum."""
        stage = self.training.stage
        groups = stage.running or stage.groups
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
        name = self.training.stage.groups[0].error_name()
        return "RMS" if name == "error" and self._scale() else name


def _last_measurement(group: Group) -> Measurement:
    return Measurement(group.epoch, group.early_stopping.errors, group.nodes())


def _json_number(value: float) -> float | None:
    return float(f"{value:.6g}") if isfinite(value) else None
