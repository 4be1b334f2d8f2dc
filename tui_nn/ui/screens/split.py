"""How the rows are split into samples."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pandas as pd
from textual.containers import Horizontal
from textual.widget import Widget

from tui_nn.charts import Chart, Layer, sparkline
from tui_nn.reporting.formatting import percent
from tui_nn.settings import CATALOGUE
from tui_nn.table import Dataset
from tui_nn.ui.formatting import counted, rounded
from tui_nn.ui.keys import TRAIN, Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.settings_form import Form
from tui_nn.ui.screens.base.view_page import View, ViewPanel
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact, Facts, heading, problem, warning
from tui_nn.ui.widgets.grid import Field, Grid, field
from tui_nn.ui.widgets.lines import Line, Lines, spread
from tui_nn.ui.wording import plain_names

COLOURS = {"train": "blue", "validation": "magenta", "test": "green", "overlap": "yellow"}
MARKS = {"train": "*", "validation": "v", "test": "o", "overlap": "x"}
NAME_WIDTH = 11
COUNT_WIDTH = 16
STRETCHES = 20  # The rows are cut into this many, to show the target along them.
MAX_SUMMARY_LINES = 3
KEYS = [*(name for name in CATALOGUE if name.startswith("split.")), "seed", "data.exclude_rows"]


class SampleBar(Lines):
    """A sparkline for each sample. Its height at each place is the fraction of the rows there in it."""

    dataset: Dataset | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.dataset:
            return []
        count = len(self.dataset.order)
        cells = width - NAME_WIDTH - COUNT_WIDTH
        splitter = self.dataset.splitter
        detected = self.dataset.time is None and splitter.in_order and splitter.by != "row"
        place = np.argsort(np.argsort(splitter.units, kind="stable") if detected else self.dataset.order)
        starts = np.arange(cells) * count // cells
        sizes = np.maximum(np.diff(starts, append=count), 1)
        lines: list[Line] = []
        for name, colour in COLOURS.items():
            if len(rows := self.dataset.samples[name]):
                inside = np.bincount(place[rows], minlength=count)
                shares = np.add.reduceat(inside, starts) / sizes
                size = f"{len(rows):,} {len(rows) / len(self.dataset.table):4.0%}  ".rjust(COUNT_WIDTH)
                lines.append(
                    [
                        (f"{name:<{NAME_WIDTH}}", colour),
                        (size, "bold"),
                        (sparkline(shares.tolist(), 1), colour),
                    ]
                )
        first, last = (
            ("earliest", "latest") if detected or self.dataset.time is not None else ("row 1", f"{count:,}")
        )
        return [*lines, spread([(" " * (NAME_WIDTH + COUNT_WIDTH) + first, "dim")], [(last, "dim")], width)]


class Split(GridPage):
    """The screen that shows where each sample lies and what it holds, and edits the split's settings."""

    BINDINGS: ClassVar[Keys] = [TRAIN, key("i", "cases", "Read the case summary", "case summary")]

    def parts(self) -> Iterable[Widget]:
        self.bar = SampleBar(title="Where the samples lie")
        self.samples, about = Grid(cursor=False, title="", id="side"), Facts(title="", id="below")
        self.problem = Facts(more="… i shows the rest", id="problem")
        self.grid = self.form = Form(self.session, about, dict.fromkeys(KEYS, ""))
        self.along = ViewPanel(plain=self.plain)
        yield from (self.bar, self.problem, self.along, Horizontal(self.form, self.samples), about)

    def dependencies(self) -> tuple[object, ...]:
        return self.session.preview, self.session.settings

    def show(self) -> None:
        preview = self.session.preview
        self.bar.dataset = dataset = preview.dataset if preview else None
        self.bar.display = self.samples.display = bool(dataset)
        self.banner.show([self.session.problem] if self.session.problem else [], is_error=True)
        self.problem.display = bool(dataset)
        if dataset:
            drawn = [name for name in COLOURS if len(dataset.samples[name])]
            self.bar.styles.height = len(drawn) + 3  # The scale and the border.
            self.bar.redraw()
            self.samples.set_titles([(next(iter(dataset.targets)), "magenta"), (" by sample", "")])
            self.samples.show(*_samples(dataset, drawn))
        self.along.show(View(_target_along_rows(dataset)) if dataset and self.is_large else None)
        self.problem.show(self._summary())
        needed = len(self.problem.lines(self.app.size.width - 2, MAX_SUMMARY_LINES))
        self.problem.styles.height = needed
        self.form.fill()

    def _summary(self) -> list[Fact]:
        """How the rows were split and which were left out, or else why they cannot be split."""
        if not (preview := self.session.preview):
            return []
        if not preview.dataset:
            return [problem(preview.problem)]
        causes = "; ".join(f"{cause} ({counted(count)})" for cause, count in preview.dataset.excluded.items())
        left_out = f"Left out: {causes}." if causes else "No row is left out."
        return [Fact(f"{left_out} {plain_names(preview.dataset.splitter.reason)}")]

    async def action_cases(self) -> None:
        facts = self._summary()
        if dataset := self.bar.dataset:
            counts = {name: len(rows) for name, rows in dataset.samples.items()}
            counts |= {f"left out: {cause}": count for cause, count in dataset.excluded.items()}
            facts = [Fact(name, f"{count:,}") for name, count in counts.items() if count]
            facts += [
                heading("all rows", f"{len(dataset.table):,}"),
                Fact(plain_names(dataset.splitter.reason)),
            ]
            facts += map(warning, dataset.warnings)
        await self.ask(Reader("Case summary", facts))


def _target_along_rows(dataset: Dataset) -> Chart:
    """The first target's mean, or its commonest class's fraction, in each sample along the rows' order."""
    target, kind = next(iter(dataset.targets.items()))
    values, title = dataset.values[target], f"Mean {target} along the rows"
    if kind == "category":
        commonest = values.value_counts().index[0]
        values, title = (values == commonest) * 100, f"{target}: % that are {commonest}, along the rows"
    places = np.argsort(dataset.order)
    layers = []
    for name, colour in COLOURS.items():
        if len(rows := dataset.samples[name]):
            frame = pd.DataFrame({"place": places[rows] + 1, "value": values.to_numpy(float)[rows]})
            means = frame.groupby(places[rows] * STRETCHES // len(places)).mean()
            layers.append(Layer(name, means.place.to_numpy(), means.value.to_numpy(), colour, MARKS[name]))
    return Chart(title, layers)


def _samples(dataset: Dataset, names: list[str]) -> tuple[list[Field], int]:
    """The fields and the row count of a table of the first target's distribution in these samples."""
    target, kind = next(iter(dataset.targets.items()))
    parts = {name: dataset.values[target].take(dataset.samples[name]) for name in names}
    if kind == "category":
        table = pd.DataFrame({name: part.value_counts(normalize=True) for name, part in parts.items()})
        cells = {name: [*map(percent, table[name])] for name in names}
        labels = [*map(str, table.index)]
    else:
        measures = ["mean", "std", "min", "median", "max"]
        cells = {name: [rounded(part.agg(how)) for how in measures] for name, part in parts.items()}
        labels = measures
    fields = [
        field(name[:5], [(cell, COLOURS[name]) for cell in cells[name]], right=True, gap="") for name in names
    ]
    return [field("", labels, max_width=9, max_fraction=0.3, gap=""), *fields], len(labels)
