"""The trained whole: an encoder, members and a combiner."""

from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from tui_nn.engine.mlp.networks import BLOCK, Networks
from tui_nn.engine.sfam_group import Panel
from tui_nn.model import archive
from tui_nn.model.combiner import Combiner
from tui_nn.model.estimates import Estimates, joined
from tui_nn.model.rivals import Rivals
from tui_nn.model.workers import Threads, cores, one_blas_thread
from tui_nn.settings import Chosen, Settings
from tui_nn.table import Encoder, OnProgress, Source, Table, counted, read_new, unwatched

BLOCK_VALUES, BLOCK_PRODUCTS = 2**22, 2**32  # bound the memory and the time that a block of rows takes
FEW_ROWS = 4096  # not worth a second thread

T = TypeVar("T")


@dataclass(frozen=True)
class Lineage:
    """What training the model further, or again on all rows, needs to know."""

    found: Chosen  # what the searches settled on
    recipes: list[int]  # of each stack
    members: list[list[int]]  # of each stack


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
        values = self.read(source)
        columns = {
            f"{target}_{name}": column
            for target, estimate in self.estimate(values, on_progress=on_progress).items()
            for name, column in estimate.columns().items()
        }
        index = source.index if isinstance(source, pd.DataFrame) else None
        return pd.DataFrame(columns | {"unfamiliar": self.encoder.unfamiliar(values)}, index, copy=False)

    def read(self, source: Source | Table) -> pd.DataFrame:
        table = source if isinstance(source, Table) else read_new(source, self.encoder, self.settings.data)
        return self.encoder.read(table)

    def estimate(
        self, values: pd.DataFrame, leave_out: np.ndarray | None = None, on_progress: OnProgress = unwatched
    ) -> Estimates:
        """`leave_out` gives, for each row, its own place in the associative memory, or −1."""

        def block(rows: slice) -> Estimates:
            part = values.iloc[rows]
            x = self.encoder.encode(part)
            outputs, memory = self.outputs(x), self.combiner.memory
            own_places = None if leave_out is None else leave_out[rows]
            correction = memory.correction(outputs, own_places) if memory else None
            return self.combiner.estimates(
                self.encoder, part, x, outputs, self.combiner.mean(outputs), correction
            )

        return joined(self.in_blocks(block, len(values), on_progress))

    def linear(self, values: pd.DataFrame, on_progress: OnProgress) -> dict[str, np.ndarray]:
        """What each target's linear rival predicts."""

        def block(rows: slice) -> dict[str, np.ndarray]:
            part = values.iloc[rows]
            x = self.encoder.encode(part)
            return {each.name: self.rivals[each.name].predict(each, x, part) for each in self.encoder.targets}

        return joined(self.in_blocks(block, len(values), on_progress))

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs]."""
        return np.concatenate([stack.outputs(x) for stack in self.stacks])

    def in_blocks(
        self, function: Callable[[slice], T], count: int, on_progress: OnProgress = unwatched
    ) -> list[T]:
        size = self._block_rows(count)
        blocks = [slice(start, start + size) for start in range(0, count or 1, size)]
        with one_blas_thread(), Threads(cores()) as threads:
            done = (threads.map if len(blocks) > 1 else map)(function, blocks)
            return [next(done) for _ in counted(blocks, on_progress)]

    def _block_rows(self, count: int) -> int:
        """Large, since a block costs pandas time for each column; yet several, to share out and to count."""
        outputs = self.members * sum(target.width for target in self.encoder.targets)
        fitting = BLOCK_VALUES // (len(self.encoder.continuous) + outputs)
        # A row meets each weight, and each rank in the memory.
        met = [self.combiner.memory.ranks] if self.combiner.memory else []
        for stack in self.stacks:
            met += [stack.weights] if isinstance(stack, Networks) else stack.voters.weights
        quick = BLOCK_PRODUCTS // (sum(array.size for array in met) or 1)
        return (min(fitting, quick, max(count // 8, FEW_ROWS)) // BLOCK + 1) * BLOCK
