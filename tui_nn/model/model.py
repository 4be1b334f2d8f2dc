"""The trained whole: an encoder, members and a combiner."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.engine.mlp.networks import Networks
from tui_nn.engine.sfam_group import Panel
from tui_nn.model import archive
from tui_nn.model.blocks import block_rows, in_blocks, slicer
from tui_nn.model.combiner import Combiner
from tui_nn.model.estimates import Estimates, joined, prediction_columns
from tui_nn.model.rivals import Rivals
from tui_nn.settings import Chosen, Settings
from tui_nn.table import Encoder, OnProgress, Source, Table, read_new, unwatched

T = TypeVar("T")


@dataclass(frozen=True)
class Lineage:
    """What training the model further, or again on all rows, needs to know."""

    found: Chosen  # what the searches settled on
    recipes: list[int]  # of each stack
    members: list[list[int]]  # of each stack
    remembered: list[np.ndarray] = field(default_factory=list)  # the rows of each `remember`, as Parquet


@dataclass(frozen=True)
class Model:
    settings: Settings
    encoder: Encoder
    stacks: list[Networks | Panel]
    combiner: Combiner
    lineage: Lineage
    rivals: dict[str, Rivals]  # by target
    fingerprint: np.ndarray  # a hash of each training row, to know them again in another file
    report: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        return archive.load(cls, Path(path), "model")

    def save(self, path: str | PathLike[str], on_progress: OnProgress = unwatched) -> None:
        archive.save(self, Path(path), on_progress)

    def __repr__(self) -> str:
        targets = ", ".join(target.name for target in self.encoder.targets)
        return f"<tui-nn model: {self.settings.model.upper()} ×{self.members} for {targets}>"

    @property
    def members(self) -> int:
        return sum(map(len, self.stacks))

    def predict(self, source: Source | Table, on_progress: OnProgress = unwatched) -> pd.DataFrame:
        """The prediction columns, on the frame's index if it is given a frame."""
        table = self._table(source)
        part = slicer(self.encoder.read(table, as_stored=True))

        def block(rows: slice) -> pa.Table:
            x, unfamiliar = self.encoder.examine(some := part(rows))
            columns = prediction_columns(self.combiner.combined(self.encoder, some, x, self.outputs(x)))
            return pa.table(columns | {"unfamiliar": self.encoder.named(unfamiliar)})

        frame: pd.DataFrame = pa.concat_tables(self.in_blocks(block, len(table), on_progress)).to_pandas()
        return frame.set_axis(source.index) if isinstance(source, pd.DataFrame) else frame

    def read(self, source: Source | Table) -> pd.DataFrame:
        return pd.DataFrame(self.encoder.read(self._table(source)), copy=False)

    def estimate(
        self, values: pd.DataFrame, leave_out: np.ndarray | None = None, on_progress: OnProgress = unwatched
    ) -> Estimates:
        """`leave_out` gives, for each row, its own place in the associative memory, or −1."""
        part = slicer(values)

        def block(rows: slice) -> Estimates:
            x = self.encoder.encode(some := part(rows))
            own_places = None if leave_out is None else leave_out[rows]
            return self.combiner.combined(self.encoder, some, x, self.outputs(x), own_places)

        return joined(self.in_blocks(block, len(values), on_progress))

    def linear(self, values: pd.DataFrame, on_progress: OnProgress) -> dict[str, np.ndarray]:
        """What each target's linear rival predicts."""
        part = slicer(values)

        def block(rows: slice) -> dict[str, np.ndarray]:
            x = self.encoder.encode(some := part(rows))
            return {
                each.name: self.rivals[each.name].predict(self.encoder, each, x, some, self.combiner.costs)
                for each in self.encoder.targets
            }

        return joined(self.in_blocks(block, len(values), on_progress))

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs]."""
        return np.concatenate([stack.outputs(x) for stack in self.stacks])

    def in_blocks(
        self, function: Callable[[slice], T], count: int, on_progress: OnProgress = unwatched
    ) -> list[T]:
        outputs = self.members * self.encoder.target_edges[-1]
        # A row meets each weight, and each rank in the memory.
        met = [self.combiner.memory.ranks] if self.combiner.memory else []
        for stack in self.stacks:
            met += [stack.weights] if isinstance(stack, Networks) else stack.voters.weights
        size = block_rows(count, self.encoder.edges[-1] + outputs, sum(array.size for array in met) or 1)
        return in_blocks(function, count, size, on_progress)

    def _table(self, source: Source | Table) -> Table:
        return source if isinstance(source, Table) else read_new(source, self.encoder, self.settings.data)
