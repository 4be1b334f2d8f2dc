"""The facts of a model's training on which training it further, or again on all rows, depends."""

from dataclasses import dataclass, field
from hashlib import sha256

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import Chosen


@stored("Lineage")
@dataclass(frozen=True)
class Lineage:
    """How a model came to be."""

    found: Chosen  # The settings that its searches chose.
    recipes: list[int]  # The recipe of each stack.
    members: list[list[int]]  # The members of each stack.
    epochs: int = 0  # The epochs of training behind the kept weights, including an ancestor's.
    final: bool = False  # It learnt every labelled row, so it has no test scores of its own.
    ignored: dict[str, str] = field(default_factory=dict)  # The columns that are no inputs, with reasons.
    remembered: list[np.ndarray] = field(default_factory=list)  # The rows of each `remember`, as Parquet.
    remembered_count: int = 0  # Formats 1 and 2 counted remembered rows, but did not store them.


def checksum_of(fingerprint: np.ndarray) -> str:
    """One hash of a set of rows. Unlike their fingerprint, it reveals nothing about any single row."""
    return sha256(np.unique(fingerprint).tobytes()).hexdigest()
