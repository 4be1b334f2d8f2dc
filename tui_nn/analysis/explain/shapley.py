"""Shapley values of a model's inputs. An input that is left out takes its value from a background row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.coalitions import Design, design_for
from tui_nn.model import NumberPredictions
from tui_nn.model.predictor import Predictor
from tui_nn.progress import OnProgress, in_turn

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
    design = design_for(len(background), len(model.encoder.inputs))
    batch_rows = max(1, MAX_OUTPUTS // (design.size * model.encoder.target_edges[-1]))
    batches = [
        _explain_batch(model, background, values.iloc[first : first + batch_rows], design, step)
        for first, step in in_turn(range(0, len(values), batch_rows), on_progress)
    ]
    return {
        name: ShapleyValues(
            np.concatenate([batch[name].base for batch in batches]),
            np.concatenate([batch[name].contributions for batch in batches]),
        )
        for name in batches[0]
    }


def _explain_batch(
    model: Predictor,
    background: pd.DataFrame,
    values: pd.DataFrame,
    design: Design,
    on_progress: OnProgress,
) -> dict[str, ShapleyValues]:
    encoder = model.encoder
    pool = {str(name): _stacked(column, background.get(name)) for name, column in values.items()}
    positions = {part.name: position for position, part in enumerate(encoder.inputs)}
    # In a series, every lag is encoded relative to the others, so encoded rows cannot be mixed.
    features = None if encoder.series else encoder.encode({name: pool[name] for name in positions}).T
    owners = np.repeat(np.arange(len(positions)), np.diff(encoder.edges))

    def predict_block(block: slice) -> dict[str, np.ndarray]:
        row, mixture = np.divmod(np.arange(*block.indices(len(values) * design.size)), design.size)
        background_row, coalition = design.mixtures(mixture)
        sources = np.where(coalition, row, len(values) + background_row)
        mixed = _MixedValues(pool, positions, sources, row)
        x = encoder.encode(mixed) if features is None else np.take_along_axis(features, sources[owners], 1).T
        predictions = model.combiner.combined(encoder, mixed, x, model.outputs(x))
        return {
            name: own.predicted[:, None] if isinstance(own, NumberPredictions) else own.probabilities
            for name, own in predictions.items()
        }

    blocks = model.in_blocks(predict_block, len(values) * design.size, on_progress)
    found = {}
    for name in blocks[0]:
        outputs = np.concatenate([block[name] for block in blocks], dtype=float)
        found[name] = ShapleyValues(*design.credit(outputs.reshape(len(values), design.size, -1)))
    return found


def _stacked(column: "pd.Series[Any]", background: "pd.Series[Any] | None") -> Any:
    """The explained rows' values, followed by the background's if the column is an input."""
    if background is None:
        return column.values
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Categorical(np.concatenate([column.to_numpy(object), background.to_numpy(object)]))
    return np.concatenate([column.to_numpy(), background.to_numpy()])


@dataclass(frozen=True)
class _MixedValues(Mapping[str, Any]):
    """The mixtures' values. A column is gathered only if it is asked for, as few are."""

    pool: dict[str, Any]
    positions: dict[str, int]  # Of the inputs.
    sources: np.ndarray  # [inputs, mixtures]: the row of the pool that each value comes from.
    rows: np.ndarray  # The explained row, which gives the columns that are no inputs.

    def __getitem__(self, name: str) -> Any:
        return self.pool[name].take(
            self.sources[self.positions[name]] if name in self.positions else self.rows
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self.pool)

    def __len__(self) -> int:
        return len(self.pool)
