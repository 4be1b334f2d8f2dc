"""The rows, each with its actual and predicted value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from textual.containers import Horizontal
from textual.widget import Widget

from tui_nn.analysis.explain.reasons import Reasons
from tui_nn.charts.viewport import Array
from tui_nn.table import write_table
from tui_nn.table.expressions import Scope, rows_where
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.scored_page import ScoredPage, next_after
from tui_nn.ui.screens.browse.detail import RowDetail, cell_facts, result_facts, row_name
from tui_nn.ui.screens.browse.listing import Listing, ResultColumn
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import ScreenRequested, StateChanged
from tui_nn.ui.state.open_run import NOT_LEARNT, Sample, Selection
from tui_nn.ui.widgets.dialogs import Prompt
from tui_nn.ui.widgets.expression_prompt import condition_prompt
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, section
from tui_nn.ui.widgets.file_prompts import TABLE_FILE, output_prompt
from tui_nn.ui.widgets.grid import Cell, Field

MIN_CONFIDENT = 0.8  # A lower probability is marked.

ColumnKey = tuple[bool, str]
"""Whether a column is one of results, and its title. It still holds when the columns change places."""


@dataclass(frozen=True)
class Query:
    """The user's filter, search and sort order."""

    filter: str = ""
    condition: str = ""
    search: str = ""
    sort: ColumnKey | None = None
    descending: bool = False


