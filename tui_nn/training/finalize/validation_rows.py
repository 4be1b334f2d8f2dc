"""The rows on which a model's last choices are made, as predicted by members that did not learn them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tui_nn.model.combiner import Combiner
from tui_nn.model.predictions import Predictions
from tui_nn.table import NumberTarget, SeriesSet
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.out_of_fold import OutOfFold
from tui_nn.training.planning.skip import out_of_fold_shift

FOLDS = 5
MANY_ROWS_PER_SLOPE = 100  # With more, a row has no noticeable pull on its own skip connection.


@dataclass(frozen=True)
class ValidationRows:
    """The validation sample, or else the training rows that some member held back. There may be none."""

    data: TrainingData
    rows: np.ndarray  # Among the encoded rows.
    positions: np.ndarray  # In the table.
    values: pd.DataFrame
    x: np.ndarray  # [rows, features]
    y: np.ndarray  # [rows, outputs]
    weights: np.ndarray
    unlearnt: np.ndarray  # Whether no member at all learnt the row.
    voters: np.ndarray  # [voters, rows, outputs]
    mean: np.ndarray  # [rows, outputs]
    skip_shift: np.ndarray  # [rows, outputs]: how far the skip connection moves without the row's fold.
    correction: np.ndarray | None = None  # [rows, outputs]: the associative correction, if one is used.

    @classmethod
    def of(cls, data: TrainingData, out_of_fold: OutOfFold) -> Self:
        """The rows that `out_of_fold` covers."""
        encoded, rows = data.rows, np.flatnonzero(out_of_fold.covered)
        positions = data.positions[rows]
        values, series = data.dataset.values, data.dataset.series
        values = series.without_lags(values) if isinstance(series, SeriesSet) else values
        values, y = values.take(positions), encoded.y[rows]
        return cls(
            data=data,
            rows=rows,
            positions=positions,
            values=values,
            x=encoded.x[rows],
            y=y,
            weights=encoded.weights[rows],
            unlearnt=encoded.train_mask[:, rows].sum(axis=0) == 0,
            voters=out_of_fold.voters[:, rows],
            mean=out_of_fold.mean[rows],
            skip_shift=_skip_shift(data, positions, values, y),
        )

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def corrected_mean(self) -> np.ndarray:
        """The members' mean output, with any associative correction."""
        return self.mean if self.correction is None else self.mean + self.correction

    def predictions(self, combiner: Combiner) -> Predictions:
        """What this combiner makes of the rows' out-of-fold outputs."""
        encoder, mean = self.data.encoder, self.mean.copy()
        for target, head in zip(encoder.targets, self.data.rows.heads, strict=True):
            # The combiner shrinks the whole mean, but the skip's shift must stay as it is.
            shrinkage = combiner.shrinkage.get(target.name, 1)
            mean[:, head.columns] += self.skip_shift[:, head.columns] / shrinkage
        return combiner.predictions(encoder, self.values, self.x, self.voters, mean, self.correction)


def _skip_shift(data: TrainingData, positions: np.ndarray, values: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """How each row's skip connection moves when refitted without its fold, to keep it out of fold too."""
    shift = np.zeros_like(y)
    if len(data.dataset.samples["validation"]):
        return shift
    for target, head in zip(data.encoder.targets, data.rows.heads, strict=True):
        skip = target.skip if isinstance(target, NumberTarget) else None
        if skip and FOLDS < len(y) < MANY_ROWS_PER_SLOPE * skip.size:
            folds = data.dataset.held_back(positions, FOLDS, 1 / FOLDS, 0)
            shift[:, head.start] = out_of_fold_shift(skip, values, y[:, head.start], folds)
    return shift
