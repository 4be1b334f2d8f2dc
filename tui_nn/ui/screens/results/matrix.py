"""The confusion matrix."""

from functools import partial
from typing import Any

import numpy as np

from tui_nn.analysis.wording import percent
from tui_nn.charts.viewport import Array
from tui_nn.scores import confusion, recall_and_precision
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import Sample
from tui_nn.ui.widgets.grid import Cell, Field, field
from tui_nn.ui.words import counted


def matrix_view(sample: Sample) -> View:
    """Actual classes run down, predicted ones across. Totals, recall and precision lie along the edges."""
    names, predicted = sample.classes.classes, sample.classes.predicted
    counts = confusion(sample.actual[sample.known], predicted[sample.known], len(names))
    recall, precision = recall_and_precision(counts)
    lines, totals = len(counts), counts.sum(axis=1)

    def cells(column: int, rows: slice) -> list[Cell]:
        body = [
            (f"{count:,}" if count else "·", "dim" if not count else "bold green" if row == column else "red")
            for row, count in enumerate(counts[:, column].tolist())
        ]
        return [*body, f"{counts[:, column].sum():,}", _percent_cell(precision[column])][rows]

    def pick(row: int, field: int) -> tuple[Array, str]:
        inside, words = sample.known, []
        if row < lines:
            inside, words = sample.actual == row, [f"actual {sample.class_name(row)}"]
        if field <= len(names):
            inside = inside & (predicted == field - 1)
            words.append(f"predicted {names[field - 1]}")
        return inside, ", ".join(words) or "labelled"

    def caption(row: int, field: int) -> str:
        inside, words = pick(row, field)
        parts = [f"{words[0].upper()}{words[1:]}: {counted(np.count_nonzero(inside))}"]
        parts += [f"recall {percent(fraction)}" for fraction in recall[row : row + 1]]
        return " · ".join(
            parts + [f"precision {percent(fraction)}" for fraction in precision[field - 1 : field]]
        )

    tight: dict[str, Any] = {"right": True, "gap": ""}
    sized: dict[str, Any] = tight | {
        "widest": max(len(f"{totals.sum():,}"), 7),
        "max_fraction": 0.5 / len(names),
    }
    fields = [
        field(
            "",
            [*map(sample.class_name, range(lines)), "total", "precision"],
            widest=9,
            max_fraction=0.2,
            gap="",
        ),
        *(Field(name, partial(cells, column), **sized) for column, name in enumerate(names)),
        field("total", [*(f"{total:,}" for total in [*totals, totals.sum()]), ""], **tight),
        field("recall", [*map(_percent_cell, recall), *[""] * (lines + 2 - len(recall))], **tight),
    ]
    title = "↓ actual  → predicted"
    return View(title=title, fields=fields, rows=lines + 2, is_matrix=True, caption=caption, pick=pick)


def _percent_cell(fraction: float) -> Cell:
    return (f"{fraction:.0%}" if fraction == fraction else "-"), "cyan"