class Browse(ScoredPage, GridPage):
    """The screen that lists a sample's rows. `wanted` is the latest query, which may still be at work."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "detail", "Show all about the row", "detail"),
        key("f", "filter", "Filter: the misses, the worst, the undetermined, all", "filter"),
        key("F", "condition", "Filter by a condition, which may use actual, predicted and miss", "where"),
        key("r", "sort", "Sort by the column: rising, falling, not at all", "sort"),
        key("v", "details", "Show the votes or the interval before the inputs, or after them", "more"),
        key("e", "export", "Export the listed rows", "export"),
        key("w", "what_if", "Ask what-if about the row"),
    ]

    wanted = Query()
    details_toggled = False
    column_keys: Sequence[ColumnKey] = ()
    _selection: Selection | None = None
    _arrived_at: Sample | None = None  # The open run's sample when the selection was made.
    _scope: Scope | None = None
    _source: tuple[object, ...] = ()

    def parts(self) -> Iterable[Widget]:
        self.caption = Facts(id="caption")
        self.side = Facts(title="", more="… Enter shows more", id="side")
        yield from (Horizontal(self.grid, self.side), self.caption)

    def arrive(self, request: ScreenRequested | None) -> None:
        if request:
            self._selection = request.selection
            self._arrived_at = self.open_run.sample if self.session.open_run else None

    @property
    def sample(self) -> Sample:
        """A selection may bring its own sample, which holds until the user chooses another."""
        if self._selection and self._arrived_at is self.open_run.sample:
            return self._selection.sample
        return self.open_run.sample

    def action_sample(self) -> None:
        self._selection = None
        super().action_sample()

    def dependencies(self) -> tuple[object, ...]:
        open_run = self.session.open_run
        if not open_run:
            return ()
        return self.sample, self.selection, open_run.table, open_run.table_problem, open_run.importance

    @property
    def selection(self) -> Selection | None:
        """The rows that another screen asked to list, if they belong to the present sample."""
        selection = self._selection
        return selection if selection and selection.sample is self.sample else None

    def show(self) -> None:
        open_run = self.open_run
        self.session.load_importance()
        by_vote = not self.sample.is_number and open_run.settings.ensemble.decision == "vote"
        self.listing = Listing(
            self.sample,
            open_run.table,
            open_run.settings.data.label,
            list(open_run.importance.shares) if open_run.importance else [],
            details_first=by_vote != self.details_toggled,
        )
        self._scope = None
        cursor = self.column_keys[self.grid.column] if self.column_keys else None
        self.column_keys = [*map(_key, self.listing.columns)]
        if self._source != (self.sample, self.selection):
            self._source = (self.sample, self.selection)
            self.wanted = Query()
            self.grid.row = 0
            cursor = None
        self.grid.column = self.column_keys.index(
            cursor if cursor in self.column_keys else (True, "predicted")
        )
        self.side.display = self.is_wide
        self.fields = [self._field(column) for column in self.listing.columns]
        row = self.grid.row
        self._list(np.empty(0, int), self.wanted)  # The old positions may not exist in this listing.
        self.apply_query(self.wanted, row)

    def _styles(self, column: ResultColumn | str, positions: Array) -> list[str]:
        """The style of each of these cells: red for a miss, and yellow for a low probability."""
        title = column.title if isinstance(column, ResultColumn) else ""
        if title in ("miss", "predicted", "difference"):
            hit = "magenta" if title == "predicted" else ""
            return ["red" if missed else hit for missed in self.listing.missed[positions]]
        if isinstance(column, ResultColumn) and title == "probability":
            return [
                "" if probability >= MIN_CONFIDENT else "yellow" for probability in column.values[positions]
            ]
        return [{"row": "dim", "actual": "blue"}.get(title, "")] * len(positions)

    def _field(self, column: ResultColumn | str) -> Field:
        def cells(rows: slice) -> list[Cell]:
            positions = self.positions[rows]
            return [*zip(self.listing.texts(column, positions), self._styles(column, positions), strict=True)]

        if isinstance(column, ResultColumn):
            title = column.title
            is_number = not column.is_text
            narrow = column.is_text
        else:
            title = column
            is_number = self.open_run.results.report["inputs"].get(column) == "number"
            narrow = column == self.open_run.settings.data.label
        return Field(title, cells, right=is_number, max_width=12 if narrow else 28, max_fraction=0.15)

    def apply_query(self, query: Query, row: int = 0) -> None:
        """List the rows that the query keeps, with the cursor on `row`. Searching and sorting are jobs."""
        listing, keys = self.listing, self.column_keys
        candidates = self.selection.positions if self.selection else np.arange(len(self.sample.rows))
        kept = listing.filters[query.filter](candidates)
        scope = self.scope if query.condition else None

        def arrange(job: Job) -> Array:
            found = kept
            if scope:
                found = kept[rows_where(query.condition, scope, job.advance)[listing.sample.rows[kept]]]
            if query.search:
                found = listing.containing(query.search, found, job)
            if query.sort not in keys:
                return found
            return listing.sorted(found, listing.columns[keys.index(query.sort)], query.descending)

        self.wanted = query
        if query.condition or query.search or query.sort is not None:
            self.jobs.start("Arranging the rows", arrange, partial(self._arranged, query, row))
        else:
            self._list(kept, query, row)

    @property
    def scope(self) -> Scope:
        """What a condition can see. It keeps the columns that it has read."""
        if self._scope is None:
            self._scope = self.listing.scope(self.open_run.settings.data)
        return self._scope

    def _arranged(self, query: Query, row: int, positions: Array) -> None:
        if query is self.wanted:
            self._list(positions, query, row)

    def _list(self, positions: Array, query: Query, row: int = 0) -> None:
        self.positions = positions
        self.listed_query = query
        self._listed_scores = self.listing.scores_text(positions)
        self.grid.row = row
        arrow = "▼" if query.descending else "▲"
        for field, column_key in zip(self.fields, self.column_keys, strict=True):
            _, title = column_key
            field.title = arrow + title if column_key == query.sort else title
        self.grid.show(self.fields, len(positions), by_cell=True)

    def moved(self) -> None:
        query, count = self.listed_query, len(self.positions)
        parts = []
        if self.selection and self.selection.words:
            parts.append(self.selection.words)
        if query.filter:
            parts.append(query.filter)
        if query.condition:
            parts.append(query.condition)
        if query.search:
            parts.append(f"/{query.search}")
        if self.open_run.table_problem:
            parts.append("no table (Enter says why)")
        place = f"{min(self.grid.row + 1, count):,} of {counted(count)}"
        figures = " · ".join(filter(None, [self._listed_scores, place]))
        self.caption.show(
            [Fact(value=figures, style="cyan" if parts else "dim", pieces=[(" · ".join(parts), "cyan")])]
        )
        self.grid.set_titles(self.sample_title(), "inputs by importance" if self.open_run.importance else "")
        if self.is_wide:
            self._show_row()

    def _show_row(self) -> None:
        """Fill the side panel of a wide terminal with the row under the cursor."""
        if not len(self.positions):
            self.side.show([])
            return
        listing, position = self.listing, self.positions[self.grid.row]
        cells = cell_facts(listing, position, self.app.size.height)
        self.side.set_titles(row_name(listing, position))
        self.side.show([*result_facts(listing, position), GAP, section("In the table"), *cells])

    def back(self) -> bool:
        if not (self.session.open_run and (self.wanted.search or self.wanted.condition)):
            return False
        self.apply_query(
            replace(self.wanted, search="") if self.wanted.search else replace(self.wanted, condition="")
        )
        return True

    def offers(self, action: str) -> bool:
        match action:
            case "detail":
                return bool(len(self.positions))
            case "what_if":
                return bool(len(self.positions) and self.open_run.table and not self.open_run.file)
            case "details":
                return self.listing.has_details
        return super().offers(action)

    def action_details(self) -> None:
        self.details_toggled = not self.details_toggled
        self.invalidate()
        self.post(StateChanged())

    def action_filter(self) -> None:
        self.apply_query(
            replace(self.wanted, filter=next_after(list(self.listing.filters), self.wanted.filter))
        )

    async def action_condition(self) -> None:
        def submit(text: str) -> None:
            self.apply_query(replace(self.wanted, condition=text))

        rows = self.sample.rows[self.selection.positions] if self.selection else self.sample.rows
        about = "It may use the table's columns, and actual, predicted and miss."
        title, value = "List the rows where", self.wanted.condition
        await self.ask(condition_prompt(title, submit, self.jobs, self.scope, rows, value, about))

    def action_sort(self) -> None:
        if self.wanted.sort != (column := self.column_keys[self.grid.column]):
            self.apply_query(replace(self.wanted, sort=column, descending=False))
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
        what_if = self.action_what_if if self.offers("what_if") else None
        position = self.positions[self.grid.row]
        open_run, target, row = self.open_run, self.sample.target, int(self.sample.rows[position])
        label = (
            None
            if self.sample.is_number
            else self.sample.class_name(self.sample.predictions.predicted[position])
        )
        inputs = len(open_run.results.report["inputs"]) if open_run.table else 0
        detail = RowDetail(self.listing, position, open_run.table_problem, what_if, inputs)
        await self.ask(detail)
        if inputs:
            self.jobs.start(
                "Explaining the row",
                lambda job: Reasons.of(open_run.explainer, row, target, label),
                partial(detail.show_reasons, out_of_fold=self._is_out_of_fold(row)),
                on_failure=detail.show_remark,
            )

    def _is_out_of_fold(self, row: int) -> bool:
        """Whether the listed prediction is that of the members that held the row back."""
        return (
            self.sample.name in ("validation", NOT_LEARNT) and row in self.open_run.results.out_of_fold_rows
        )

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


def _key(column: ResultColumn | str) -> ColumnKey:
    return (True, column.title) if isinstance(column, ResultColumn) else (False, column)
