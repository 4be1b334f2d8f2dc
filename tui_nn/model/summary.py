"""What a model keeps of its training rows: each input's distribution, and no row.

Drift compares new rows with it, and Shapley contributions take their background from it, so both work from
a model file.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.model.predictions import ClassPredictions, Predictions, taken
from tui_nn.model.results import Results
from tui_nn.records import stored
from tui_nn.table import Encoder

BACKGROUND_ROWS = 32
QUANTILES = 3 * BACKGROUND_ROWS  # An odd multiple, so that each background row falls on a stored quantile.
MIN_GROUP_ROWS = 5  # A stored value stands for this many rows, so it tells of no single one.
MAX_LEVELS = 100
MAX_ROWS = 20_000  # More would change no figure by much.
MIN_HELD_OUT_ROWS = 30
OTHER = "(other)"


@stored("Distribution")
@dataclass(frozen=True)
class Distribution:
    """A column's histogram.

    There is a bin for each level, or for the numbers up to each cut. Two more follow: one for other levels
    or greater numbers, and one for blanks.
    """

    counts: np.ndarray
    cuts: np.ndarray | None = None  # A date is cut in microseconds from 1970.
    levels: list[str] = field(default_factory=list)
    is_date: bool = False

    @classmethod
    def fit(cls, column: "pd.Series[Any]", with_levels: bool = True) -> Self:
        """The histogram of numbers, dates or a categorical column."""
        if isinstance(column.dtype, pd.CategoricalDtype):
            counts = column.value_counts()
            common = counts[counts >= MIN_GROUP_ROWS].index[: MAX_LEVELS if with_levels else 0]
            bins = cls(np.empty(0), levels=sorted(map(str, common)))
        else:
            bins = cls(np.empty(0), _cuts(_as_numbers(column)), is_date=column.dtype.kind == "M")
        return replace(bins, counts=bins.count(column))

    def count(self, column: "pd.Series[Any]") -> np.ndarray:
        """How many of a column's values fall in each of these bins."""
        points = self.levels if self.cuts is None else self.cuts
        return np.bincount(self.bins(column), minlength=len(points) + 2)

    def bins(self, column: "pd.Series[Any]") -> np.ndarray:
        """The bin of each value."""
        if self.cuts is not None:
            return np.where(column.isna(), len(self.cuts) + 1, self.cuts.searchsorted(_as_numbers(column)))
        categorical = pd.Categorical(column)
        positions = pd.Index(self.levels, dtype="str").get_indexer(categorical.categories.astype("str"))
        other = len(self.levels)
        return np.append(np.where(positions < 0, other, positions), other + 1)[categorical.codes]

    def quantiles(self, fractions: np.ndarray) -> Any:
        """The values below which these fractions of the rows lie. Blanks come last."""
        bins = np.cumsum(self.counts).searchsorted(fractions * self.counts.sum())
        if self.cuts is None:
            return pd.Categorical(np.array([*self.levels, OTHER, None], object)[bins])
        greatest = self.cuts[-1] if len(self.cuts) else np.nan
        numbers = np.append(self.cuts, [greatest, np.nan])[bins]
        return numbers.astype("datetime64[us]") if self.is_date else numbers


@stored("TrainingSummary")
@dataclass(frozen=True)
class TrainingSummary:
    """The distributions of a model's inputs and of its predictions."""

    inputs: dict[str, Distribution]
    predictions: dict[str, Distribution]  # By target.
    ranks: np.ndarray  # [background rows, inputs]: each made-up row's rank in each input.
    moving: list[str]  # The inputs that later rows are bound to differ in, such as the time.

    @classmethod
    def fit(cls, encoder: Encoder, values: pd.DataFrame, results: Results, in_time: bool) -> Self:
        """Summarize the training rows among `values`. `in_time` says that the rows follow time."""
        rng = np.random.default_rng(0)
        train = results.samples["train"]
        rows = values.take(rng.permutation(train if len(train) else results.samples["test"])[:MAX_ROWS])
        inputs = {
            part.name: Distribution.fit(rows[part.name], part.kind != "text") for part in encoder.inputs
        }
        bins = np.column_stack([inputs[name].bins(rows[name]) for name in inputs])
        read = {reading.name for reading in encoder.readings}
        moving = [name for name in inputs if name not in read or (in_time and inputs[name].is_date)]
        return cls(inputs, prediction_distributions(results), _correlated_ranks(bins, rng), moving)

    def background(self) -> pd.DataFrame:
        """Made-up rows with the training rows' distributions, and roughly their correlations."""
        fractions = (self.ranks + 0.5) / len(self.ranks)
        columns = zip(self.inputs.items(), fractions.T, strict=True)
        return pd.DataFrame({name: distribution.quantiles(own) for (name, distribution), own in columns})


def prediction_distributions(results: Results) -> dict[str, Distribution]:
    """Each target's predictions on rows that were not learnt, since those on learnt rows spread further."""
    held_out = np.concatenate([results.samples["validation"], results.samples["test"]])
    predictions: Predictions
    if len(held_out) >= MIN_HELD_OUT_ROWS:
        predictions = taken(results.predictions, held_out)
    else:
        predictions = results.out_of_fold or taken(results.predictions, results.samples["train"])
    return {name: Distribution.fit(column) for name, column in predicted_columns(predictions).items()}


def predicted_columns(predictions: Predictions) -> dict[str, "pd.Series[Any]"]:
    """Each target's predicted numbers or classes."""
    return {
        name: pd.Series(
            pd.Categorical.from_codes(own.predicted, pd.Index(own.classes))
            if isinstance(own, ClassPredictions)
            else own.predicted
        )
        for name, own in predictions.items()
    }


def _as_numbers(column: "pd.Series[Any]") -> np.ndarray:
    if column.dtype.kind != "M":
        return column.to_numpy(float)
    return (column.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "us")


def _cuts(numbers: np.ndarray) -> np.ndarray:
    """Quantiles, each as the mean of a few neighbouring values unless that many rows share it."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    if len(ordered) < MIN_GROUP_ROWS:
        return np.empty(0)
    positions = ((np.arange(QUANTILES) + 0.5) / QUANTILES * len(ordered)).astype(int)
    exact = ordered[positions]
    ties = ordered.searchsorted(exact, "right") - ordered.searchsorted(exact)
    groups = np.lib.stride_tricks.sliding_window_view(ordered, MIN_GROUP_ROWS)
    means = groups[np.clip(positions - MIN_GROUP_ROWS // 2, 0, len(groups) - 1)].mean(axis=1)
    return np.unique(np.where(ties >= MIN_GROUP_ROWS, exact, means))


def _correlated_ranks(bins: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A Latin hypercube from a Gaussian copula. Random sums of all the rows have the rows' correlations."""
    draws = rng.normal(size=(BACKGROUND_ROWS, len(bins))) @ (bins - bins.mean(axis=0))
    return draws.argsort(axis=0).argsort(axis=0).astype(np.uint8)
