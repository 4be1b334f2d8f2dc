"""A model's associative memory: adding labelled rows to it, and carrying them on to a new model."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd

from tui_nn.model.model import Model
from tui_nn.model.predictor import Predictor
from tui_nn.model.scoring import labelled
from tui_nn.progress import OnProgress, in_turn, no_progress
from tui_nn.settings import InputError
from tui_nn.table import Source, Table


def remember(model: Model, source: Source | Table, on_progress: OnProgress = no_progress) -> Model:
    """A model that also corrects by these labelled rows. No weight changes."""
    if not model.combiner.memory:
        raise InputError('This model has no associative memory. Train one with ensemble.correction = "on".')
    values = model.predictors[-1].read(source)
    return _with_rows(model, values[labelled(model, values)], on_progress)


def remembered_rows(model: Model) -> list[pd.DataFrame]:
    """The rows of each `remember`, as values, which any later encoder of the same columns can encode."""
    return [pd.read_parquet(BytesIO(stored.tobytes())) for stored in model.lineage.remembered]


def carry_remembered(earlier: Model, model: Model, on_progress: OnProgress) -> Model:
    """`model`, with the rows that `earlier` was given to remember."""
    for values, step in in_turn(remembered_rows(earlier), on_progress):
        model = _with_rows(model, values, step)
    return model


def _with_rows(model: Model, values: pd.DataFrame, on_progress: OnProgress) -> Model:
    memory = model.combiner.memory
    assert memory
    _refuse_new_classes(model, values)
    outputs = member_outputs(model, model.encoder.encode(values), on_progress)
    memory = memory.remember(outputs, model.encoder.encode_targets(values) - model.combiner.mean(outputs))
    # Where no correction helped the training rows, the new ones should still count.
    memory = replace(memory, k=memory.k or 1)
    count = model.lineage.remembered_count + len(values)
    report = model.report | {"remembered": count}
    fingerprint = np.union1d(model.fingerprint, model.encoder.fingerprint(values))
    combiner = replace(model.combiner, memory=memory)
    # The memory holds these members' outputs. New members will need the rows themselves.
    stored = np.frombuffer(values.to_parquet(index=False), np.uint8)
    lineage = replace(model.lineage, remembered=[*model.lineage.remembered, stored], remembered_count=count)
    model = replace(model, combiner=combiner, lineage=lineage, fingerprint=fingerprint, report=report)
    if model.refit and model.refit.combiner.memory:
        return replace(model, refit=_with_rows(model.refit, values, on_progress))
    return model


def member_outputs(predictor: Predictor, x: np.ndarray, on_progress: OnProgress) -> np.ndarray:
    """As `predictor.outputs`, in blocks."""
    blocks = predictor.in_blocks(lambda rows: predictor.outputs(x[rows]), len(x), on_progress)
    return np.concatenate(blocks, axis=1)


def _refuse_new_classes(model: Model, values: pd.DataFrame) -> None:
    for target in model.encoder.targets:
        if target.kind == "category" and (new := target.actual(values) == target.width).any():
            raise InputError(
                f"{values[target.name][new].iloc[0]!r} is a class of {target.name!r} that the model lacks. "
                "Leave those rows out, or train again with them."
            )
