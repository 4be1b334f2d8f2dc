"""Which number targets are learnt as logarithms."""

import numpy as np

from tui_nn.settings import Settings
from tui_nn.table import Dataset

LONG_TAIL = 3.0  # skewness; with less, the logarithm gave no better RMS in the target's own units


def logged_targets(dataset: Dataset, settings: Settings) -> list[str]:
    numbers = [name for name, kind in dataset.targets.items() if kind == "number"]
    if settings.data.target_transform == "auto" and not dataset.series:  # a series judges by its own drift
        train = dataset.samples["train"]
        return [name for name in numbers if _multiplies(dataset.values[name].to_numpy()[train])]
    return numbers if settings.data.target_transform == "log" else []


def _multiplies(values: np.ndarray) -> bool:
    """Whether the values are positive, with a long tail that the logarithm takes away."""
    return bool(values.min() > 0 and _skewness(values) > max(LONG_TAIL, 3 * abs(_skewness(np.log(values)))))


def _skewness(values: np.ndarray) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))
