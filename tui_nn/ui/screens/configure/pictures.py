"""A column's distribution, and how the target varies with it.

The target is taken from training rows alone, so that the test rows steer no choice of columns.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.charts import Span, Viewport, bar
from tui_nn.charts.bars import column_chart
from tui_nn.charts.figures import line_chart
from tui_nn.reporting.formatting import figure
from tui_nn.table import Column, Dataset
from tui_nn.ui.formatting import rounded
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.widgets.grid import bar_field, field
from tui_nn.ui.widgets.lines import Line, fit, spread

MAX_ROWS = 20_000  # More would not change a picture of this size, and would delay the cursor.
MAX_LEVELS = 30
MAX_CLASSES = 3
MAX_BINS = 12
MIN_BIN_ROWS = 40


def training_values(dataset: Dataset | None, name: str) -> "pd.Series[Any] | None":
    """A column's values in evenly spaced training rows, if the dataset has them."""
    if not dataset or name not in dataset.values:
        return None
    rows = dataset.samples["train"]
    return dataset.values[name].take(rows[:: len(rows) // MAX_ROWS + 1])


def distribution(dataset: Dataset | None, column: Column, width: int, height: int) -> list[Line]:
    """A bar for each of the commonest levels, or else a histogram over the column's range."""
    colour = "magenta" if column.role == "target" else "blue"
    if column.levels:
        return _level_bars(column, colour, width, height)
    counts = np.array(column.histogram)
    if dataset and column.span and column.kind == "number" and column.name in dataset.values:
        values = dataset.values[column.name]
        known = values.iloc[:: len(values) // MAX_ROWS + 1].dropna().to_numpy(float)
        low, high = column.span
        bins = max(min(width, len(np.unique(known))), 1)
        counts, _ = np.histogram((known - low) / (high - low or 1), bins, (0, 1))
    if not len(counts):
        return [[(fit(column.summary, width), "dim")]]
    stretched = counts[np.arange(width) * len(counts) // width]
    first, _, last = column.summary.partition(" to ")
    if column.span and len(column.summary) > width:
        first, last = map(rounded, column.span)
    lines: list[Line] = [[(line, colour)] for line in column_chart(stretched.tolist(), height - 1)]
    return [*lines, spread([(first, "dim")], [(last, "dim")], width)]


def _level_bars(column: Column, colour: str, width: int, height: int) -> list[Line]:
    shown = list(zip(column.levels, column.histogram, strict=False))
    if len(column.levels) > min(height, len(shown)):
        shown = shown[: height - 1]
    largest = max(column.histogram, default=1)
    name_width = min(max(len(level) for level in column.levels[:height]), width // 3 + 2)
    bar_width = width - name_width - len(f"{largest:,}") - 2
    lines = [
        spread(
            [(fit(level, name_width) + " ", ""), (bar(count / largest, bar_width).rstrip("·"), colour)],
            [(f"{count:,}", "dim")],
            width,
        )
        for level, count in shown
    ]
    if others := len(column.levels) - len(shown):
        lines.append([(f"and {others:,} more", "dim")])
    return lines


def relation(dataset: Dataset | None, column: Column) -> View | None:
    """The first target's mean, or its classes' fractions, along a number or for each level of a category."""
    if not (dataset and dataset.targets) or column.role == "target":
        return None
    target = next(iter(dataset.targets))
    values, outcomes = training_values(dataset, column.name), training_values(dataset, target)
    if values is None or outcomes is None or not values.notna().any():
        return None
    is_number = dataset.targets[target] == "number"
    if is_number:
        frame = outcomes.to_frame("mean")
    else:
        classes = outcomes.value_counts().index[:MAX_CLASSES]
        classes = classes[1:] if len(classes) == 2 else classes  # Of two classes, the rarer tells all.
        frame = pd.DataFrame({str(name): outcomes == name for name in classes})
    title = f"mean {target}" if is_number else f"{target}, % of rows"

    if column.kind == "category":
        means = frame.groupby(values, observed=True).mean()
        means = means.reindex([level for level in column.levels[:MAX_LEVELS] if level in means.index])
        text = figure if is_number else "{:.0%}".format
        fields = [field("", [*map(str, means.index)], max_width=9, max_fraction=0.3, gap="")]
        for name in map(str, means):
            cells = [(text(mean), "magenta") for mean in means[name]]
            fraction = 0.5 / means.shape[1]
            fields.append(field(name, cells, right=True, max_width=4, max_fraction=fraction, gap=""))
        if means.shape[1] == 1:
            heights = means.iloc[:, 0]
            fields.append(bar_field("", (heights - min(heights.min(), 0)).tolist()))
        return View(title=title, fields=fields, rows=len(means))
    if not pd.api.types.is_numeric_dtype(values) and column.kind != "date":
        return None
    x = values.dt.year + values.dt.day_of_year / 366 if column.kind == "date" else values
    count = min(max(len(x) // MIN_BIN_ROWS, 3), MAX_BINS)
    bins = x if x.nunique() <= count else np.ceil(x.rank(pct=True) * count)
    centres, means = (
        x.groupby(bins).median().to_numpy(),
        frame.groupby(bins).mean() * (1 if is_number else 100),
    )
    chart = line_chart(
        title, {"" if is_number else str(name): (centres, means[name].to_numpy()) for name in means}
    )
    # The axis spans the target's own spread, or else noise would fill the plot and look like a signal.
    usual = outcomes.quantile([0.1, 0.9]) if is_number else [0, min(400 * frame.mean().max(), 100)]
    limits = Viewport(chart.full_view.x, Span.around(means.to_numpy(float), np.array(usual, float)))
    return View(replace(chart, limits=limits, x_text=_tick, y_text=_tick))


def _tick(value: float) -> str:
    """A short label that leaves a year as it is."""
    return f"{value:g}" if abs(value) < 10_000 else rounded(value)
