"""The dialog that shows one row in full."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from tui_nn.reporting.formatting import percent
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.prediction_facts import interval_facts, prediction_facts, vote_facts
from tui_nn.ui.screens.browse.listing import Listing
from tui_nn.ui.widgets.dialogs import Reader
from tui_nn.ui.widgets.facts import Fact, problem, section


class RowDetail(Reader):
    """A row's prediction beside its cells. `what_if` is called to ask what-if about it."""

    BINDINGS: ClassVar[Keys] = [key("w", "what_if", "Ask what-if about the row")]

    def __init__(
        self, listing: Listing, position: int, table_problem: str, what_if: Callable[[], None] | None
    ) -> None:
        cells = [problem(table_problem)] if table_problem else cell_facts(listing, position)
        title = f"{row_name(listing, position)} · {outcome(listing, position)}"
        super().__init__(title, result_facts(listing, position), beside=[section("In the table"), *cells])
        self.what_if = what_if
        if what_if:
            self.frame.border_subtitle = f"w what if · {self.HINT}"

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
    facts = [section(sample.target), actual, *prediction_facts(sample.estimate, position)]
    if sample.is_number:
        return [*facts, *interval_facts(sample.numbers, position, sample.actual[position])]
    return [*facts, *vote_facts(sample.classes, position)]


def cell_facts(listing: Listing, position: int, limit: int | None = None) -> list[Fact]:
    """Up to `limit` of a row's cells. The listing's order has the most important inputs first."""
    names = [column for column in listing.columns if isinstance(column, str)]
    return [Fact(name, listing.texts(name, np.array([position]))[0]) for name in names[:limit]]


def _text(listing: Listing, title: str, position: int) -> str:
    return listing.result(title).texts(np.array([position]))[0]
