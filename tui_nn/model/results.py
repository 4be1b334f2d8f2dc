"""A model's estimates for a table beside the truth: all that the result screens need."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model.model import Model
from tui_nn.model.predictions import Predictions
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress
from tui_nn.records import stored


@stored("Results", predictions="estimates", out_of_fold="held_back", out_of_fold_rows="held_back_rows")
@dataclass
class Results:
    samples: dict[str, np.ndarray]
    actual: dict[str, np.ndarray]  # by target, for every row: numbers (NaN if blank) or class codes (−1)
    predictions: Predictions  # for every row
    order: np.ndarray  # the rows in time order
    # Out-of-fold estimates, for the training rows that some member held back.
    out_of_fold: Predictions | None = None
    out_of_fold_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    # SFAM's equal rows of unequal class.
    conflicts: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    report: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        model: Model,
        values: pd.DataFrame,
        samples: dict[str, np.ndarray],
        on_progress: OnProgress,
        leave_out: np.ndarray | None = None,
    ) -> "Results":
        actual = {target.name: target.actual(values) for target in model.encoder.targets}
        return cls(samples, actual, model.estimate(values, leave_out, on_progress), np.arange(len(values)))

    @classmethod
    def load(cls, path: Path) -> "Results":
        return archive.load(cls, path, "results file")

    def save(self, path: Path) -> None:
        archive.save(self, path)
