"""The trained whole: an encoder, members and a combiner."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.sfam.group import SfamEnsemble
from tui_nn.model.baselines import Baselines
from tui_nn.model.blocks import block_rows, in_blocks, slicer
from tui_nn.model.combiner import Combiner
from tui_nn.model.predictions import UNDETERMINED, Predictions, joined, prediction_columns
from tui_nn.model.storage import archive
from tui_nn.progress import OnProgress, no_progress, subrange
from tui_nn.records import stored
from tui_nn.settings import Chosen, Settings
from tui_nn.table import CategoryInput, ClassTarget, Encoder, Source, Table, read_new

T = TypeVar("T")


@stored("Lineage")
@dataclass(frozen=True)
class Lineage:
    """What training the model further, or again on all rows, needs to know."""

    found: Chosen  # what the searches settled on
    recipes: list[int]  # of each stack
    members: list[list[int]]  # of each stack
    remembered: list[np.ndarray] = field(default_factory=list)  # the rows of each `remember`, as Parquet


@stored("Model", baselines="rivals")
@dataclass(frozen=True)
class Model:
    settings: Settings
    encoder: Encoder
    stacks: list[MlpEnsemble | SfamEnsemble]
    combiner: Combiner
    lineage: Lineage
    baselines: dict[str, Baselines]  # by target
    fingerprint: np.ndarray  # a hash of each training row, to know them again in another file
    report: dict[str, Any] = field(default_factory=dict)
    # After a split by time or by subject: the same settings trained on all labelled rows. It predicts, while
    # this model, which has test rows, is the one that is scored and explained.
    refit: "Model | None" = None
    subject: str = ""  # If the refit is only for known subjects, the column that names them.
    checksum: str = (
        ""  # One hash of all the training rows. Unlike the fingerprint, it tells of no single row.
    )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Model":
        return archive.load(cls, Path(path), "model")

    def save(self, path: str | PathLike[str], on_progress: OnProgress = no_progress) -> None:
        """Write a model file. It leaves out the fingerprint, which would tell who was trained on."""
        archive.save(self._without_fingerprint(), Path(path), on_progress)

    def has_learnt(self, values: pd.DataFrame) -> bool:
        """Whether these labelled rows are the model's training rows."""
        if self.checksum:
            return self.checksum == checksum_of(self.encoder.fingerprint(values))
        return bool(self.encoder.seen(self.fingerprint, values).all())

    def _without_fingerprint(self) -> "Model":
        return replace(
            self,
            fingerprint=self.fingerprint[:0],
            checksum=self.checksum or checksum_of(self.fingerprint),
            refit=self.refit and self.refit._without_fingerprint(),
        )

    def __repr__(self) -> str:
        targets = ", ".join(target.name for target in self.encoder.targets)
        return f"<tui-nn model: {self.settings.model.upper()} ×{self.members} for {targets}>"

    @property
    def members(self) -> int:
        return sum(map(len, self.stacks))

    @property
    def predictors(self) -> list["Model"]:
        """The models that `predict` uses. Two are for new and for known subjects, in that order."""
        if not self.refit:
            return [self]
        return [self, self.refit] if self.subject else [self.refit]

    @property
    def known_subjects(self) -> CategoryInput | None:
        inputs = self.predictors[-1].encoder.inputs
        named = (part for part in inputs if isinstance(part, CategoryInput) and part.name == self.subject)
        return next(named, None)

    def predict(self, source: Source | Table, on_progress: OnProgress = no_progress) -> pd.DataFrame:
        """The prediction columns, on the frame's index if it is given a frame. Labels have their own type."""
        frame = self.predict_text(self.predictors[-1]._table(source), on_progress)
        for target in self.predictors[-1].encoder.targets:
            if isinstance(target, ClassTarget) and target.label_type != "str":
                labels = dict(zip(target.classes, target.labels, strict=True))
                for column in ("predicted", "mv"):
                    frame[f"{target.name}_{column}"] = frame[f"{target.name}_{column}"].map(labels)
                mv95 = f"{target.name}_mv95"
                frame[mv95] = frame[mv95].map(pd.Series(labels | {UNDETERMINED: UNDETERMINED}, dtype=object))
        return frame.set_axis(source.index) if isinstance(source, pd.DataFrame) else frame

    def predict_text(self, table: Table, on_progress: OnProgress = no_progress) -> pd.DataFrame:
        """As `predict`, with each class spelt as in the training table."""
        last = self.predictors[-1]
        subjects = self.known_subjects
        if not subjects:
            return last._predict_alone(table, on_progress)
        named = last.encoder.read(table, as_stored=True)
        known = subjects.named_levels[subjects.codes(named)]
        split = float(known.mean())
        for_known = last._predict_alone(table.take(np.flatnonzero(known)), subrange(on_progress, 0, split))
        for_new = self._predict_alone(table.take(np.flatnonzero(~known)), subrange(on_progress, split, 1))
        for_new["unfamiliar"] = (f"{self.subject}; " + for_new["unfamiliar"]).str.removesuffix("; ")
        # A class that only the refit has met has no probability for a new subject.
        both = pd.concat([for_known, for_new.reindex(columns=for_known.columns, fill_value=0.0)])
        return both.set_axis(np.argsort(~known, kind="stable")).sort_index().reset_index(drop=True)

    def _predict_alone(self, table: Table, on_progress: OnProgress) -> pd.DataFrame:
        part = slicer(self.encoder.read(table, as_stored=True))

        def block(rows: slice) -> pa.Table:
            x, unfamiliar = self.encoder.transform(some := part(rows))
            columns = prediction_columns(self.combiner.combined(self.encoder, some, x, self.outputs(x)))
            return pa.table(columns | {"unfamiliar": self.encoder.named(unfamiliar)})

        return pa.concat_tables(self.in_blocks(block, len(table), on_progress)).to_pandas()

    def read(self, source: Source | Table) -> pd.DataFrame:
        return pd.DataFrame(self.encoder.read(self._table(source)), copy=False)

    def estimate(
        self, values: pd.DataFrame, leave_out: np.ndarray | None = None, on_progress: OnProgress = no_progress
    ) -> Predictions:
        """`leave_out` gives, for each row, its own place in the associative memory, or −1."""
        part = slicer(values)

        def block(rows: slice) -> Predictions:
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
                each.name: self.baselines[each.name].predict(self.encoder, each, x, some, self.combiner.costs)
                for each in self.encoder.targets
            }

        return joined(self.in_blocks(block, len(values), on_progress))

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs]."""
        return np.concatenate([stack.outputs(x) for stack in self.stacks])

    def in_blocks(
        self, function: Callable[[slice], T], count: int, on_progress: OnProgress = no_progress
    ) -> list[T]:
        outputs = self.members * self.encoder.target_edges[-1]
        # A row meets each weight, and each rank in the memory.
        met = [self.combiner.memory.ranks] if self.combiner.memory else []
        for stack in self.stacks:
            met += [stack.weights] if isinstance(stack, MlpEnsemble) else stack.voters.weights
        size = block_rows(count, self.encoder.edges[-1] + outputs, sum(array.size for array in met) or 1)
        return in_blocks(function, count, size, on_progress)

    def _table(self, source: Source | Table) -> Table:
        return source if isinstance(source, Table) else read_new(source, self.encoder, self.settings.data)


def checksum_of(fingerprint: np.ndarray) -> str:
    return sha256(np.unique(fingerprint).tobytes()).hexdigest()
