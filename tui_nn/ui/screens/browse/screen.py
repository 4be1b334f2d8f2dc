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
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.page import GridPage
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
from tui_nn.ui.words import counted


@dataclass(frozen=True)
class Query:
    filter: str = ""
    search: str = ""
    sort: int | None = None  # A column's place.
    descending: bool = False


class Browse(ScoredPage, GridPage):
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

    def basis(self) -> tuple[object, ...]:
        open_run = self.session.open_run
        return (self.sample, self.selection, open_run.table, open_run.table_problem) if open_run else ()

    @property
    def selection(self) -> Selection | None:
        selection = self._selection
        return selection if selection and selection.sample is self.sample else None

    def show(self) -> None:
        self.listing = Listing(self.sample, self.open_run.table, self.open_run.settings.data.label)
        if self._source != (self.sample, self.selection):
            self._source, self.wanted, self.grid.row = (self.sample, self.selection), Query(), 0
            self.grid.column = self.listing.columns.index(self.listing.results[3])
        self.fields = [self._field(column) for column in self.listing.columns]
        row = self.grid.row
        self._list(np.empty(0, int), self.wanted)
        self.apply_query(self.wanted)
        self.grid.go(row)

    def _field(self, column: ResultColumn | str) -> Field:
        marked = isinstance(column, ResultColumn) and column.title in ("miss", "predicted", "difference")

        def cells(rows: slice) -> list[Cell]:
            positions = self.positions[rows]
            styles = np.where(self.listing.missed[positions], "red" * marked, "")
            return list(zip(self.listing.texts(column, positions), map(str, styles), strict=True))

        if isinstance(column, ResultColumn):
            title, is_number, narrow = column.title, not column.is_text, column.is_text
        else:
            title, is_number = column, self.open_run.results.report["inputs"].get(column) == "number"
            narrow = column == self.open_run.settings.data.label
        return Field(title, cells, right=is_number, widest=12 if narrow else 28, max_fraction=0.15)

    def apply_query(self, query: Query) -> None:
        listing = self.listing
        kept = listing.filters[query.filter](
            self.selection.positions if self.selection else np.arange(len(self.sample.rows))
        )

        def arrange(job: Job) -> Array:
            found = listing.containing(query.search, kept, job) if query.search else kept
            return (
                found
                if query.sort is None
                else listing.sorted(found, listing.columns[query.sort], query.descending)
            )

        self.wanted = query
        if query.search or query.sort is not None:
            self.jobs.start("Arranging the rows", arrange, partial(self._arranged, query))
        else:
            self._list(kept, query)

    def _arranged(self, query: Query, positions: Array) -> None:
        if query is self.wanted:
            self._list(positions, query)

    def _list(self, positions: Array, query: Query) -> None:
        self.positions, self.listed_query, self.grid.row = positions, query, 0
        for index, (field, column) in enumerate(zip(self.fields, self.listing.columns, strict=True)):
            title = column.title if isinstance(column, ResultColumn) else column
            field.title = "▲▼"[query.descending] * (index == query.sort) + title
        self.grid.show(self.fields, len(positions), by_cell=True)

    def moved(self) -> None:
        query, count = self.listed_query, len(self.positions)
        words = [
            self.sample.name,
            self.selection.words if self.selection else "",
            query.filter,
            query.search and f"/{query.search}",
        ]
        place = f"{min(self.grid.row + 1, count):,} of {counted(count)}"
        missing = " · no table (Enter says why)" * bool(self.open_run.table_problem)
        self.caption.show(
            [Fact(f"{self.sample.target} · " + " · ".join(filter(None, words)) + missing, place)]
        )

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
        same = self.wanted.sort == self.grid.column
        sort = None if same and self.wanted.descending else self.grid.column
        self.apply_query(replace(self.wanted, sort=sort, descending=same and not self.wanted.descending))

    async def action_search(self) -> None:
        def search(text: str) -> None:
            self.apply_query(replace(self.wanted, search=text.strip()))

        about = "Lists the rows that hold this text in any cell, or that have this row number."
        await self.ask(Prompt("Search", search, value=self.wanted.search, about=about))

    async def action_detail(self) -> None:
        sample, table, at = self.sample, self.open_run.table, self.positions[self.grid.row]
        row = sample.rows[at : at + 1]
        actual = self.listing.results[2].texts(np.array([at]))[0]
        facts = [
            heading(sample.target),
            Fact("Actual", actual or "blank"),
            *prediction_facts(sample.estimate, at),
        ]
        facts += [] if sample.is_number else vote_facts(sample.classes, at)
        facts += [GAP, heading("In the table")]
        facts += [Fact(name, table.text(name, row)[0]) for name in table.names] if table else []
        facts += [problem(self.open_run.table_problem)] if self.open_run.table_problem else []
        await self.ask(Reader(f"Row {row[0] + 1}", facts))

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
