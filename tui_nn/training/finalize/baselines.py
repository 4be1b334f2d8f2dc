"""Fit the baselines, on all the training rows and out of fold."""

import numpy as np

from tui_nn.model.baselines import Baselines
from tui_nn.progress import OnProgress, counted
from tui_nn.scores import Linear
from tui_nn.table import NumberTarget, Target
from tui_nn.threads import ahead
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize import trees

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
        actual: np.ndarray = _actual(data, target)[among]
        weights, y = rows.weights[among].astype(float), rows.y[some, head.columns]
        constant = (
            np.bincount(actual, weights).argmax() if head.classes else np.average(actual, weights=weights)
        )
        if isinstance(target, NumberTarget) and not target.level:
            y = target.actual(values)[:, None]
        linear = Linear.fit(x, y, head.classes, np.arange(len(some)), rows.weights[some])
        baselines[target.name] = Baselines(float(constant), linear, unsquashed=True)
    return baselines


def constant_outputs(data: TrainingData, target: Target) -> np.ndarray:
    """For every encoded row, the training rows' mean [rows, 1] or their class frequencies [rows, classes]."""
    actual, weights = _actual(data, target)[: data.size], data.rows.weights[: data.size]
    if isinstance(target, NumberTarget):
        constant = np.average(actual, weights=weights)
    else:
        constant = np.bincount(actual, weights, target.width) / weights.sum()
    return np.broadcast_to(constant, (data.rows.row_count, target.width))


def linear_outputs(data: TrainingData, on_progress: OnProgress) -> dict[str, np.ndarray]:
    """Each target's numbers [rows, 1] or probabilities, from linear models that did not learn the row."""

    def fit_folds() -> dict[str, np.ndarray]:
        encoder = data.encoder
        outputs = {target.name: np.zeros((data.rows.row_count, target.width)) for target in encoder.targets}
        folds = _folds(data)
        fitted = ahead(lambda fold: fit_baselines(data, fold[0]), folds)
        for (_, held), baselines in zip(counted(folds, on_progress), fitted, strict=True):
            x, values = data.rows.x[held], data.dataset.values.take(data.positions[held])
            for target in encoder.targets:
                baseline = baselines[target.name]
                if isinstance(target, NumberTarget):
                    outputs[target.name][held, 0] = baseline.predict(encoder, target, x, values, {})
                else:
                    outputs[target.name][held] = baseline.linear.outputs(encoder.unsquashed(x, values))
        return outputs

    return data.rows.derived("linear baseline", fit_folds)


def trees_outputs(data: TrainingData, on_progress: OnProgress) -> np.ndarray:
    """As `linear_outputs`, for the first target and from boosted trees."""
    rows, target = data.rows, data.encoder.targets[0]
    classes = 0 if isinstance(target, NumberTarget) else target.width
    # Trees cannot follow a series' drift, so they too learn the change from each row's level.
    values = data.dataset.values.take(data.positions)
    relative = isinstance(target, NumberTarget) and target.level is not None
    y = rows.y[:, 0] if relative else _actual(data, target)
    outputs = np.zeros((rows.row_count, target.width))
    folds = _folds(data)
    fitted = ahead(lambda fold: trees.tree_outputs(rows.x, y, rows.weights, classes, *fold), folds)
    for (_, held), own in zip(counted(folds, on_progress), fitted, strict=True):
        outputs[held] = own
    if isinstance(target, NumberTarget) and relative:
        outputs[:, 0] = target.decode(outputs[:, 0].astype(np.float32), values)
    return outputs


def _folds(data: TrainingData) -> list[tuple[np.ndarray, np.ndarray]]:
    """Encoded rows to fit on and to predict: the training and validation samples, or else folds."""
    if data.size < data.rows.row_count:
        return [(np.arange(data.size), np.arange(data.size, data.rows.row_count))]
    folds = data.dataset.held_back(data.positions, FOLDS, 1 / FOLDS, 0)
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in folds]


def _actual(data: TrainingData, target: Target) -> np.ndarray:
    return target.actual(data.dataset.values[[target.name]].take(data.positions))
