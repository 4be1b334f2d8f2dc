"""The views of the Explain screen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.explainer import Explainer, Response, Rule
from tui_nn.charts import Layer, sparkline
from tui_nn.charts.figures import line_chart
from tui_nn.charts.viewport import Array
from tui_nn.model import Predictions
from tui_nn.progress import OnProgress
from tui_nn.reporting.formatting import figure, percent
from tui_nn.ui.formatting import counted
from tui_nn.ui.screens.base.prediction_facts import prediction_facts
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.widgets.facts import GAP, Fact, aside, heading, key_hint, section
from tui_nn.ui.widgets.grid import bar_field, field, group_field

MAX_CURVES = 4  # More cannot be told apart in a terminal.
HISTOGRAM_BINS = 26


@dataclass(frozen=True)
class WhatIf:
    """One row's predictions before and after some of its cells change, and its nearest training rows."""

    row: int
    cells: dict[str, str]
    changes: dict[str, str]
    before: Predictions
    after: Predictions
    nearest: Array


@dataclass(frozen=True)
class Spread:
    """Where the rows lie along an input: a count for each level or bin, and a number's deciles."""

    counts: list[int]
    deciles: Array


def spread_of(values: "pd.Series[Any]", found: Response) -> Spread:
    """The spread of an input's values over the range of its response."""
    if isinstance(found.values[0], str):
        counts = values.value_counts()
        is_category = isinstance(values.dtype, pd.CategoricalDtype)
        return Spread(
            [int(counts.get(level, 0)) for level in found.values] if is_category else [], np.empty(0)
        )
    known, ends = values.dropna().to_numpy(float), (float(found.values[0]), float(found.values[-1]))
    return Spread(
        np.histogram(known, HISTOGRAM_BINS, ends)[0].tolist(), np.quantile(known, np.arange(1, 10) / 10)
    )


def response(column: str, target: str, found: Response, spread: Spread) -> View:
    """The mean prediction as one input varies: a chart for a number, and a table for a category.

    Of many classes, only those whose probability changes the most are shown.
    """
    moving = sorted(found.curves, key=lambda name: -np.ptp(found.curves[name]))[:MAX_CURVES]
    names = [name for name in found.curves if name in moving]  # A class keeps its colour from input to input.
    subject = target if len(found.curves) == 1 else "probability of each class"
    facts = [Fact(f"The mean predicted {subject} as {column} changes, and nothing else does.")]
    if len(names) < len(found.curves):
        facts += [GAP, aside(f"The {len(names)} classes that move the most.")]
    keys = [GAP, key_hint("n", "next input"), key_hint("c", "choose the input")]
    if isinstance(found.values[0], str):
        fields = [field(column, [*map(str, found.values)])]
        if spread.counts:
            fields.append(field("rows", [(f"{count:,}", "dim") for count in spread.counts], right=True))
        text = figure if len(found.curves) == 1 else percent
        fields += [field(name, [*map(text, found.curves[name])], right=True) for name in names]
        if len(names) == 1 and found.curves[names[0]].min() >= 0:
            fields.append(bar_field("", found.curves[names[0]].tolist()))
        return View(
            title=column, fields=fields, rows=len(found.values), facts=facts + keys, facts_title="Response"
        )

    x = np.array(found.values)
    chart = line_chart(f"→ {column}", {name: (x, found.curves[name]) for name in names})
    layers = list(chart.layers)
    if len(names) <= 2 and (band := found.bands[names[-1]]):
        layers.insert(0, Layer("80% of rows", x, band[0], layers[-1].colour, ".", "band", band[1]))
        facts += [GAP, aside("The band holds the predictions for 80% of the rows.")]
    floor = min(float(layer.y.min()) for layer in layers)
    layers.insert(
        0, Layer("deciles", spread.deciles, np.full(len(spread.deciles), floor), "dim", "▴", "marks")
    )
    facts += [GAP, section("Where the rows lie"), Fact(pieces=[(sparkline(spread.counts), "blue")])]
    facts.append(aside(f"{figure(x[0]):<{HISTOGRAM_BINS // 2}}{figure(x[-1]):>{HISTOGRAM_BINS // 2}}"))
    return View(replace(chart, layers=layers), facts=facts + keys, facts_title="Response")


def words(column: str, weights: dict[str, list[tuple[str, float]]]) -> View:
    """The words of a text input that weigh most, which stand in for its response."""
    lines = [(outcome, word, weight) for outcome, own in weights.items() for word, weight in own]
    fields = [
        group_field("for", [outcome for outcome, _, _ in lines]),
        field("word", [word for _, word, _ in lines]),
        field(
            "weight",
            [(f"{weight:+.3g}", "magenta" if weight > 0 else "cyan") for *_, weight in lines],
            right=True,
        ),
    ]
    facts = [Fact(f"The words of {column} that weigh most."), GAP, key_hint("n", "next input")]
    return View(title=column, fields=fields, rows=len(lines), facts=facts, facts_title="Words")


def compute_what_if(
    explainer: Explainer, row: int, changes: dict[str, str], on_progress: OnProgress
) -> WhatIf:
    """Predict a row as it is, and with the `changes` to its cells."""
    before, after = explainer.what_if(row, {}), explainer.what_if(row, changes)
    nearest, _ = explainer.nearest(row, changes, on_progress=on_progress)
    return WhatIf(row, explainer.cells(row), changes, before, after, nearest)


def what_if(open_run: OpenRun, case: WhatIf) -> View:
    """A row's inputs and their changes, beside both predictions and the nearest training rows."""
    sample = open_run.sample

    def actual(row: int) -> str:
        value = open_run.results.actual[sample.target][row]
        return figure(value) if sample.is_number else sample.class_name(value, "-")

    def facts() -> Iterator[Fact]:
        yield Fact("Actual", actual(case.row))
        yield from prediction_facts(case.before[sample.target], 0, max_classes=3)
        if case.changes:
            yield from (GAP, Fact("With the changes", style="bold magenta"))
            yield from prediction_facts(case.after[sample.target], 0, max_classes=3)
        yield from (GAP, Fact("Nearest trained", "actual", "bold blue"))
        yield from (Fact(f"Row {row + 1}", actual(row)) for row in case.nearest)

    now = [
        (case.changes[name], "bold magenta") if name in case.changes else cell
        for name, cell in case.cells.items()
    ]
    fields = [field("input", list(case.cells)), field("is", list(case.cells.values())), field("what if", now)]
    return View(
        title="What if",
        fields=fields,
        rows=len(now),
        facts=[*facts()],
        facts_title=f"Row {case.row + 1:,}",
        caption=lambda *_: "Enter changes the value.",
    )


def rules(shape: list[str], rules: list[Rule]) -> View:
    """SFAM's nodes as rules."""

    def beside(row: int) -> list[Fact]:
        rule = rules[row]
        return [
            heading(rule.label, f"{counted(rule.rows)}"),
            GAP,
            *(Fact(f"• {part}") for part in rule.conditions),
        ]

    fields = [
        field("class", [(rule.label, "magenta") for rule in rules]),
        field("rows", [f"{rule.rows:,}" for rule in rules], right=True),
        field("when", ["; ".join(rule.conditions) for rule in rules], max_width=200),
    ]
    caption = f"The first voter's {counted(len(rules), 'node')}. " + " ".join(shape)
    return View(
        title="Rules",
        facts_title="Rule",
        fields=fields,
        rows=len(rules),
        beside=beside,
        caption=lambda *_: caption,
    )
