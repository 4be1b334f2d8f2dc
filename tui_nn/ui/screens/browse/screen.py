"""The rows, each with its actual and predicted value."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.widget import Widget

from tui_nn.charts.viewport import Array
from tui_nn.table import write_table
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.prediction_facts import prediction_facts, vote_facts
from tui_nn.ui.screens.base.scored_page import ScoredPage, next_after
from tui_nn.ui.screens.browse.listing import Listing, ResultColumn
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import ScreenRequested
from tui_nn.ui.state.open_run import Selection
from tui_nn.ui.widgets.dialogs import Prompt, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, heading, problem
from tui_nn.ui.widgets.file_prompts import TABLE_FILE, output_prompt
from tui_nn.ui.widgets.grid import Cell, Field


@dataclass(frozen=True)
class Query:
    """The user's filter, search and sort order."""

    filter: str = ""
    search: str = ""
    sort: int | None = None  # The index of the column to sort by.
    descending: bool = False


class Browse(ScoredPage, GridPage):
    """The screen that lists a sample's rows. `wanted` is the latest query, which may still be at work."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "detail", "Show all about the row", "detail"),
        key("f", "filter", "Filter: the misses, the worst, the undetermined, all", "filter"),
        key("r", "sort", "Sort by the column: rising, falling, not at all", "sort"),
        key("e", "export", "Export the listed rows", "export"),
        key("w", "what_if", "Ask what-if about the row"),
    ]

    wanted = Query()
    _selection: Selection | None = None
    _source: tuple[object, ...] = ()

    def parts(self) -> Iterable[Widget]:
        self.caption = Facts(id="caption")
        yield from (self.grid, self.caption)

    def arrive(self, request: ScreenRequested | None) -> None:
        if request:
            self._selection = request.selection

    def dependencies(self) -> tuple[object, ...]:
        open_run = self.session.open_run
        return (self.sample, self.selection, open_run.table, open_run.table_problem) if open_run else ()

    @property
    def selection(self) -> Selection | None:
        """The rows that another screen asked to list, if they belong to the present sample."""
        selection = self._selection
        return selection if selection and selection.sample is self.sample else None

    def show(self) -> None:
        self.listing = Listing(self.sample, self.open_run.table, self.open_run.settings.data.label)
        if self._source != (self.sample, self.selection):
            self._source = (self.sample, self.selection)
            self.wanted = Query()
            self.grid.row = 0
            self.grid.column = self.listing.columns.index(self.listing.result("predicted"))
        self.fields = [self._field(column) for column in self.listing.columns]
        row = self.grid.row
        self._list(np.empty(0, int), self.wanted)  # The old positions may not exist in this listing.
        self.apply_query(self.wanted)
        self.grid.go(row)

    def _field(self, column: ResultColumn | str) -> Field:
        marks_misses = isinstance(column, ResultColumn) and column.title in (
            "miss",
            "predicted",
            "difference",
        )

        def cells(rows: slice) -> list[Cell]:
            positions = self.positions[rows]
            texts, missed = self.listing.texts(column, positions), self.listing.missed[positions]
            return [
                (text, "red" if miss and marks_misses else "")
                for text, miss in zip(texts, missed, strict=True)
            ]

        if isinstance(column, ResultColumn):
            title = column.title
            is_number = not column.is_text
            narrow = column.is_text
        else:
            title = column
            is_number = self.open_run.results.report["inputs"].get(column) == "number"
            narrow = column == self.open_run.settings.data.label
        return Field(title, cells, right=is_number, max_width=12 if narrow else 28, max_fraction=0.15)

    def apply_query(self, query: Query) -> None:
        """List the rows that the query keeps. A search or a sort is done in the background."""
        listing = self.listing
        candidates = self.selection.positions if self.selection else np.arange(len(self.sample.rows))
        kept = listing.filters[query.filter](candidates)

        def arrange(job: Job) -> Array:
            found = listing.containing(query.search, kept, job) if query.search else kept
            if query.sort is None:
                return found
            return listing.sorted(found, listing.columns[query.sort], query.descending)

        self.wanted = query
        if query.search or query.sort is not None:
            self.jobs.start("Arranging the rows", arrange, partial(self._arranged, query))
        else:
            self._list(kept, query)

    def _arranged(self, query: Query, positions: Array) -> None:
        if query is self.wanted:
            self._list(positions, query)

    def _list(self, positions: Array, query: Query) -> None:
        self.positions = positions
        self.listed_query = query
        self.grid.row = 0
        arrow = "▼" if query.descending else "▲"
        for index, (field, column) in enumerate(zip(self.fields, self.listing.columns, strict=True)):
            title = column.title if isinstance(column, ResultColumn) else column
            field.title = arrow + title if index == query.sort else title
        self.grid.show(self.fields, len(positions), by_cell=True)

    def moved(self) -> None:
        query, count = self.listed_query, len(self.positions)
        parts = [self.sample.target, self.sample.name]
        if self.selection:
            parts.append(self.selection.words)
        if query.filter:
            parts.append(query.filter)
        if query.search:
            parts.append(f"/{query.search}")
        if self.open_run.table_problem:
            parts.append("no table (Enter says why)")
        place = f"{min(self.grid.row + 1, count):,} of {counted(count)}"
        self.caption.show([Fact(" · ".join(parts), place)])

    def back(self) -> bool:
        if searched := bool(self.session.open_run and self.wanted.search):
            self.apply_query(replace(self.wanted, search=""))
        return searched

    def offers(self, action: str) -> bool:
        return bool(len(self.positions)) if action in ("detail", "what_if") else super().offers(action)

    def action_filter(self) -> None:
        self.apply_query(
            replace(self.wanted, filter=next_after(list(self.listing.filters), self.wanted.filter))
        )

    def action_sort(self) -> None:
        if self.wanted.sort != self.grid.column:
            self.apply_query(replace(self.wanted, sort=self.grid.column, descending=False))
        elif not self.wanted.descending:
            self.apply_query(replace(self.wanted, descending=True))
        else:
            self.apply_query(replace(self.wanted, sort=None, descending=False))

    async def action_search(self) -> None:
        def search(text: str) -> None:
            self.apply_query(replace(self.wanted, search=text.strip()))

        about = "Lists the rows that hold this text in any cell, or that have this row number."
        await self.ask(Prompt("Search", search, value=self.wanted.search, about=about))

    async def action_detail(self) -> None:
        sample, table, position = self.sample, self.open_run.table, self.positions[self.grid.row]
        rows = sample.rows[[position]]
        actual = self.listing.result("actual").texts(np.array([position]))[0]
        facts = [heading(sample.target), Fact("Actual", actual or "blank")]
        facts += prediction_facts(sample.estimate, position)
        if not sample.is_number:
            facts += vote_facts(sample.classes, position)
        facts += [GAP, heading("In the table")]
        if table:
            facts += [Fact(name, table.text(name, rows)[0]) for name in table.names]
        if self.open_run.table_problem:
            facts.append(problem(self.open_run.table_problem))
        await self.ask(Reader(f"Row {rows[0] + 1}", facts))

    async def action_export(self) -> None:
        listing, positions = self.listing, self.positions

        def export(path: Path) -> None:
            self.jobs.start(
                f"Writing {path.name}",
                lambda job: write_table(
                    listing.frames(positions), path, lambda rows: job.advance(rows / (len(positions) or 1))
                ),
                lambda _: self.notify(f"Wrote {counted(len(positions))} to {path}."),
            )

        await self.ask(
            output_prompt("Export the rows", export, "rows.csv", TABLE_FILE, self.session.project.data_path)
        )

    def action_what_if(self) -> None:
        row = int(self.sample.rows[self.positions[self.grid.row]])
        self.post(ScreenRequested("explain", row=row))
