"""A model's last choices: its correction, calibration and intervals."""

from dataclasses import replace

import numpy as np

from tui_nn.model import correction
from tui_nn.model.extrapolation import Extrapolation
from tui_nn.model.intervals import Intervals
from tui_nn.model.model import Model
from tui_nn.model.predictions import Estimates
from tui_nn.progress import OnProgress, stretch
from tui_nn.table import NumberTarget
from tui_nn.table.encoding.skip import Skip
from tui_nn.training.data import Material
from tui_nn.training.finalize.blending import calibrating_power
from tui_nn.training.planning.skip import out_of_fold_shift

FOLDS = 5
MANY_ROWS_PER_SLOPE = 100  # With more, a row has no noticeable pull on its own skip.
MIN_SHRINKAGE = 0.01
MAX_EFFECT_ROWS = 5000


class Judge:
    """Goes by predictions for rows that their members did not learn from."""

    def __init__(self, material: Material, checked: np.ndarray, voters: np.ndarray, mean: np.ndarray) -> None:
        rows = material.rows
        self.material, self.places, self.voters, self.mean = material, material.places[checked], voters, mean
        self.x, self.y, self.weights = rows.x[checked], rows.y[checked], rows.weights[checked]
        self.unlearnt = ~rows.learned[:, checked].any(axis=0)
        self.values = material.dataset.values.take(self.places)
        self.correction: np.ndarray | None = None
        # Each skip connection was fitted on all the training rows, which would flatter these predictions.
        self.skip_shift = np.zeros_like(mean)
        for target, head in zip(material.encoder.targets, rows.heads, strict=True):
            if isinstance(target, NumberTarget) and target.skip and self._flattered_by(target.skip):
                folds = material.dataset.held_back(self.places, FOLDS, 1 / FOLDS, 0)
                residuals = self.y[:, head.start]
                self.skip_shift[:, head.start] = out_of_fold_shift(target.skip, self.values, residuals, folds)

    def _flattered_by(self, skip: Skip) -> bool:
        has_validation_sample = len(self.material.dataset.samples["validation"]) > 0
        return not has_validation_sample and FOLDS < len(self.y) < MANY_ROWS_PER_SLOPE * skip.size

    def _mean(self, model: Model) -> np.ndarray:
        """The out-of-fold mean. The skip's shift is scaled so that shrinkage leaves it whole."""
        mean = self.mean.copy()
        for target, head in zip(model.encoder.targets, self.material.rows.heads, strict=True):
            mean[:, head.columns] += self.skip_shift[:, head.columns] / model.combiner.shrinkage.get(
                target.name, 1
            )
        return mean

    def estimates(self, model: Model) -> Estimates:
        return model.combiner.estimates(
            model.encoder, self.values, self.x, self.voters, self._mean(model), self.correction
        )

    def corrected(self, model: Model, on_progress: OnProgress) -> tuple[Model, np.ndarray | None]:
        """The model with its memory, and each table row's own place in that memory, or −1."""
        wanted, material = model.settings.ensemble.correction, self.material
        if wanted == "off" or (wanted == "auto" and not self.unlearnt.any()):
            return model, None
        kept = np.arange(0, material.size, -(-material.size // correction.MOST_ROWS))
        x, y = material.rows.x[kept], material.rows.y[kept]
        memory = correction.memory_of(model, x, y, stretch(on_progress, 0, 0.2))
        own_place = np.full(len(material.dataset.values), -1)
        own_place[material.places[kept]] = np.arange(len(kept))
        shift = correction.corrections(
            model, memory, self.x, own_place[self.places], stretch(on_progress, 0.2, 1)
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
        for target, head in zip(model.encoder.targets, self.material.rows.heads, strict=True):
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
                calibration[target.name] = calibrating_power(mean[own], self.y[own], self.weights)
        return replace(model, combiner=replace(model.combiner, calibration=calibration, shrinkage=shrinkage))

    def with_intervals(self, model: Model) -> Model:
        numbers = [target for target in model.encoder.targets if isinstance(target, NumberTarget)]
        if not (numbers and len(self.y)):
            return model
        estimates, level = self.estimates(model), model.settings.decision.interval
        dealer, intervals = self.material.dataset.dealer, {}
        latest = None
        if dealer.in_order:
            latest = dealer.units[self.places] >= np.quantile(dealer.units[self.places], 1 - 1 / FOLDS)
        some = slice(None, None, len(self.y) // MAX_EFFECT_ROWS + 1)
        for target in numbers:
            predicted, actual = estimates[target.name].predicted, target.actual(self.values)
            relative = bool(target.logged and (target.level or target.skip))
            if fitted := Intervals.fit(self.x, predicted, actual, level, relative, latest):
                extrapolation = Extrapolation.fit(model.encoder, target, self.values[some], predicted[some])
                intervals[target.name] = replace(fitted, extrapolation=extrapolation)
        return replace(model, combiner=replace(model.combiner, intervals=intervals))


def _shrinkage(outputs: np.ndarray, residuals: np.ndarray, weights: np.ndarray) -> float:
    """The least-squares weight of the networks' outputs. Where the truth is linear, they are only noise."""
    energy = weights @ np.square(outputs, dtype=float)
    return float(np.clip(weights @ (outputs * residuals) / energy, MIN_SHRINKAGE, 1)) if energy else 1.0
