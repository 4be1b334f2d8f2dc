"""A model's predictions for a table beside the truth: all that the result screens need."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model.predictions import Predictions
from tui_nn.model.predictor import Predictor
from tui_nn.model.quoting import quoted_sample
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress
from tui_nn.records import stored


@stored("Results", predictions="estimates", out_of_fold="held_back", out_of_fold_rows="held_back_rows")
@dataclass(frozen=True)
class Results:
    """Every row of a scored table, with its sample, its true values and its predictions."""

    samples: dict[str, np.ndarray]  # The rows of each sample.
    actual: dict[str, np.ndarray]  # By target: numbers, NaN for a blank; or class codes, −1 for a blank.
    predictions: Predictions
    order: np.ndarray  # The rows in time order.
    out_of_fold: Predictions | None = None  # For `out_of_fold_rows`, which some member held back.
    out_of_fold_rows: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    # For SFAM, the training rows that equal a row of another class.
    conflicts: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def quoted_sample(self) -> str:
        """The sample whose scores say most about new rows."""
        return quoted_sample(name for name, rows in self.samples.items() if len(rows))

    @classmethod
    def of(
        cls,
        model: Predictor,
        values: pd.DataFrame,
        samples: dict[str, np.ndarray],
        on_progress: OnProgress,
        leave_out: np.ndarray | None = None,
    ) -> "Results":
        """Predict the rows. `leave_out` is as for `Predictor.predict_values`."""
        actual = {target.name: target.actual(values) for target in model.encoder.targets}
        return cls(
            samples, actual, model.predict_values(values, leave_out, on_progress), np.arange(len(values))
        )

    @classmethod
    def load(cls, path: Path) -> "Results":
        """Read a run's results file."""
        return archive.load(cls, path, "results file")

    def save(self, path: Path) -> None:
        """Write a run's results file."""
        archive.save(self, path)
