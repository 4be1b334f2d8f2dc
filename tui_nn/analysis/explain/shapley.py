"""Shapley values by permutation sampling (Štrumbelj and Kononenko), against a background of made-up rows.

A path starts at a background row, and takes over the explained row's inputs one at a time. Each input is
credited with the step that it causes, so a path's credits add up exactly. Every background row has its own
orders of the inputs, which averages out far more of the sampling error than sharing a few orders would.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.model import NumberPredictions
from tui_nn.model.predictor import Predictor
from tui_nn.progress import OnProgress, in_turn

PREDICTIONS_PER_ROW = 4096  # The budget. A model of over 63 inputs takes more: two paths a background row.
MAX_OUTPUTS = 2**22  # The rows are explained in batches that make this many outputs.


@dataclass(frozen=True)
class ShapleyValues:
    """One target's contributions. Its outputs are the number, or each class's probability."""

    base: np.ndarray  # [rows, outputs]: the mean prediction for the background.
    contributions: np.ndarray  # [rows, inputs, outputs]


def shapley_values(
    model: Predictor, background: pd.DataFrame, values: pd.DataFrame, on_progress: OnProgress
) -> dict[str, ShapleyValues]:
    """Each target's Shapley values for the rows of `values`. A row's do not depend on the other rows."""
    model = replace(model, combiner=replace(model.combiner, intervals={}))
    starts, turns = _paths(len(background), len(model.encoder.inputs))
    batch_rows = max(1, MAX_OUTPUTS // (turns.size * model.encoder.target_edges[-1]))
    batches = [
        _explain_batch(model, background, values.iloc[first : first + batch_rows], starts, turns, step)
        for first, step in in_turn(range(0, len(values), batch_rows), on_progress)
    ]
    return {
        name: ShapleyValues(
            np.concatenate([batch[name].base for batch in batches]),
            np.concatenate([batch[name].contributions for batch in batches]),
        )
        for name in batches[0]
    }


def _paths(background_rows: int, inputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Each path's background row, and [paths, inputs]: the turn at which each input is taken over.

    A background row's orders are rotations of one random order, so that each input comes early and late
    alike. Each is also walked backwards, which makes the estimate exact for interactions of two inputs.
    """
    rng = np.random.default_rng(0)
    rotations = int(np.clip(PREDICTIONS_PER_ROW // (2 * background_rows * inputs), 1, inputs))
    orders = rng.permuted(np.tile(np.arange(inputs), (background_rows, 1)), axis=1)
    forwards = np.concatenate([(orders + turn * inputs // rotations) % inputs for turn in range(rotations)])
    turns = np.concatenate([forwards, inputs - 1 - forwards])
    return np.arange(len(turns)) % background_rows, turns


def _explain_batch(
    model: Predictor,
    background: pd.DataFrame,
    values: pd.DataFrame,
    starts: np.ndarray,
    turns: np.ndarray,
    on_progress: OnProgress,
) -> dict[str, ShapleyValues]:
    encoder = model.encoder
    paths, inputs = turns.shape
    points = (len(values), paths, inputs + 1)  # A path has a point before each turn, and one after the last.
    pool = {str(name): _stacked(column, background.get(name)) for name, column in values.items()}
    positions = {part.name: position for position, part in enumerate(encoder.inputs)}
    # In a series, every lag is encoded relative to the others, so encoded rows cannot be mixed.
    features = None if encoder.series else encoder.encode(_padded(pool, len(values) + len(background))).T
    owners = np.repeat(np.arange(inputs), np.diff(encoder.edges))

    def predict_block(block: slice) -> dict[str, np.ndarray]:
        row, path, point = np.unravel_index(np.arange(*block.indices(np.prod(points).item())), points)
        sources = np.where(turns.T[:, path] < point, row, len(values) + starts[path])  # [inputs, points]
        mixed = _MixedValues(pool, positions, sources, row)
        x = encoder.encode(mixed) if features is None else np.take_along_axis(features, sources[owners], 1).T
        predictions = model.combiner.combined(encoder, mixed, x, model.outputs(x))
        return {
            name: own.predicted[:, None] if isinstance(own, NumberPredictions) else own.probabilities
            for name, own in predictions.items()
        }

    blocks = model.in_blocks(predict_block, np.prod(points).item(), on_progress)
    found = {}
    for name in blocks[0]:
        outputs = np.concatenate([block[name] for block in blocks], dtype=float).reshape(*points, -1)
        steps = np.take_along_axis(np.diff(outputs, axis=2), turns[None, :, :, None], axis=2)
        found[name] = ShapleyValues(outputs[:, :, 0].mean(axis=1), steps.mean(axis=1))
    return found


def _stacked(column: "pd.Series[Any]", background: "pd.Series[Any] | None") -> Any:
    """The explained rows' values, followed by the background's if the column is an input."""
    if background is None:
        return column.values
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(np.concatenate([column.to_numpy(object), background.to_numpy(object)]))
    return np.concatenate([column.to_numpy(), background.to_numpy()])


def _padded(pool: dict[str, Any], rows: int) -> dict[str, Any]:
    return {name: column for name, column in pool.items() if len(column) == rows}


@dataclass(frozen=True)
class _MixedValues(Mapping[str, Any]):
    """The values at points on the paths. A column is gathered only if it is asked for, as few are."""

    pool: dict[str, Any]
    positions: dict[str, int]  # Of the inputs.
    sources: np.ndarray  # [inputs, points]: the row of the pool that each value comes from.
    rows: np.ndarray  # The explained row, which gives the columns that are no inputs.

    def __getitem__(self, name: str) -> Any:
        return self.pool[name].take(
            self.sources[self.positions[name]] if name in self.positions else self.rows
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.pool)

    def __len__(self) -> int:
        return len(self.pool)
