"""The base class of the screens that show a run's results."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import numpy as np

from tui_nn.charts.viewport import Array
from tui_nn.reporting.scores import MV95_NOTE, MV95_TOO_FEW, averaging_note, headline
from tui_nn.reporting.text import report_text
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import Page
from tui_nn.ui.screens.base.score_facts import score_facts, verdict_fact
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.state.open_run import SAMPLES, OpenRun, Sample, Selection
from tui_nn.ui.widgets.dialogs import Choice, Menu, Reader
from tui_nn.ui.widgets.facts import Fact, aside, text_facts, warning
from tui_nn.ui.widgets.lines import Line


class ScoredPage(Page):
    """A page about one sample and one target of the open run, with the keys that choose them."""

    SHOWS_OPEN_RUN = True
    BINDINGS: ClassVar[Keys] = [
        key("s", "sample", "Show the next sample", "sample"),
        key("S", "samples", "Choose the sample"),
        key("T", "target", "Show the next target", "target"),
        key("i", "report", "Read the run's whole report"),
    ]

    @property
    def open_run(self) -> OpenRun:
        """The run whose results are shown."""
        assert self.session.open_run
        return self.session.open_run

    @property
    def sample(self) -> Sample:
        """The rows and the target that are shown."""
        return self.open_run.sample

    def dependencies(self) -> tuple[object, ...]:
        return self.session.open_run and self.sample, self.session.settings

    def empty_message(self) -> str:
        if self.session.open_run:
            return ""
        if self.session.trainer.live:
            return "The results come when training ends. 4 shows how it is going."
        return f"There are no results yet. {self.how_to_train}"

    def offers(self, action: str) -> bool:
        return action != "target" or len(self.open_run.results.predictions) > 1

    def sample_title(self) -> Line:
        """A panel's title that names the target and the sample."""
        sample = self.sample
        return [(sample.target, "magenta"), (f" {sample.name} · {counted(len(sample.rows))}", "not bold")]

    def scores(self) -> Iterator[Fact]:
        """The side panel's verdict and scores, the most important first: a small terminal cuts it."""
        sample, report = self.sample, self.open_run.results.report
        scores, target = sample.scores, report["targets"][sample.target]
        if scores:
            yield verdict_fact(scores)
        if sample.name != "test":
            held_back = sample.name == "validation" and self.open_run.results.out_of_fold
            yield aside("Each by the members that held it back." if held_back else SAMPLES[sample.name])
        if earlier := report.get("estimate", {}).get(sample.target):
            yield warning(f"Final model, on all rows. Before that: {headline(earlier)}.")
        if sample.name == "test" and (removed := target.get("removed_test_rows")):
            yield warning(f"{counted(removed)} with a wild or missing target left out.")
        if not scores:
            return
        known = target.get("known") if sample.name == "test" else None
        if known:
            yield Fact(f"These are new subjects. For known ones: {headline(known)}.", style="cyan")
        yield from score_facts(scores, roomy=self.is_large)
        if not sample.is_number and self.is_large:
            yield aside(averaging_note(scores, sample.classes.classes))
            yield aside(MV95_TOO_FEW if scores["mv95_error"] is None else MV95_NOTE)

    def browse(self, mask: Array, description: str) -> None:
        """Open Browse on the rows of the sample that the mask selects."""
        if mask.any():
            self.post(ScreenRequested("browse", Selection(self.sample, np.flatnonzero(mask), description)))
        else:
            self.notify("There are no rows there.", timeout=2)

    def action_sample(self) -> None:
        self.session.select_sample(
            next_after(list(self.open_run.samples), self.sample.name), self.sample.target
        )

    async def action_samples(self) -> None:
        choices = [
            Choice(
                name,
                partial(self.session.select_sample, name, self.sample.target),
                f"{counted(len(rows))}. {SAMPLES[name]}",
            )
            for name, rows in self.open_run.samples.items()
        ]
        await self.ask(Menu("Sample", choices, self.sample.name))

    def action_target(self) -> None:
        self.session.select_sample(
            self.sample.name, next_after(list(self.open_run.results.predictions), self.sample.target)
        )

    async def action_report(self) -> None:
        lines = report_text(self.open_run.results.report).splitlines()
        await self.ask(Reader(f"Run {self.open_run.run.number}", text_facts(lines)))


def next_after(names: list[str], name: str, step: int = 1) -> str:
    """The name `step` places after this one, wrapping round at the ends."""
    return names[(names.index(name) + step) % len(names)]
