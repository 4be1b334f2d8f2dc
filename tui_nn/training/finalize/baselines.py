"""Fit the baselines, on all the training rows and out of fold."""

import numpy as np

from tui_nn.model.baselines import Baselines
from tui_nn.progress import OnProgress, counted
from tui_nn.scores import Linear
from tui_nn.table import NumberTarget
from tui_nn.training.data import TrainingData

FOLDS = 5
MAX_CELLS = 4_000_000  # This bounds the copy of the features that a baseline is fitted on.
MIN_ROWS = 2000


def fit_baselines(data: TrainingData, among: np.ndarray) -> dict[str, Baselines]:
    """Each target's baselines, from these encoded rows."""
    rows, encoder, table = data.rows, data.encoder, data.dataset.values
    max_rows = max(MIN_ROWS, MAX_CELLS // rows.x.shape[1])
    some = np.sort(np.random.default_rng(0).permutation(among)[:max_rows])
    values = table.take(data.positions[some])
    x = encoder.unsquashed(rows.x[some], values)
    baselines = {}
    for target, head in zip(encoder.targets, rows.heads, strict=True):
        actual: np.ndarray = target.actual(table[[target.name]].take(data.positions[among]))
        weights, y = rows.weights[among].astype(float), rows.y[some, head.columns]
        constant = (
            np.bincount(actual, weights).argmax() if head.classes else np.average(actual, weights=weights)
        )
        if isinstance(target, NumberTarget) and not target.level:
            y = target.actual(values)[:, None]
        linear = Linear.fit(x, y, head.classes, np.arange(len(some)), rows.weights[some])
        baselines[target.name] = Baselines(float(constant), linear, unsquashed=True)
    return baselines


def linear_out_of_fold(
    data: TrainingData, costs: dict[str, float], on_progress: OnProgress
) -> dict[str, np.ndarray]:
    """For every training row, what a linear model that did not learn from it predicts."""
    dataset, encoder, train = (
        data.dataset,
        data.encoder,
        data.dataset.samples["train"],
    )
    predicted = {
        name: np.zeros(len(train), float if kind == "number" else int)
        for name, kind in dataset.targets.items()
    }
    for held in counted(dataset.held_back(train, FOLDS, 1 / FOLDS, 0), on_progress):
        baselines = fit_baselines(data, np.flatnonzero(~held))
        x, values = data.rows.x[held], dataset.values.take(train[held])
        for target in encoder.targets:
            predicted[target.name][held] = baselines[target.name].predict(encoder, target, x, values, costs)
    return predicted
