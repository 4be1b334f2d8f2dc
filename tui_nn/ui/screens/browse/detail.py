"""The dialog that shows one row in full."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from textual import events

from tui_nn.analysis.explain.reasons import Reasons
from tui_nn.reporting.formatting import percent
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.prediction_facts import interval_facts, prediction_facts, vote_facts
from tui_nn.ui.screens.browse.listing import Listing
from tui_nn.ui.screens.browse.why import OTHER_LINES, why_lines
from tui_nn.ui.widgets.canvas import Canvas
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact, problem, section
from tui_nn.ui.widgets.lines import Line


class RowDetail(Reader):
    """Why a row got its prediction, above that prediction and its cells.

    `what_if` is called to ask what-if about it. Room is kept for the reasons of so many `inputs`.
    """

    BINDINGS: ClassVar[Keys] = [key("w", "what_if", "Ask what-if about the row")]

    def __init__(
        self,
        listing: Listing,
        position: int,
        table_problem: str,
        what_if: Callable[[], None] | None,
        inputs: int,
    ) -> None:
        cells = [problem(table_problem)] if table_problem else cell_facts(listing, position)
        title = f"{row_name(listing, position)} · {outcome(listing, position)}"
        super().__init__(title, result_facts(listing, position), beside=[section("In the table"), *cells])
        self.what_if, self.inputs, self.why = what_if, inputs, Canvas()
        if what_if:
            self.frame.border_subtitle = f"w what if · {self.HINT}"

    def on_mount(self) -> None:
        self.frame.mount(self.why, before=0)
        self.show_remark("Working out why…")

    def on_resize(self, event: events.Resize) -> None:  # type: ignore[override]
        event.prevent_default()  # Reader's own handler would give the columns the whole height.
        super().on_resize()
        lines = min(self.inputs + OTHER_LINES + 1, self.size.height // 3 + 1) if self.inputs else 0
        self.why.styles.height = lines
        self.body.styles.max_height = self.size.height - 2 - lines

    def show_remark(self, text: str) -> None:
        """Show a line in place of the reasons."""
        self.why.show(lambda width, height: [[(text, "dim")]])

    def show_reasons(self, reasons: Reasons, out_of_fold: bool) -> None:
        """Draw the contributions. Those of a row that is listed `out_of_fold` are of another prediction."""
        remark = "Above: the whole model. Below: its members that did not learn this row."
        last: Line = [(remark if out_of_fold else "", "dim")]
        self.why.show(lambda width, height: [*why_lines(reasons, width, height - 1), last])

    def action_what_if(self) -> None:
        if self.what_if:
            self.action_close()
            self.what_if()


def row_name(listing: Listing, position: int) -> str:
    """The row's number in the table, counted from 1."""
    return f"Row {listing.sample.rows[position] + 1:,}"


def outcome(listing: Listing, position: int) -> str:
    """The actual and the predicted value in a few words."""
    sample = listing.sample
    words = f"actual {_text(listing, 'actual', position) or 'blank'}"
    words += f" · predicted {_text(listing, 'predicted', position)}"
    if sample.is_number:
        return words
    return f"{words}, {percent(sample.classes.probabilities[position, sample.classes.predicted[position]])}"


def result_facts(listing: Listing, position: int) -> list[Fact]:
    """A row's actual and predicted value, with its interval or with its probabilities and votes."""
    sample = listing.sample
    actual = Fact("Actual", _text(listing, "actual", position) or "blank")
    facts = [section(sample.target), actual, *prediction_facts(sample.predictions, position)]
    if sample.is_number:
        return [*facts, *interval_facts(sample.numbers, position, sample.actual[position])]
    return [*facts, *vote_facts(sample.classes, position)]


def cell_facts(listing: Listing, position: int, limit: int | None = None) -> list[Fact]:
    """Up to `limit` of a row's cells. The listing's order has the most important inputs first."""
    names = [column for column in listing.columns if isinstance(column, str)]
    return [Fact(name, listing.texts(name, np.array([position]))[0]) for name in names[:limit]]


def _text(listing: Listing, title: str, position: int) -> str:
    return listing.result(title).texts(np.array([position]))[0]
