"""Permutation importance: how much the squared error rises when one input's values are shuffled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.permutation import swappers
from tui_nn.blas import one_blas_thread
from tui_nn.model import Model, NumberPredictions, Predictions
from tui_nn.progress import OnProgress, counted, subrange
from tui_nn.reporting.formatting import Section, percent
from tui_nn.scores.uncertainty import of_mean
from tui_nn.table import Target, Values
from tui_nn.table.encoding.features import LagInput

MAX_ROWS, MAX_SHUFFLES = 3000, 12  # Fewer rows are shuffled more often.
BLOCK_ROWS = 750


@dataclass(frozen=True)
class Importance:
    shares: dict[str, float]  # Falling, and summing to 1.
    sample: str
    rows: int

    def section(self) -> Section:
        grid = [["input", "share"], *([name, percent(share)] for name, share in self.shares.items())]
        remarks = [
            f"Shares of the rise in error when an input is shuffled among {self.rows:,} {self.sample} rows.",
            "This shows what the model uses, which need not be a cause.",
        ]
        return Section("Importance", grid, remarks)


def importance(
    model: Model, values: pd.DataFrame, sample: str, rows: np.ndarray, on_progress: OnProgress
) -> Importance:
    rows = np.random.default_rng(model.settings.seed).permutation(rows)[:MAX_ROWS]
    shuffles = min(MAX_ROWS // len(rows), MAX_SHUFFLES)
    own = values.take(np.tile(rows, shuffles))
    donors = values.take(np.concatenate([np.roll(rows, shift) for shift in range(1, shuffles + 1)]))
    with one_blas_thread():
        before, *after = _errors(model, own, donors, on_progress)
    rises = np.array([_discounted((errors - before).reshape(shuffles, -1).mean(axis=0)) for errors in after])
    shares = rises / rises.sum() if rises.any() else np.full(len(rises), 1 / len(rises))
    falling = np.argsort(-shares, kind="stable")
    return Importance({model.encoder.inputs[i].name: float(shares[i]) for i in falling}, sample, len(rows))


def _discounted(rises: np.ndarray) -> float:
    """A rise that chance could explain is discounted, or noise would get a share of every small table."""
    mean, margin = float(rises.mean()), of_mean(rises) or 0
    return mean / (1 + (margin / mean) ** 2) if mean > 0 else 0


def _errors(model: Model, own: pd.DataFrame, donors: pd.DataFrame, on_progress: OnProgress) -> np.ndarray:
    """[1 + inputs, rows]: each row's error as it is, and then with each input in turn from its donor.

    The error is the square of the value's or the probabilities' miss, relative to each target's variance.
    """
    wanted = {target.name: _wanted(target, own) for target in model.encoder.targets}
    variances = {name: each.var(axis=0).sum() or 1 for name, each in wanted.items()}
    errors = np.zeros((1 + len(model.encoder.inputs), len(own)))
    for start in range(0, len(own), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        progress = subrange(on_progress, start / len(own), min(rows.stop / len(own), 1))
        trials = _trials(model, own.iloc[rows], donors.iloc[rows], progress)
        for error, predictions in zip(errors[:, rows], trials, strict=True):
            for name, found in predictions.items():
                given = (
                    found.predicted[:, None] if isinstance(found, NumberPredictions) else found.probabilities
                )
                error += np.square(wanted[name][rows] - given).sum(axis=1) / variances[name]
    return errors


def _wanted(target: Target, values: pd.DataFrame) -> np.ndarray:
    """[rows, outputs]: the number, or the class one-hot."""
    actual: np.ndarray = target.actual(values)[:, None]
    return actual if target.kind == "number" else actual == np.arange(target.width)


def _trials(
    model: Model, own: pd.DataFrame, donors: pd.DataFrame, on_progress: OnProgress
) -> Iterator[Predictions]:
    encoder, combiner = model.encoder, replace(model.combiner, intervals={})
    x, donated = encoder.encode(own), encoder.encode(donors)
    members = [each for stack in model.stacks for each in swappers(stack, x, donated)]

    def swapping(features: np.ndarray, values: Values) -> Predictions:
        outputs = np.concatenate([each.outputs(features) for each in members])
        return combiner.combined(encoder, values, x, outputs)

    outcomes = {str(name): column.values for name, column in encoder.outcomes(own).items()}
    yield swapping(np.arange(0), outcomes)
    for place, part in enumerate(counted(encoder.inputs, on_progress)):
        if isinstance(part, LagInput):  # It moves the level, to which the target and every lag are relative.
            yield model.estimate(own.assign(**{part.name: donors[part.name].to_numpy()}))
        else:
            # A skip connection reads the values themselves.
            values = outcomes | {part.name: donors[part.name].values}
            yield swapping(np.arange(*encoder.edges[place : place + 2]), values)
