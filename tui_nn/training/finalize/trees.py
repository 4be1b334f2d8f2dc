"""Gradient-boosted trees as a baseline, to answer "would trees be better?". They are never members."""

from importlib.util import find_spec

import numpy as np

from tui_nn.settings import InputError

MAX_TREES = 1000
PATIENCE = 30
# The folds share the cores instead, since LightGBM's own threads crawl on a busy machine.
PARAMETERS = {"learning_rate": 0.05, "num_threads": 1, "verbose": -1, "force_col_wise": True}


def check_installed() -> None:
    """Raise `InputError` if LightGBM is missing, so that the user learns it before the training."""
    if not find_spec("lightgbm"):
        raise InputError("trees needs LightGBM. Install it with: pip install 'tui-nn[trees]'")


def tree_outputs(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, classes: int, train: np.ndarray, held: np.ndarray
) -> np.ndarray:
    """LightGBM's numbers [held, 1] or probabilities [held, classes]. `y` is numbers or class codes.

    Like the networks, it stops early by the rows that it is scored on.
    """
    import lightgbm

    objective = {"objective": "multiclass", "num_class": classes} if classes else {"objective": "regression"}
    training, validation = (
        lightgbm.Dataset(x[rows], y[rows], weight=weights[rows]) for rows in (train, held)
    )
    booster = lightgbm.train(
        PARAMETERS | objective,
        training,
        MAX_TREES,
        valid_sets=[validation],
        callbacks=[lightgbm.early_stopping(PATIENCE, verbose=False)],
    )
    return np.reshape(booster.predict(x[held]), (len(held), -1))
