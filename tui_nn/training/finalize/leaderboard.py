"""The leaderboard: the validation error of the ensemble, of each recipe and of the baselines.

It is for the first target: a number's RMSE in its own units, or the log loss of classes.
"""

from dataclasses import replace
from math import isfinite
from typing import Any, Self

import numpy as np

from tui_nn.engine.kinds import planner_for
from tui_nn.model.combiner import MIN_PROBABILITY, Combiner, probabilities
from tui_nn.model.predictions import NumberPredictions
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.settings import Settings
from tui_nn.table import NumberTarget
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize import baselines
from tui_nn.training.finalize.blending import Blend
from tui_nn.training.finalize.calibration import calibrated
from tui_nn.training.finalize.validation_rows import ValidationRows
from tui_nn.training.stages.stage import Stage


class Leaderboard:
    """Scores a stage's members as they stand. The `combiner` is calibrated on the `validation` rows."""

    def __init__(
        self, stage: Stage, blend: Blend, validation: ValidationRows, combiner: Combiner, settings: Settings
    ) -> None:
        self.stage, self.blend, self.validation = stage, blend, validation
        self.combiner, self.settings = combiner, settings
        self.target = validation.data.encoder.targets[0]
        self.actual: np.ndarray = self.target.actual(validation.values)

    @classmethod
    def of(cls, stage: Stage, data: TrainingData, settings: Settings) -> Self:
        """Blend and calibrate the members, as the end of training would now."""
        blend = Blend.of(stage, data, settings, no_progress)
        validation = ValidationRows.of(data, blend.out_of_fold)
        return cls(
            stage, blend, validation, calibrated(Combiner(blend.weights), validation, settings), settings
        )

    def recipes(self) -> list[dict[str, Any]]:
        """An entry for each of the stage's recipes, in its order."""
        planner, validation = planner_for(self.settings), self.validation
        entries = []
        for index, (team, weight) in enumerate(zip(self.stage.teams, self.blend.weights, strict=True)):
            alone = replace(validation, mean=self.blend.recipes[index].mean[validation.rows], correction=None)
            is_training = any(group.early_stopping.running for group in team)
            entries.append(
                {
                    "name": planner.describe(self.stage.recipes[index], team[0]),
                    "error": self._member_error(alone),
                    "weight": float(weight),
                    "status": "training" if is_training else "done" if weight else "dropped",
                }
            )
        return entries

    def summary(self, trees: bool = False, on_progress: OnProgress = no_progress) -> dict[str, Any]:
        """The whole board, as events and reports hold it. It also lists the recipes dropped earlier."""
        data, name = self.validation.data, self.target.name
        on_linear, on_trees = split_progress(on_progress, 1, 10 if trees else 0)
        outputs = {
            "constant": baselines.constant_outputs(data, self.target),
            "linear": baselines.linear_outputs(data, on_linear)[name],
        }
        if trees:
            outputs["trees"] = baselines.trees_outputs(data, on_trees)
        entries = self.recipes() + self.stage.dropped
        return {
            "target": name,
            "metric": "RMSE" if isinstance(self.target, NumberTarget) else "log loss",
            "ensemble": self._member_error(self.validation),
            "recipes": sorted(
                entries, key=lambda entry: np.inf if entry["error"] is None else entry["error"]
            ),
            "baselines": {kind: self._error(own[self.validation.rows]) for kind, own in outputs.items()},
        }

    def _member_error(self, validation: ValidationRows) -> float | None:
        predictions = validation.predictions(self.combiner)[self.target.name]
        if isinstance(predictions, NumberPredictions):
            return self._error(predictions.predicted[:, None])
        return self._error(predictions.probabilities)

    def _error(self, outputs: np.ndarray) -> float | None:
        """The RMSE of numbers [rows, 1], or the log loss of [rows, classes]. None if it overflows."""
        if isinstance(self.target, NumberTarget):
            error = np.sqrt(np.mean(np.square(outputs[:, 0] - self.actual)))
        else:
            # The extra column is for a class that no training row has.
            given = np.pad(probabilities(outputs, 1), [(0, 0), (0, 1)], constant_values=MIN_PROBABILITY)
            error = -np.log(given[np.arange(len(outputs)), self.actual]).mean()
        return float(error) if isfinite(error) else None
