"""Input pruning: drop the least sensitive input, train again, and keep the best set."""

import numpy as np

from tui_nn.training.data import TrainingData
from tui_nn.training.stages.stage import Stage

MAX_ROWS = 2000
ONE_BY_ONE = 20  # with more inputs than this, a tenth go at a time
HOPELESS = 1.25  # times the lowest validation error: dropping more will not bring it back


def survivors(stage: Stage, training_data: TrainingData) -> list[str]:
    """Sensitivity is how far the outputs move when an input is held at its mean."""
    x = training_data.rows.x[:: training_data.rows.row_count // MAX_ROWS + 1]

    def outputs(inputs: np.ndarray) -> np.ndarray:
        return np.concatenate([group.kept().outputs(inputs) for group in stage.groups]).mean(axis=0)

    usual, sensitivity, end = outputs(x), {}, 0
    for column in training_data.encoder.inputs:
        own, end = np.s_[:, end : end + column.width], end + column.width
        held = x.copy()
        held[own] = x[own].mean(axis=0)
        sensitivity[column.name] = np.square(outputs(held) - usual).mean()
    return sorted(sorted(sensitivity, key=sensitivity.__getitem__)[_dropped(len(sensitivity)) :])


def rounds_left(inputs: int) -> int:
    """The most rounds that pruning can take, the one with so many inputs included."""
    return 1 if inputs <= 1 else 1 + rounds_left(inputs - _dropped(inputs))


def _dropped(inputs: int) -> int:
    return 1 if inputs <= ONE_BY_ONE else inputs // 10
