"""The views of the Explain screen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_nn.analysis.explain.explainer import Explainer, Importance, Response, Rule
from tui_nn.charts import bar
from tui_nn.charts.figures import line_chart
from tui_nn.charts.viewport import Array
from tui_nn.model import Predictions
from tui_nn.progress import OnProgress
from tui_nn.reporting.formatting import figure, percent
from tui_nn.ui.formatting import counted
from tui_nn.ui.screens.base.prediction_facts import prediction_facts
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.widgets.facts import GAP, Fact, aside, heading
from tui_nn.ui.widgets.grid import field

MAX_CURVES = 4  # More cannot be told apart in a terminal.


@dataclass(frozen=True)
class WhatIf:
    """One row's predictions before and after some of its cells change, and its nearest training rows."""

    row: int
    cells: dict[str, str]
    changes: dict[str, str]
    before: Predictions
    after: Predictions
    nearest: Array


def importance(bar_cells: int, found: Importance) -> View:
    """Each input's permutation importance, with a bar of up to `bar_cells` cells."""
    shares, top = list(found.shares.values()), max(found.shares.values()) or 1
    fields = [
        field("input", list(found.shares), max_width=20, max_fraction=0.3),
        field("share", [*map(percent, shares)], right=True),
        field(
            "",
            [(bar(share / top, bar_cells).rstrip("·"), "blue") for share in shares],
            max_width=bar_cells,
            highlighted=False,
        ),
    ]
    facts = [
        heading("Importance"),
        GAP,
        Fact(
            f"How much worse the model does on {found.rows:,} {found.sample} rows when an input is shuffled."
        ),
        GAP,
        aside("This shows what the model uses, which need not be a cause."),
    ]
    return View(
        fields=fields, rows=len(shares), facts=facts, caption=lambda *_: "Enter shows its response curve."
    )


def response(column: str, target: str, found: Response) -> View:
    """The mean prediction as one input varies: a chart for a number, and a table for a category.

    Of many classes, only those whose probability changes the most are shown.
    """
    names = sorted(found.curves, key=lambda name: -np.ptp(found.curves[name]))[:MAX_CURVES]
    subject = target if len(found.curves) == 1 else "probability of each class"
    facts = [
        heading(column),
        GAP,
        Fact(f"The mean predicted {subject} as {column} changes, and nothing else does."),
    ]
    if len(names) < len(found.curves):
        facts += [GAP, aside(f"The {len(names)} classes that move the most.")]
    if isinstance(found.values[0], str):
        fields = [field(name, [*map(figure, found.curves[name])], right=True) for name in names]
        return View(
            fields=[field(column, [*map(str, found.values)]), *fields], rows=len(found.values), facts=facts
        )
    x = np.array(found.values)
    return View(
        line_chart(f"→ {column}", {name: (x, found.curves[name]) for name in names[::-1]}), facts=facts
    )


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
        yield heading(f"Row {case.row + 1}", f"actual {actual(case.row)}")
        yield from prediction_facts(case.before[sample.target], 0, max_classes=3)
        if case.changes:
            yield from (GAP, Fact("With the changes", style="bold magenta"))
            yield from prediction_facts(case.after[sample.target], 0, max_classes=3)
        yield from (GAP, heading("Nearest trained", "actual"))
        yield from (Fact(f"Row {row + 1}", actual(row)) for row in case.nearest)

    now = [
        (case.changes[name], "bold magenta") if name in case.changes else cell
        for name, cell in case.cells.items()
    ]
    fields = [field("input", list(case.cells)), field("is", list(case.cells.values())), field("what if", now)]
    return View(fields=fields, rows=len(now), facts=[*facts()], caption=lambda *_: "Enter changes the value.")


def structure(shape: list[str], rules: list[Rule]) -> View:
    """SFAM's nodes as rules or, with no rules, the layers of the networks."""
    if not rules:
        lines = [part for line in shape for part in [*re.split(r" \(|(?= →)|\), ", line), ""]]
        facts = [
            heading("The networks"),
            GAP,
            Fact("How many members have each shape, from inputs to outputs."),
        ]
        return View(fields=[field("", lines, max_width=200)], rows=len(lines), facts=facts)

    def beside(row: int) -> list[Fact]:
        rule = rules[row]
        return [
            heading(rule.label, f"{counted(rule.rows)}"),
            GAP,
            *(Fact(f"• {part}") for part in rule.conditions),
        ]

    fields = [
        field("class", [rule.label for rule in rules]),
        field("rows", [f"{rule.rows:,}" for rule in rules], right=True),
        field("when", ["; ".join(rule.conditions) for rule in rules], max_width=200),
    ]
    caption = f"The first voter's {counted(len(rules), 'node')}. " + " ".join(shape)
    return View(fields=fields, rows=len(rules), beside=beside, caption=lambda *_: caption)
