"""The path from a table's values to predictions: the encoder, then the members, then the combiner."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.engine.stack import Stack
from tui_nn.model.baselines import Baselines
from tui_nn.model.blocks import block_rows, in_blocks, slicer
from tui_nn.model.combiner import Combiner
from tui_nn.model.predictions import Predictions, joined, prediction_columns
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import Settings
from tui_nn.table import Encoder, Source, Table, read_new

T = TypeVar("T")


@dataclass(frozen=True)
class Predictor:
    """All that it takes to predict and to score. A `Model` adds its history and its report."""

    settings: Settings
    encoder: Encoder
    stacks: list[Stack]  # Each holds members of one architecture.
    combiner: Combiner
    baselines: dict[str, Baselines]  # By target.

    @property
    def members(self) -> int:
        """The number of networks or voters."""
        return sum(map(len, self.stacks))

    def has_whole_history(self) -> bool:
        """Whether what is stored about the training is complete. A bare predictor stores nothing of it."""
        return True

    def table(self, source: Source | Table) -> Table:
        """A file's or a frame's cells, read in the encoding of the training table."""
        return source if isinstance(source, Table) else read_new(source, self.encoder, self.settings.data)

    def read(self, source: Source | Table) -> pd.DataFrame:
        """The values of the inputs, and of the targets if the table has them."""
        return pd.DataFrame(self.encoder.read(self.table(source)), copy=False)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """The members' outputs [members, rows, outputs] for the features [rows, features]."""
        steps = {stack.preprocessing for stack in self.stacks}
        features = {step: step(x) if step else x for step in steps}
        return np.concatenate(
            [stack.outputs_after_preprocessing(features[stack.preprocessing]) for stack in self.stacks]
        )

    def predict_values(
        self, values: pd.DataFrame, leave_out: np.ndarray | None = None, on_progress: OnProgress = no_progress
    ) -> Predictions:
        """Each target's predictions. `leave_out` is each row's position in the associative memory, or −1."""
        values_of = slicer(values)

        def predict_block(rows: slice) -> Predictions:
            block = values_of(rows)
            x = self.encoder.encode(block)
            own_positions = None if leave_out is None else leave_out[rows]
            return self.combiner.combined(self.encoder, block, x, self.outputs(x), own_positions)

        return joined(self.in_blocks(predict_block, len(values), on_progress))

    def prediction_frame(self, table: Table, on_progress: OnProgress) -> pd.DataFrame:
        """The prediction columns for a table's cells, and the column `unfamiliar`."""
        values_of = slicer(self.encoder.read(table, as_stored=True))

        def predict_block(rows: slice) -> pa.Table:
            block = values_of(rows)
            x, unfamiliar = self.encoder.transform(block)
            columns = prediction_columns(self.combiner.combined(self.encoder, block, x, self.outputs(x)))
            return pa.table(columns | {"unfamiliar": self.encoder.named(unfamiliar)})

        return pa.concat_tables(self.in_blocks(predict_block, len(table), on_progress)).to_pandas()

    def linear(self, values: pd.DataFrame, on_progress: OnProgress) -> dict[str, np.ndarray]:
        """What each target's linear baseline predicts."""
        values_of, encoder = slicer(values), self.encoder

        def predict_block(rows: slice) -> dict[str, np.ndarray]:
            block = values_of(rows)
            x = encoder.encode(block)
            return {
                target.name: self.baselines[target.name].predict(
                    encoder, target, x, block, self.combiner.costs
                )
                for target in encoder.targets
            }

        return joined(self.in_blocks(predict_block, len(values), on_progress))

    def in_blocks(
        self, function: Callable[[slice], T], count: int, on_progress: OnProgress = no_progress
    ) -> list[T]:
        """Call `function` on blocks of `count` rows, sized for this ensemble, on every core."""
        outputs = self.members * self.encoder.target_edges[-1]
        # A row takes one multiplication for each weight, and for each rank in the associative memory.
        products = sum(stack.weight_count for stack in self.stacks)
        if self.combiner.memory:
            products += self.combiner.memory.ranks.size
        size = block_rows(count, self.encoder.edges[-1] + outputs, products or 1)
        return in_blocks(function, count, size, on_progress)
