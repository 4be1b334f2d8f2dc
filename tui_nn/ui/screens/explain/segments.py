"""The views of where the model is weak: its worst segments, and its error by one column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tui_nn.analysis.segments import HeldOut, segments_section
from tui_nn.table.expressions import rows_where
from tui_nn.ui.screens.base.view_page import View
from tui_nn.ui.state.open_run import NOT_LEARNT, Sample, Selection
from tui_nn.ui.widgets.facts import GAP, Fact, aside, heading, key_hint
from tui_nn.ui.widgets.grid import field

WORSE = 1.2  # An error this many times that of all the rows is marked.


@dataclass(frozen=True, eq=False)
class Segments:
    """A frame of segments, with the rows on which they were measured."""

    target: str
    held_out: HeldOut
    frame: pd.DataFrame

    def selection(self, line: int) -> Selection:
        """The rows of one line, with the predictions that were measured. The last line has them all."""
        held_out = self.held_out
        sample = Sample(NOT_LEARNT, self.target, held_out.rows, held_out.actual, held_out.predictions, None)
        if line >= len(self.frame):
            return Selection(sample, np.arange(len(sample.rows)), "")
        where = self.frame["where"].iloc[line]
        return Selection(sample, np.flatnonzero(rows_where(where, held_out.scope)), where)


def segments_view(title: str, segments: Segments) -> View:
    """A line for each segment, above one for all the rows."""
    section = segments_section(title, segments.frame, segments.held_out)
    _, *lines = section.grid
    overall = segments.held_out.losses.mean()
    styles = [*("red" if error > WORSE * overall else "" for error in segments.frame["error"]), "dim"]
    where, rows, errors, margins, biases = zip(*lines, strict=True)
    fields = [
        field("error", list(zip(errors, styles, strict=True)), right=True, gap=""),
        field("rows", rows, right=True, gap=""),
        field("where", where, max_width=200),
    ]

    def beside(line: int) -> list[Fact]:
        figures = [Fact("Error", f"{errors[line]} ± {margins[line]}"), Fact("Bias", biases[line])]
        if line < len(lines) - 1:
            figures.append(Fact("Error of all rows", errors[-1]))
        keys = [key_hint("Enter", "lists the rows"), key_hint("c", "error by a column")]
        return [heading(where[line]), *figures, GAP, *keys, GAP, aside(section.remarks[-1])]

    caption = " ".join(section.remarks[:-1])
    return View(
        title=title,
        fields=fields,
        rows=len(lines),
        beside=beside,
        facts_title="Segment",
        caption=lambda *_: caption,
    )
