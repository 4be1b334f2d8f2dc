"""Segments as frames of `where`, `rows`, `error`, `bias` and `margin`, and as text."""

from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.segments.conditions import groups
from tui_nn.analysis.segments.held_out import HeldOut
from tui_nn.analysis.segments.search import search
from tui_nn.progress import OnProgress, no_progress
from tui_nn.reporting.formatting import Section, figure, percent
from tui_nn.table.expressions import Scope, rows_where

COLUMNS = ["where", "rows", "error", "bias", "margin"]
MAX_SEARCHED_ROWS = 20_000


def weak_segments(held_out: HeldOut, on_progress: OnProgress = no_progress) -> pd.DataFrame:
    """The segments where the model errs more than chance explains, worst first."""
    sample = np.sort(np.random.default_rng(0).permutation(len(held_out.rows))[:MAX_SEARCHED_ROWS])
    readings = [held_out.scope.reading(column) for column in held_out.inputs]
    scope = Scope(held_out.scope.table.take(sample), readings=readings)
    units = None if held_out.units is None else held_out.units[sample]
    segments = search(scope, held_out.inputs, held_out.losses[sample], units, on_progress)
    texts = [" and ".join(condition.text for condition in segment) for segment in segments]
    frame = _frame(held_out, {text: rows_where(text, held_out.scope) for text in texts})
    return frame.sort_values("error", ascending=False, ignore_index=True)


def errors_by(held_out: HeldOut, column: str) -> pd.DataFrame:
    """The error and bias for each of a column's common values, or for each fifth of its range."""
    column = held_out.scope.table.find(column, "the error by a column")
    return _frame(held_out, {group.text: group.rows for group in groups(held_out.scope, column)})


def segments_section(title: str, segments: pd.DataFrame, held_out: HeldOut) -> Section:
    """Either frame as text, above a line for all the rows."""
    shown = figure if held_out.is_number else percent
    overall: dict[Any, Any] = {"where": "all rows", **held_out.figures(np.ones(len(held_out.rows), bool))}
    grid = [["where", "rows", "error", "±", "bias"]]
    for line in [*segments.to_dict("records"), overall]:
        bias = ("+" if line["bias"] > 0 else "") + shown(line["bias"])
        grid.append([line["where"], f"{line['rows']:,}", shown(line["error"]), shown(line["margin"]), bias])
    remarks = [] if len(segments) else ["No segment is worse than chance would explain."]
    return Section(title, grid, [*remarks, f"On rows that were not learnt. {_legend(held_out)}"])


def _legend(held_out: HeldOut) -> str:
    if held_out.is_number:
        return "Error is the mean absolute error; bias is predicted less actual."
    classes = getattr(held_out.predictions, "classes", [])
    which = "the predicted class" if held_out.positive is None else classes[held_out.positive]
    return f"Error is the share missed; bias is how far the chance of {which} is overstated."


def _frame(held_out: HeldOut, masks: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame(
        [{"where": text, **held_out.figures(rows)} for text, rows in masks.items()], columns=COLUMNS
    )
