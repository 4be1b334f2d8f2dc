"""A target's predictions for the rows that were not learnt, beside those rows' cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.model import ClassPredictions, Model, NumberPredictions, Results, taken
from tui_nn.model.predictions import joined
from tui_nn.scores.uncertainty import of_fraction, of_mean
from tui_nn.settings import InputError
from tui_nn.table import Table
from tui_nn.table.expressions import Scope


@dataclass(frozen=True)
class HeldOut:
    """Test and validation rows, and training rows as predicted by the members that held them back."""

    rows: np.ndarray  # In the table.
    scope: Scope  # Of these rows alone.
    inputs: list[str]
    actual: np.ndarray
    predictions: NumberPredictions | ClassPredictions
    positive: int | None  # The rarer of two classes.
    units: np.ndarray | None  # Each row's subject, if rows of one subject are not independent.

    @classmethod
    def of(cls, model: Model, results: Results, table: Table, target: str) -> Self:
        """`table` is the one that `results` are of, with its derived columns."""
        samples = results.samples
        rows = (
            samples["unseen"] if "unseen" in samples else np.union1d(samples["validation"], samples["test"])
        )
        rows = np.setdiff1d(rows, samples["train"]).astype(np.intp)
        predictions = taken(results.predictions[target], rows)
        if results.out_of_fold:
            rows = np.concatenate([rows, results.out_of_fold_rows])
            predictions = joined([predictions, results.out_of_fold[target]])
        if not len(rows):
            raise InputError(
                "Errors need labelled rows that the model did not learn. Give it a file of some."
            )
        order = np.argsort(rows)
        rows, predictions = rows[order], taken(predictions, order)
        scope = Scope(table.take(rows), model.settings.data)
        inputs = [column for part in model.encoder.inputs if (column := table.match(part.name))]
        subject = model.subject or model.settings.split.column
        by_subject = model.report["split"].get("by") == "subject" and table.match(subject)
        units = pd.factorize(np.array(table.text(by_subject, rows)))[0] if by_subject else None
        return cls(
            rows,
            scope,
            inputs,
            results.actual[target][rows],
            predictions,
            model.positive_class(target),
            units,
        )

    @property
    def is_number(self) -> bool:
        """Whether the target is a number."""
        return isinstance(self.predictions, NumberPredictions)

    @cached_property
    def losses(self) -> np.ndarray:
        """Each row's absolute error, or 1 where its class was missed."""
        if self.is_number:
            return np.abs(self.predictions.predicted - self.actual)
        return (self.predictions.predicted != self.actual).astype(float)

    @cached_property
    def biases(self) -> np.ndarray:
        """How much too high each prediction is: the number, or the positive or predicted class's chance."""
        if isinstance(self.predictions, NumberPredictions):
            return self.predictions.predicted - self.actual
        classes = self.predictions.predicted if self.positive is None else self.positive
        return self.predictions.probabilities[np.arange(len(self.rows)), classes] - (self.actual == classes)

    def figures(self, inside: np.ndarray) -> dict[str, Any]:
        """The count, error, bias and the error's 95% margin of the rows that a mask marks."""
        losses, units = self.losses[inside], None if self.units is None else self.units[inside]
        margin = of_mean(losses, units) if self.is_number else of_fraction(losses, units)
        return {
            "rows": len(losses),
            "error": float(losses.mean()),
            "bias": float(self.biases[inside].mean()),
            "margin": margin,
        }
