"""SFAM's nodes as rules. A node is a box, which reads as one range for each input, in the user's units."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.engine.sfam.overlap import complement_code, overlaps
from tui_nn.engine.sfam.voters import BLOCK_ROWS
from tui_nn.model import Model
from tui_nn.model.combiner import heads
from tui_nn.progress import OnProgress, counted, split_progress
from tui_nn.settings import InputError
from tui_nn.table import ClassTarget, Input


@dataclass(frozen=True)
class Rule:
    """One node in words: rows that meet all the conditions get the label."""

    label: str
    rows: int  # Training rows inside the box, of any class.
    conditions: list[str]  # An input that may take any value has none.


def rules(model: Model, member: int, values: pd.DataFrame, on_progress: OnProgress) -> list[Rule]:
    """One voter's rules, those with most of these rows first. Other kinds of member have none."""
    voters = [
        (stack, index)
        for stack in model.stacks
        if isinstance(stack, SfamEnsemble)
        for index in range(len(stack))
    ]
    if not voters:
        return []
    if not 0 <= member < len(voters):
        raise InputError(f"There is no voter {member}. Choose one from 0 to {len(voters) - 1}.")
    ensemble, index = voters[member]
    low, high, labels = ensemble.voters.boxes(index)
    counting, describing = split_progress(on_progress, 1, 1)
    inside = _rows_inside(model.encoder.encode(values), ensemble.voters.weights[index], counting)
    ends = model.encoder.edges[1:-1]
    parts = zip(model.encoder.inputs, np.split(low, ends, 1), np.split(high, ends, 1), strict=True)
    columns = [map(partial(_condition, part), lows, highs) for part, lows, highs in parts]
    found = [
        Rule(label, rows, [*filter(None, texts)])
        for label, rows, *texts in zip(
            node_classes(model, ensemble, labels),
            counted(inside.tolist(), describing),
            *columns,
            strict=True,
        )
    ]
    return sorted(found, key=lambda rule: -rule.rows)


def node_classes(model: Model, ensemble: SfamEnsemble, labels: np.ndarray) -> Iterator[str]:
    """Each node's class; with several targets, a class for each."""
    columns = [
        np.take(target.classes, ensemble.outcomes[labels, head.columns].argmax(axis=1))
        for target, head in zip(model.encoder.targets, heads(model.encoder), strict=True)
        if isinstance(target, ClassTarget)
    ]
    return map(", ".join, zip(*columns, strict=True))


def _rows_inside(x: np.ndarray, w: np.ndarray, on_progress: OnProgress) -> np.ndarray:
    """How many rows lie in each node's box, which is when |I ∧ w| = |w|."""
    inside, sizes = np.zeros(w.shape[1], int), w.sum(axis=0)
    for start in counted(range(0, len(x), BLOCK_ROWS), on_progress):
        inside += (overlaps(complement_code(x[start : start + BLOCK_ROWS]), w) == sizes).sum(axis=0)
    return inside


def _condition(part: Input, low: np.ndarray, high: np.ndarray) -> str:
    """What a box's corners, in this input's features, ask of the input."""
    if (low <= 0).all() and (high >= 1).all():
        return ""
    return part.condition(low, high)
