"""The baselines that stand beside every score: a constant, and least squares or logistic regression."""

from dataclasses import dataclass

import numpy as np

from tui_nn.model.predictions import decide
from tui_nn.progress import OnProgress, counted
from tui_nn.records import stored
from tui_nn.scores import Linear
from tui_nn.table import ClassTarget, Encoder, NumberTarget, Target, Values
from tui_nn.training.data import Material

FOLDS = 5
MAX_CELLS = 4_000_000  # This bounds the copy of the features that a baseline is fitted on.
MIN_ROWS = 2000


@stored("Rivals")
@dataclass(frozen=True)
class Rivals:
    guess: float  # The training rows' weighted mean, or their commonest class.
    linear: Linear
    unsquashed: bool = False  # The linear model takes the values as they are, not the networks' features.

    def predict(
        self, encoder: Encoder, target: Target, x: np.ndarray, values: Values, costs: dict[str, float]
    ) -> np.ndarray:
        """The linear model's numbers or classes, for rows that `encoder` has made `x` of."""
        outputs = self.linear.outputs(encoder.unsquashed(x, values) if self.unsquashed else x)
        if isinstance(target, ClassTarget):
            return decide(outputs, target.classes, costs)
        in_own_units = self.unsquashed and not target.level
        return outputs[:, 0] if in_own_units else target.decode(outputs[:, 0], values)


def fit_rivals(material: Material, among: np.ndarray) -> dict[str, Rivals]:
    """Each target's baselines, from these encoded rows."""
    rows, encoder, table = material.rows, material.encoder, material.dataset.values
    max_rows = max(MIN_ROWS, MAX_CELLS // rows.x.shape[1])
    some = np.sort(np.random.default_rng(0).permutation(among)[:max_rows])
    values = table.take(material.places[some])
    x = encoder.unsquashed(rows.x[some], values)
    rivals = {}
    for target, head in zip(encoder.targets, rows.heads, strict=True):
        actual: np.ndarray = target.actual(table[[target.name]].take(material.places[among]))
        weights, y = rows.weights[among].astype(float), rows.y[some, head.columns]
        guess = np.bincount(actual, weights).argmax() if head.classes else np.average(actual, weights=weights)
        if isinstance(target, NumberTarget) and not target.level:
            y = target.actual(values)[:, None]
        linear = Linear.fit(x, y, head.classes, np.arange(len(some)), rows.weights[some])
        rivals[target.name] = Rivals(float(guess), linear, unsquashed=True)
    return rivals


def linear_out_of_fold(
    material: Material, costs: dict[str, float], on_progress: OnProgress
) -> dict[str, np.ndarray]:
    """For every training row, what a linear model that did not learn from it predicts."""
    dataset, encoder, train = material.dataset, material.encoder, material.dataset.samples["train"]
    predicted = {
        name: np.zeros(len(train), float if kind == "number" else int)
        for name, kind in dataset.targets.items()
    }
    for held in counted(dataset.held_back(train, FOLDS, 1 / FOLDS, 0), on_progress):
        rivals = fit_rivals(material, np.flatnonzero(~held))
        x, values = material.rows.x[held], dataset.values.take(train[held])
        for target in encoder.targets:
            predicted[target.name][held] = rivals[target.name].predict(encoder, target, x, values, costs)
    return predicted
