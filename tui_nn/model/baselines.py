"""The baselines that stand beside every score: a constant, and least squares or logistic regression."""

from dataclasses import dataclass

import numpy as np

from tui_nn.model.predictions import decide
from tui_nn.progress import OnProgress, counted
from tui_nn.records import stored
from tui_nn.scores import Linear
from tui_nn.table import ClassTarget, Encoder, NumberTarget, Target, Values
from tui_nn.training.data import TrainingData

FOLDS = 5
MAX_CELLS = 4_000_000  # This bounds the copy of the features that a baseline is fitted on.
MIN_ROWS = 2000


@stored("Rivals", constant="guess")
@dataclass(frozen=True)
class Baselines:
    constant: float  # The training rows' weighted mean, or their commonest class.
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


def fit_baselines(training_data: TrainingData, among: np.ndarray) -> dict[str, Baselines]:
    """Each target's baselines, from these encoded rows."""
    rows, encoder, table = training_data.rows, training_data.encoder, training_data.dataset.values
    max_rows = max(MIN_ROWS, MAX_CELLS // rows.x.shape[1])
    some = np.sort(np.random.default_rng(0).permutation(among)[:max_rows])
    values = table.take(training_data.positions[some])
    x = encoder.unsquashed(rows.x[some], values)
    baselines = {}
    for target, head in zip(encoder.targets, rows.heads, strict=True):
        actual: np.ndarray = target.actual(table[[target.name]].take(training_data.positions[among]))
        weights, y = rows.weights[among].astype(float), rows.y[some, head.columns]
        guess = np.bincount(actual, weights).argmax() if head.classes else np.average(actual, weights=weights)
        if isinstance(target, NumberTarget) and not target.level:
            y = target.actual(values)[:, None]
        linear = Linear.fit(x, y, head.classes, np.arange(len(some)), rows.weights[some])
        baselines[target.name] = Baselines(float(guess), linear, unsquashed=True)
    return baselines


def linear_out_of_fold(
    training_data: TrainingData, costs: dict[str, float], on_progress: OnProgress
) -> dict[str, np.ndarray]:
    """For every training row, what a linear model that did not learn from it predicts."""
    dataset, encoder, train = (
        training_data.dataset,
        training_data.encoder,
        training_data.dataset.samples["train"],
    )
    predicted = {
        name: np.zeros(len(train), float if kind == "number" else int)
        for name, kind in dataset.targets.items()
    }
    for held in counted(dataset.held_back(train, FOLDS, 1 / FOLDS, 0), on_progress):
        baselines = fit_baselines(training_data, np.flatnonzero(~held))
        x, values = training_data.rows.x[held], dataset.values.take(train[held])
        for target in encoder.targets:
            predicted[target.name][held] = baselines[target.name].predict(encoder, target, x, values, costs)
    return predicted
