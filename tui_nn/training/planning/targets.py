"""Fit the encoder, and choose whether each number target has a logarithm and a skip connection."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tui_nn.settings import Settings
from tui_nn.table import Dataset, Encoder, NumberTarget
from tui_nn.table.encoding.skip import Skip
from tui_nn.table.preparing.roles import with_table_names
from tui_nn.training.planning.skip import fit_skip, out_of_fold_shift

LONG_TAIL = 3.0  # skewness; with less, the logarithm gave no better RMS in the target's own units
MAX_SKIP_CELLS = 1_000_000  # More would take longer, and place the slopes no better.
MIN_SKIP_ROWS = 2000
FOLDS = 5
# A line in the target's own units replaces the logarithm if its squared error is under both of these.
MAX_UNEXPLAINED = 0.2  # Of the target's variance.
MAX_ERROR_RATIO = 0.8  # Of the squared error of a line in logarithms.


def fit_encoder(dataset: Dataset, settings: Settings) -> Encoder:
    """The encoder of the training rows, with a skip connection for each number target that gains by one."""
    encoder = Encoder.fit(dataset, settings, logged_targets(dataset, settings))
    linear_output = settings.mlp.output in ("auto", "identity") and settings.scaling.target == "standardized"
    # A series has its level in place of a skip, and clipped inputs are meant to have no effect further out.
    if not (settings.model == "mlp" and settings.mlp.skip and linear_output):
        return encoder
    if dataset.series or settings.scaling.clip:
        return encoder
    settings = with_table_names(dataset.table, settings)
    targets = tuple(
        _with_skip(target, encoder, dataset, settings) if isinstance(target, NumberTarget) else target
        for target in encoder.targets
    )
    return replace(encoder, targets=targets)


def logged_targets(dataset: Dataset, settings: Settings) -> list[str]:
    """The number targets that are learnt as logarithms."""
    numbers = [name for name, kind in dataset.targets.items() if kind == "number"]
    if settings.data.target_transform == "auto" and not dataset.series:  # A series decides by its drift.
        train = dataset.samples["train"]
        return [name for name in numbers if _multiplies(dataset.values[name].to_numpy()[train])]
    return numbers if settings.data.target_transform == "log" else []


def _with_skip(target: NumberTarget, encoder: Encoder, dataset: Dataset, settings: Settings) -> NumberTarget:
    train = dataset.samples["train"]
    max_rows = max(MIN_SKIP_ROWS, MAX_SKIP_CELLS // encoder.edges[-1])
    rows = np.random.default_rng(settings.seed).permutation(train)[:max_rows]
    values = dataset.values.take(rows)
    weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
    logged = target.logged
    skip = fit_skip(encoder.inputs, values, target.learnt(values), weights, logged)
    if logged and settings.data.target_transform == "auto":
        # The target's long tail may only be that of an input on which it depends linearly.
        actual, folds = target.actual(values), dataset.held_back(rows, FOLDS, 1 / FOLDS, settings.seed)
        if line := fit_skip(encoder.inputs, values, actual, weights, logged=False):
            line_error = np.mean((actual - _out_of_fold(line, values, actual, folds)) ** 2)
            in_logs = _out_of_fold(skip, values, np.log(actual), folds) if skip else np.log(actual.mean())
            log_error = np.mean((actual - np.exp(in_logs)) ** 2)
            if line_error < min(MAX_UNEXPLAINED * actual.var(), MAX_ERROR_RATIO * log_error):
                logged, skip = False, line
    if not skip:
        return target
    known = dataset.values[[target.name, *skip.columns]].take(train)
    return NumberTarget.fit(target.name, known, settings, logged, None, skip)


def _out_of_fold(skip: Skip, values: pd.DataFrame, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    fitted = skip.of(values)
    return fitted + out_of_fold_shift(skip, values, y - fitted, folds)


def _multiplies(values: np.ndarray) -> bool:
    """Whether the values are positive, with a long tail that the logarithm takes away."""
    return bool(values.min() > 0 and _skewness(values) > max(LONG_TAIL, 3 * abs(_skewness(np.log(values)))))


def _skewness(values: np.ndarray) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))
