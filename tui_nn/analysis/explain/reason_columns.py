"""The largest Shapley contributions of each row, as columns to write beside its prediction."""

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.shapley import shapley_values
from tui_nn.model import Model
from tui_nn.progress import OnProgress, split_progress
from tui_nn.table import ClassTarget, Table


def reason_columns(
    model: Model, table: Table, predictions: pd.DataFrame, count: int, on_progress: OnProgress
) -> pd.DataFrame:
    """For each target T: T_base, then T_reason_k and T_contribution_k for `count` inputs, then T_others.

    `predictions` are `model.predict_text(table)`. A row's figures add up to its predicted number, or to its
    predicted class's probability, so each row is explained by the model that predicted it.
    """
    count = min(count, *(len(predictor.encoder.inputs) for predictor in model.predictors))
    groups = [(predictor, rows) for predictor, rows in _rows_by_predictor(model, table) if len(rows)]
    steps = split_progress(on_progress, *(len(rows) for _, rows in groups))
    frames = [
        _reasons(predictor, predictor.read(table).take(rows), predictions.take(rows), count, step)
        for (predictor, rows), step in zip(groups, steps, strict=True)
    ]
    is_predicted = predictions[f"{model.encoder.targets[0].name}_predicted"].notna()  # A total is not.
    return pd.concat(frames).sort_index().where(is_predicted, axis=0)


def _rows_by_predictor(model: Model, table: Table) -> list[tuple[Model, np.ndarray]]:
    subjects, last = model.known_subjects, model.predictors[-1]
    if not subjects:
        return [(last, np.arange(len(table)))]
    is_known = subjects.named_levels[subjects.codes(last.encoder.read(table, as_stored=True))]
    return [(last, np.flatnonzero(is_known)), (model, np.flatnonzero(~is_known))]


def _reasons(
    model: Model, values: pd.DataFrame, predictions: pd.DataFrame, count: int, on_progress: OnProgress
) -> pd.DataFrame:
    found = shapley_values(model, model.training_summary().background(), values, on_progress)
    names, rows = np.array([part.name for part in model.encoder.inputs]), np.arange(len(values))
    columns = {}
    for target in model.encoder.targets:
        name, output = target.name, np.zeros(len(rows), int)
        if isinstance(target, ClassTarget):
            output = pd.Index(target.classes).get_indexer(pd.Index(predictions[f"{name}_predicted"]))
        contributions = found[name].contributions[rows, :, output]
        largest = np.argsort(-np.abs(contributions), axis=1, kind="stable")
        ordered = np.take_along_axis(contributions, largest, axis=1)
        columns[f"{name}_base"] = found[name].base[rows, output]
        for rank in range(count):
            columns[f"{name}_reason_{rank + 1}"] = names[largest[:, rank]]
            columns[f"{name}_contribution_{rank + 1}"] = ordered[:, rank]
        columns[f"{name}_others"] = ordered[:, count:].sum(axis=1)
    return pd.DataFrame(columns, index=predictions.index)
