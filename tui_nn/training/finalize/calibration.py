"""A model's last choices: its correction, calibration and intervals."""

from dataclasses import replace

import numpy as np

from tui_nn.model import correction
from tui_nn.model.extrapolation import Extrapolation
from tui_nn.model.intervals import Intervals
from tui_nn.model.model import Model
from tui_nn.model.predictions import Predictions
from tui_nn.progress import OnProgress, subrange
from tui_nn.table import NumberTarget
from tui_nn.table.encoding.skip import Skip
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.blending import inverse_temperature
from tui_nn.training.planning.skip import out_of_fold_shift

FOLDS = 5
MANY_ROWS_PER_SLOPE = 100  # With more, a row has no noticeable pull on its own skip.
MIN_SHRINKAGE = 0.01
MAX_EFFECT_ROWS = 5000


class Calibration:
    """Goes by predictions for rows that their members did not learn from."""

    def __init__(
        self, training_data: TrainingData, checked: np.ndarray, voters: np.ndarray, mean: np.ndarray
    ) -> None:
        rows = training_data.rows
        self.training_data, self.positions, self.voters, self.mean = (
            training_data,
            training_data.positions[checked],
            voters,
            mean,
        )
        self.x, self.y, self.weights = rows.x[checked], rows.y[checked], rows.weights[checked]
        self.unlearnt = ~rows.train_mask[:, checked].any(axis=0)
        self.values = training_data.dataset.values.take(self.positions)
        self.correction: np.ndarray | None = None
        # Each skip connection was fitted on all the training rows, which would flatter these predictions.
        self.skip_shift = np.zeros_like(mean)
        for target, head in zip(training_data.encoder.targets, rows.heads, strict=True):
            if isinstance(target, NumberTarget) and target.skip and self._flattered_by(target.skip):
                folds = training_data.dataset.held_back(self.positions, FOLDS, 1 / FOLDS, 0)
                residuals = self.y[:, head.start]
                self.skip_shift[:, head.start] = out_of_fold_shift(target.skip, self.values, residuals, folds)

    def _flattered_by(self, skip: Skip) -> bool:
        has_validation_sample = len(self.training_data.dataset.samples["validation"]) > 0
        return not has_validation_sample and FOLDS < len(self.y) < MANY_ROWS_PER_SLOPE * skip.size

    def _mean(self, model: Model) -> np.ndarray:
        """The out-of-fold mean. The skip's shift is scaled so that shrinkage leaves it whole."""
        mean = self.mean.copy()
        for target, head in zip(model.encoder.targets, self.training_data.rows.heads, strict=True):
            mean[:, head.columns] += self.skip_shift[:, head.columns] / model.combiner.shrinkage.get(
                target.name, 1
            )
        return mean

    def predictions(self, model: Model) -> Predictions:
        return model.combiner.predictions(
            model.encoder, self.values, self.x, self.voters, self._mean(model), self.correction
        )

    def corrected(self, model: Model, on_progress: OnProgress) -> tuple[Model, np.ndarray | None]:
        """The model with its memory, and each table row's own place in that memory, or −1."""
        wanted, training_data = model.settings.ensemble.correction, self.training_data
        if wanted == "off" or (wanted == "auto" and not self.unlearnt.any()):
            return model, None
        kept = np.arange(0, training_data.size, -(-training_data.size // correction.MAX_ROWS))
        x, y = training_data.rows.x[kept], training_data.rows.y[kept]
        memory = correction.memory_of(model, x, y, subrange(on_progress, 0, 0.2))
        own_place = np.full(len(training_data.dataset.values), -1)
        own_place[training_data.positions[kept]] = np.arange(len(kept))
        shift = correction.corrections(
            model, memory, self.x, own_place[self.positions], subrange(on_progress, 0.2, 1)
        )
        before, after = (
            np.square(self.y - mean)[self.unlearnt].sum(axis=1) for mean in (self.mean, self.mean + shift)
        )
        if wanted == "auto" and not correction.clearly_helps(before, after):
            return model, None
        self.correction = shift
        return replace(model, combiner=replace(model.combiner, memory=memory)), own_place

    def calibrated(self, model: Model) -> Model:
        if not len(self.y):
            return model
        calibration, shrinkage = {}, {}
        mean = self.mean if self.correction is None else self.mean + self.correction
        for target, head in zip(model.encoder.targets, self.training_data.rows.heads, strict=True):
            if isinstance(target, NumberTarget):
                outputs, shift = mean[:, head.start], self.skip_shift[:, head.start]
                # A correction cancels the errors of the whole outputs, so those cannot be shrunk.
                if target.skip and self.correction is None:
                    shrinkage[target.name] = _shrinkage(outputs, self.y[:, head.start] - shift, self.weights)
                    outputs = outputs * shrinkage[target.name]
                if target.logged:
                    predicted = self.weights @ target.decode(outputs, self.values)
                    actual = self.weights @ target.actual(self.values)
                    calibration[target.name] = float(actual / predicted) if predicted > 0 else 1.0
            elif model.settings.ensemble.calibrate and model.settings.model == "mlp":
                own = np.s_[:, head.columns]
                calibration[target.name] = inverse_temperature(mean[own], self.y[own], self.weights)
        return replace(model, combiner=replace(model.combiner, calibration=calibration, shrinkage=shrinkage))

    def with_intervals(self, model: Model) -> Model:
        numbers = [target for target in model.encoder.targets if isinstance(target, NumberTarget)]
        if not (numbers and len(self.y)):
            return model
        predictions, level = self.predictions(model), model.settings.decision.interval
        splitter, intervals = self.training_data.dataset.splitter, {}
        latest = None
        if splitter.in_order:
            latest = splitter.units[self.positions] >= np.quantile(
                splitter.units[self.positions], 1 - 1 / FOLDS
            )
        some = slice(None, None, len(self.y) // MAX_EFFECT_ROWS + 1)
        for target in numbers:
            predicted, actual = predictions[target.name].predicted, target.actual(self.values)
            relative = bool(target.logged and (target.level or target.skip))
            if fitted := Intervals.fit(self.x, predicted, actual, level, relative, latest):
                extrapolation = Extrapolation.fit(model.encoder, target, self.values[some], predicted[some])
                intervals[target.name] = replace(fitted, extrapolation=extrapolation)
        return replace(model, combiner=replace(model.combiner, intervals=intervals))


def _shrinkage(outputs: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> float:
    """The least-squares weight of the networks' outputs. Where the truth is linear, they are only noise."""
    energy = weights @ np.square(outputs, dtype=float)
    return float(np.clip(weights @ (outputs * residuals) / energy, MIN_SHRINKAGE, 1)) if energy else 1.0
