"""Permutation importance: how much the squared error rises when one input's values are shuffled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.permutation import swappers
from tui_nn.blas import one_blas_thread
from tui_nn.model import Model, NumberPredictions, Predictions
from tui_nn.progress import OnProgress, counted, in_turn
from tui_nn.reporting.formatting import Section, percent
from tui_nn.scores.uncertainty import of_mean
from tui_nn.table import LagInput, Target, Values

MAX_ROWS = 3000
MAX_SHUFFLES = 12  # A small sample is shuffled several times, to make up MAX_ROWS.
BLOCK_ROWS = 750  # The members' first layers for a block stay in memory.


@dataclass(frozen=True)
class Importance:
    """Each input's share of the rise in error, measured on `rows` rows of `sample`."""

    shares: dict[str, float]  # Largest first, and summing to 1.
    sample: str
    rows: int
    margins: dict[str, float]  # Half the width of each share's 95% interval.

    def section(self) -> Section:
        """The shares as text."""
        grid = [["input", "share"], *([name, percent(share)] for name, share in self.shares.items())]
        remarks = [
            f"Shares of the rise in error when an input is shuffled among {self.rows:,} {self.sample} rows.",
            "This shows what the model uses, which need not be a cause.",
        ]
        return Section("Importance", grid, remarks)


def importance(
    model: Model, values: pd.DataFrame, sample: str, rows: np.ndarray, on_progress: OnProgress
) -> Importance:
    """Measure it on these `rows` of `values`, which are from the sample of that name."""
    rows = np.random.default_rng(model.settings.seed).permutation(rows)[:MAX_ROWS]
    shuffles = min(MAX_ROWS // len(rows), MAX_SHUFFLES)
    own = values.take(np.tile(rows, shuffles))
    donors = values.take(np.concatenate([np.roll(rows, shift) for shift in range(1, shuffles + 1)]))
    with one_blas_thread():
        before, *after = _errors(model, own, donors, on_progress)
    row_rises = [(errors - before).reshape(shuffles, -1).mean(axis=0) for errors in after]
    rises = np.array([_discounted(own) for own in row_rises])
    shares = rises / rises.sum() if rises.any() else np.full(len(rises), 1 / len(rises))
    margins = np.array([of_mean(own) or 0 for own in row_rises]) / (rises.sum() or 1)
    names = {model.encoder.inputs[each].name: each for each in np.argsort(-shares, kind="stable")}
    return Importance(
        shares={name: float(shares[position]) for name, position in names.items()},
        sample=sample,
        rows=len(rows),
        margins={name: float(margins[position]) for name, position in names.items()},
    )


def _discounted(rises: np.ndarray) -> float:
    """The mean rise, shrunk if chance could explain it. Otherwise noise would get a share too."""
    mean, margin = float(rises.mean()), of_mean(rises) or 0
    return mean / (1 + (margin / mean) ** 2) if mean > 0 else 0


def _errors(model: Model, own: pd.DataFrame, donors: pd.DataFrame, on_progress: OnProgress) -> np.ndarray:
    """Each row's error [1 + inputs, rows]: as it is, and then with each input in turn from its donor.

    It is the squared error of the number or of the probabilities, relative to the target's variance.
    """
    actual = {target.name: _actual_outputs(target, own) for target in model.encoder.targets}
    variances = {name: each.var(axis=0).sum() or 1 for name, each in actual.items()}
    errors = np.zeros((1 + len(model.encoder.inputs), len(own)))
    for start, on_block in in_turn(range(0, len(own), BLOCK_ROWS), on_progress):
        rows = slice(start, start + BLOCK_ROWS)
        trials = _permuted_predictions(model, own.iloc[rows], donors.iloc[rows], on_block)
        for error, predictions in zip(errors[:, rows], trials, strict=True):
            for name, found in predictions.items():
                outputs = (
                    found.predicted[:, None] if isinstance(found, NumberPredictions) else found.probabilities
                )
                error += np.square(actual[name][rows] - outputs).sum(axis=1) / variances[name]
    return errors


def _actual_outputs(target: Target, values: pd.DataFrame) -> np.ndarray:
    """[rows, outputs]: the number, or the class one-hot."""
    actual: np.ndarray = target.actual(values)[:, None]
    return actual if target.kind == "number" else actual == np.arange(target.width)


def _permuted_predictions(
    model: Model, own: pd.DataFrame, donors: pd.DataFrame, on_progress: OnProgress
) -> Iterator[Predictions]:
    """The predictions for the rows as they are, and then with each input in turn taken from the donors."""
    encoder, combiner = model.encoder, replace(model.combiner, intervals={})
    x, donated = encoder.encode(own), encoder.encode(donors)
    members = [each for stack in model.stacks for each in swappers(stack, x, donated)]

    def predict_with(features: np.ndarray, values: Values) -> Predictions:
        outputs = np.concatenate([each.outputs(features) for each in members])
        return combiner.combined(encoder, values, x, outputs)

    outcomes = {str(name): column.values for name, column in encoder.outcomes(own).items()}
    yield predict_with(np.arange(0), outcomes)
    for position, part in enumerate(counted(encoder.inputs, on_progress)):
        if isinstance(part, LagInput):  # It moves the level, to which the target and every lag are relative.
            yield model.predict_values(own.assign(**{part.name: donors[part.name].to_numpy()}))
        else:
            # A skip connection reads the values themselves.
            values = outcomes | {part.name: donors[part.name].values}
            yield predict_with(np.arange(*encoder.edges[position : position + 2]), values)
