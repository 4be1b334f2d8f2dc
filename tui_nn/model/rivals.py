"""The simple models that stand beside every score: the trivial guess, and a linear or logistic model."""

from dataclasses import dataclass

import numpy as np

from tui_nn.model.material import Material
from tui_nn.scores import Linear
from tui_nn.table import NumberTarget, OnProgress, Target, Values, counted

FOLDS = 5


@dataclass(frozen=True)
class Rivals:
    guess: float  # the training rows' mean, or their commonest class
    linear: Linear

    def predict(self, target: Target, x: np.ndarray, values: Values) -> np.ndarray:
        """The linear model's numbers or classes."""
        outputs = self.linear.outputs(x)
        return (
            target.decode(outputs[:, 0], values)
            if isinstance(target, NumberTarget)
            else outputs.argmax(axis=1)
        )


def fit_rivals(material: Material, among: np.ndarray) -> dict[str, Rivals]:
    """Each target's rivals, from these encoded rows."""
    rows, known = material.rows, material.dataset.outcomes(material.places[among])
    rivals = {}
    for target, head in zip(material.encoder.targets, rows.heads, strict=True):
        actual: np.ndarray = target.actual(known)
        guess = np.bincount(actual).argmax() if head.classes else actual.mean()
        rivals[target.name] = Rivals(
            float(guess), Linear.fit(rows.x, rows.y[:, head.columns], head.classes, among)
        )
    return rivals


def linear_out_of_fold(material: Material, on_progress: OnProgress) -> dict[str, np.ndarray]:
    """For every training row, what a linear model that did not learn from it predicts."""
    dataset, train = material.dataset, material.dataset.samples["train"]
    predicted = {
        name: np.zeros(len(train), float if kind == "number" else int)
        for name, kind in dataset.targets.items()
    }
    for held in counted(dataset.held_back(train, FOLDS, 1 / FOLDS, 0), on_progress):
        rivals, values = fit_rivals(material, np.flatnonzero(~held)), dataset.outcomes(train[held])
        for target in material.encoder.targets:
            predicted[target.name][held] = rivals[target.name].predict(target, material.rows.x[held], values)
    return predicted
