"""How the rows are split into samples."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pandas as pd
from textual.widget import Widget

from tui_nn.charts import sparkline
from tui_nn.reporting.formatting import figure, percent
from tui_nn.settings import CATALOGUE
from tui_nn.table import Dataset
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import TRAIN, Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.settings_form import Form
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact, Facts, heading, problem, warning
from tui_nn.ui.widgets.grid import Field, Grid, field
from tui_nn.ui.widgets.lines import Line, Lines, spread

COLOURS = {"train": "blue", "validation": "magenta", "test": "green", "overlap": "yellow"}
NAME_WIDTH = 11
MAX_SUMMARY_LINES = 4
KEYS = [*(name for name in CATALOGUE if name.startswith("split.")), "seed", "data.exclude_rows"]


class SampleBar(Lines):
    """A sparkline for each sample. Its height at each place is the fraction of the rows there in it."""

    dataset: Dataset | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.dataset:
            return []
        count = len(self.dataset.order)
        cells = width - NAME_WIDTH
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
                lines.append([(f"{name:<{NAME_WIDTH}}", ""), (sparkline(shares.tolist(), 1), colour)])
        first, last = (
            ("earliest", "latest") if detected or self.dataset.time is not None else ("row 1", f"{count:,}")
        )
        return [*lines, spread([(" " * NAME_WIDTH + first, "dim")], [(last, "dim")], width)]


class Split(GridPage):
    """The screen that shows where each sample lies and what it holds, and edits the split's settings."""

    BINDINGS: ClassVar[Keys] = [TRAIN, key("i", "cases", "Read the case summary", "case summary")]

    def parts(self) -> Iterable[Widget]:
        self.bar, self.samples, about = (
            SampleBar(),
            Grid(id="samples", cursor=False),
            Facts(title="", id="below"),
        )
        self.problem = Facts(more="… i shows the rest", id="problem")
        self.grid = self.form = Form(self.session, about, KEYS)
        yield from (self.bar, self.samples, self.problem, self.form, about)

    def dependencies(self) -> tuple[object, ...]:
        return self.session.preview, self.session.settings

    def show(self) -> None:
        preview = self.session.preview
        self.bar.dataset = dataset = preview.dataset if preview else None
        fields, count = _samples(dataset) if dataset else ([], 0)
        self.bar.styles.height = self.samples.styles.height = count + 1
        self.bar.redraw()
        self.samples.show(fields, count)
        self.problem.show(self._summary())
        needed = len(self.problem.lines(self.app.size.width - 2, MAX_SUMMARY_LINES))
        self.problem.styles.height = needed if dataset else MAX_SUMMARY_LINES
        self.form.fill()

    def _summary(self) -> list[Fact]:
        """How the rows were split and which were left out, or else why they cannot be split."""
        if not (preview := self.session.preview):
            return []
        if not preview.dataset:
            return [problem(preview.problem)]
        causes = "; ".join(f"{cause} ({counted(count)})" for cause, count in preview.dataset.excluded.items())
        left_out = f"Left out: {causes}." if causes else "No row is left out."
        return [Fact(f"{left_out} {preview.dataset.splitter.reason}")]

    async def action_cases(self) -> None:
        facts = self._summary()
        if dataset := self.bar.dataset:
            counts = {name: len(rows) for name, rows in dataset.samples.items()}
            counts |= {f"left out: {cause}": count for cause, count in dataset.excluded.items()}
            facts = [Fact(name, f"{count:,}") for name, count in counts.items() if count]
            facts += [heading("all rows", f"{len(dataset.table):,}"), Fact(dataset.splitter.reason)]
            facts += map(warning, dataset.warnings)
        await self.ask(Reader("Case summary", facts))


def _samples(dataset: Dataset) -> tuple[list[Field], int]:
    """The fields of the samples' table, and its row count: sizes, then the first target's distribution."""
    samples = {name: rows for name, rows in dataset.samples.items() if len(rows)}
    target, kind = next(iter(dataset.targets.items()))
    values = [dataset.values[target].take(rows) for rows in samples.values()]
    if kind == "category":
        shares = pd.DataFrame([part.value_counts(normalize=True, sort=False) for part in values])
        described = {str(level): [*map(percent, shares[level])] for level in shares}
    else:
        measures = {f"mean {target}": "mean", "deviation": "std", "least": "min", "greatest": "max"}
        described = {title: [figure(part.agg(how)) for part in values] for title, how in measures.items()}
    sizes = [len(rows) for rows in samples.values()]
    counts = {
        "rows": [f"{size:,}" for size in sizes],
        "share": [percent(n / len(dataset.table)) for n in sizes],
    }
    fields = [field(title, cells, right=True) for title, cells in [*counts.items(), *described.items()]]
    return [field("sample", [(name, COLOURS.get(name, "dim")) for name in samples]), *fields], len(samples)
