"""A model's last choices: its correction, calibration and intervals."""

from dataclasses import replace

import numpy as np

from tui_nn.model import correction
from tui_nn.model.blending import calibrating_power
from tui_nn.model.estimates import Estimates
from tui_nn.model.intervals import Intervals
from tui_nn.model.material import Material
from tui_nn.model.model import Model
from tui_nn.table import NumberTarget, OnProgress, stretch


class Judge:
    """Goes by predictions for rows that their members did not learn from."""

    def __init__(self, material: Material, checked: np.ndarray, voters: np.ndarray, mean: np.ndarray) -> None:
        rows = material.rows
        self.material, self.places, self.voters, self.mean = material, material.places[checked], voters, mean
        self.x, self.y, self.weights = rows.x[checked], rows.y[checked], rows.weights[checked]
        self.unlearnt = ~rows.learned[:, checked].any(axis=0)
        self.values = material.dataset.outcomes(self.places)
        self.correction: np.ndarray | None = None

    def estimates(self, model: Model) -> Estimates:
        return model.combiner.estimates(
            model.encoder, self.values, self.x, self.voters, self.mean, self.correction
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
        calibration, mean = {}, self.mean if self.correction is None else self.mean + self.correction
        for target, head in zip(model.encoder.targets, self.material.rows.heads, strict=True):
            if isinstance(target, NumberTarget):
                if target.logged:
                    predicted = target.decode(mean[:, head.start], self.values).mean()
                    calibration[target.name] = (
                        float(target.actual(self.values).mean() / predicted) if predicted > 0 else 1.0
                    )
            elif model.settings.ensemble.calibrate and model.settings.model == "mlp":
                own = np.s_[:, head.columns]
                calibration[target.name] = calibrating_power(mean[own], self.y[own], self.weights)
        return replace(model, combiner=replace(model.combiner, calibration=calibration))

    def with_intervals(self, model: Model) -> Model:
        numbers = [target for target in model.encoder.targets if isinstance(target, NumberTarget)]
        if not (numbers and len(self.y)):
            return model
        estimates, level = self.estimates(model), model.settings.decision.interval
        fitted = {
            target.name: Intervals.fit(
                self.x,
                estimates[target.name].predicted,
                target.actual(self.values),
                level,
                relative=bool(target.logged and target.level),
            )
            for target in numbers
        }
        intervals = {name: found for name, found in fitted.items() if found}
        return replace(model, combiner=replace(model.combiner, intervals=intervals))
