"""The confusion matrix."""

from functools import partial

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import percent
from tui_nn.scores import confusion, recall_and_precision
from tui_nn.ui.formatting import counted
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import Sample
from tui_nn.ui.widgets.grid import Cell, Field, field

MIN_TILE_WIDTH = 5
SHADES = 4


def matrix_view(sample: Sample) -> View:
    """Actual classes run down, predicted ones across. Totals, recall and precision lie along the edges."""
    names, predicted = sample.classes.classes, sample.classes.predicted
    counts = confusion(sample.actual[sample.known], predicted[sample.known], len(names))
    recall, precision = recall_and_precision(counts)
    actual_classes = len(counts)  # This can count a class that the model does not know.
    totals = counts.sum(axis=1)
    rows = actual_classes + 2  # The totals and the precision come last.

    def cells(code: int, in_view: slice) -> list[Cell]:
        body = [
            _count_cell(count, totals[row], row == code) for row, count in enumerate(counts[:, code].tolist())
        ]
        return [*body, (f"{counts[:, code].sum():,}", "dim"), _percent_cell(precision[code])][in_view]

    def pick(row: int, column: int) -> tuple[Array, str]:
        code = column - 1  # The first column holds the names.
        mask = sample.known
        words = []
        if row < actual_classes:
            mask = sample.actual == row
            words.append(f"actual {sample.class_name(row)}")
        if code < len(names):
            mask = mask & (predicted == code)
            words.append(f"predicted {names[code]}")
        return mask, ", ".join(words) or "labelled"

    def caption(row: int, column: int) -> str:
        mask, words = pick(row, column)
        parts = [f"{words[0].upper()}{words[1:]}: {counted(np.count_nonzero(mask))}"]
        if row < len(recall):
            parts.append(f"recall {percent(recall[row])}")
        if 0 < column <= len(precision):
            parts.append(f"precision {percent(precision[column - 1])}")
        return " · ".join(parts)

    row_names: list[Cell] = [
        *map(sample.class_name, range(actual_classes)),
        ("total", "dim"),
        ("precision", "dim"),
    ]
    recalls = [*map(_percent_cell, recall)] + [""] * (rows - len(recall))
    count_width = max(len(f"{totals.sum():,}") + 2, MIN_TILE_WIDTH)
    count_field = partial(Field, right=True, gap="", max_width=count_width, is_tile=True)
    fields = [
        field("", row_names, max_width=9, max_fraction=0.2, gap=""),
        *(count_field(name, partial(cells, code)) for code, name in enumerate(names)),
        field(
            "total", [*((f"{total:,}", "dim") for total in [*totals, totals.sum()]), ""], right=True, gap=""
        ),
        field("recall", recalls, right=True, gap=""),
    ]
    title = "↓ actual  → predicted"
    return View(title=title, fields=fields, rows=rows, is_matrix=True, caption=caption, pick=pick)


def _count_cell(count: int, total: int, is_correct: bool) -> Cell:
    """A count, shaded by its fraction of the `total` of its actual class."""
    if not count:
        return "·", "dim tint-dim"
    shade = min(int(count / total * SHADES), SHADES - 1)
    return f"{count:,}", f"{'hit' if is_correct else 'miss'}{shade}"


def _percent_cell(fraction: float) -> Cell:
    return "-" if np.isnan(fraction) else f"{fraction:.0%}", "cyan"
