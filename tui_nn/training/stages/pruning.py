"""Input pruning: drop the least sensitive input, train again, and keep the best set."""

from itertools import pairwise

import numpy as np

from tui_nn.training.data import TrainingData
from tui_nn.training.stages.stage import Stage

MAX_ROWS = 2000  # Enough to rank the inputs.
MAX_SINGLY = 20  # With more inputs than this, a tenth go at a time.
MAX_ERROR_RATIO = 1.25  # Past this many times the lowest error, dropping more will not bring it back.


def survivors(stage: Stage, data: TrainingData) -> list[str]:
    """The inputs of the next round: all but those that move the outputs least when held at their mean."""
    x = data.rows.x[:: data.rows.row_count // MAX_ROWS + 1]

    def mean_outputs(features: np.ndarray) -> np.ndarray:
        return np.concatenate([group.kept().outputs(features) for group in stage.groups]).mean(axis=0)

    usual, sensitivity = mean_outputs(x), {}
    for part, (start, end) in zip(data.encoder.inputs, pairwise(data.encoder.edges), strict=True):
        held = x.copy()
        held[:, start:end] = x[:, start:end].mean(axis=0)
        sensitivity[part.name] = np.square(mean_outputs(held) - usual).mean()
    rising = sorted(sensitivity, key=lambda name: sensitivity[name])
    return sorted(rising[_dropped(len(rising)) :])


def rounds_left(inputs: int) -> int:
    """The most rounds that pruning can take, the one with so many inputs included."""
    return 1 if inputs <= 1 else 1 + rounds_left(inputs - _dropped(inputs))


def _dropped(inputs: int) -> int:
    return 1 if inputs <= MAX_SINGLY else inputs // 10
