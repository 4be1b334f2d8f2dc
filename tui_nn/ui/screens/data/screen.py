"""A table's own rows, to sort, filter, count and plot. Enter goes from a count or a plot to its rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
from textual.widget import Widget

from tui_nn.charts import Chart
from tui_nn.reporting.formatting import percent
from tui_nn.table import matching_rows, sort_keys
from tui_nn.table.expressions import rows_where
from tui_nn.ui.actions.expressions import derive_prompt, row_filter_prompt, table_scope
from tui_nn.ui.formatting import counted
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.data.columns import Counts, scatter
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import ScreenRequested, StateChanged
from tui_nn.ui.state.row_set import RowSet
from tui_nn.ui.widgets.dialogs import Choice, Menu, Prompt, Reader
from tui_nn.ui.widgets.expression_prompt import condition_prompt
from tui_nn.ui.widgets.facts import Fact, Facts
from tui_nn.ui.widgets.grid import Cell, Field, bar_field
from tui_nn.ui.widgets.plot import Plot

MAX_COUNTED_VALUES = 10_000


@dataclass(eq=False)
class Step:
    """A view on the stack that Esc goes back through: `rows`, their `counts`, or a `chart` of them."""

    rows: np.ndarray  # In the table's order.
    words: tuple[str, ...] = ()  # How they were picked.
    conditions: tuple[str, ...] = ()  # Those of the `words` that are expressions.
    counts: Counts | None = None
    chart: Chart | None = None
    sort: tuple[str, bool] | None = None  # A column, and whether it falls.
    sorted_rows: np.ndarray | None = None
    cursor: tuple[int, int] = (0, 1)

    @property
    def listed(self) -> np.ndarray:
        """The rows in the order in which they are listed."""
        return self.rows if self.sorted_rows is None else self.sorted_rows

    def narrowed(self, rows: np.ndarray, words: str, column: int) -> "Step":
        """The list of some of these rows, with the cursor in that column."""
        return Step(rows, (*self.words, words), self.conditions, cursor=(0, column))


class Data(GridPage):
    """The project's table with its derived columns, or the rows that another screen asks it to show."""

    BINDINGS: ClassVar[Keys] = [
        key("enter", "enter", "Show the row, or the rows of the count or the box", "open"),
        key("f", "filter", "Filter the rows by a condition", "filter"),
        key("r", "sort", "Sort by the column: rising, falling, not at all", "sort"),
        key("c", "count", "Count the column's values", "count"),
        key("p", "plot", "Plot the target against the column", "plot"),
        key("P", "plot_other", "Plot another column against the column"),
        key("d", "derive", "Derive a column, or change this derived one", "derive"),
        key("F", "use_filter", "Train on the filtered rows alone"),
    ]

    row_set: RowSet
    _given: RowSet | None = None
    _source: object = None
    _wanted_column = ""

    def parts(self) -> Iterable[Widget]:
        self.steps: list[Step] = []
        self.caption = Facts(id="caption")
        self.plot = Plot(plain=self.plain, on_move=self.moved)
        yield from (self.grid, self.plot, self.caption)

    def arrive(self, request: ScreenRequested | None) -> None:
        if request:
            self._given, self._wanted_column, self._source = request.rows, request.column, None
            self.invalidate()

    def dependencies(self) -> tuple[object, ...]:
        return self._given, self.session.preview

    def empty_message(self) -> str:
        preview = self.session.preview
        if self._given or (preview and preview.table):
            return ""
        return preview.problem if preview else "Reading the table…"

    @property
    def step(self) -> Step:
        """The view that is shown."""
        return self.steps[-1]

    @property
    def main(self) -> Widget:
        return self.plot if self.step.chart else self.grid

    @property
    def column(self) -> str:
        """The column under the cursor of a list of rows."""
        return self.row_set.table.names[self.grid.column - 1]

    def show(self) -> None:
        source = self._given or self.session.preview
        if source is not self._source:
            known = self.row_set.table.names if self._source else None
            self._source, self.row_set = source, self._given or self._project_rows()
            names = self.row_set.table.names
            # The cursor goes to a column that has just been derived.
            wanted = next((name for name in names if known and name not in known), self._wanted_column)
            column = names.index(wanted) + 1 if wanted in names else 1
            self.steps = [Step(np.arange(len(self.row_set.table)), cursor=(0, column))]
        self._show_step()

    def _project_rows(self) -> RowSet:
        scope, preview = table_scope(self.session), self.session.preview
        targets = [column.name for column in preview.columns if column.role == "target"] if preview else []
        return RowSet(
            scope, np.arange(len(scope)) + 1, self.session.project.data_name, next(iter(targets), "")
        )

    def _show_step(self) -> None:
        step = self.step
        self.plot.display, self.grid.display = bool(step.chart), not step.chart
        self.grid.row, self.grid.column = step.cursor
        if step.chart:
            self.plot.show(step.chart, step.chart.layers[0], keep_view=self.plot.chart is step.chart)
        elif step.counts:
            self.grid.set_titles(f"The values of {step.counts.column}")
            self.grid.show(_count_fields(step.counts), min(len(step.counts.counts), MAX_COUNTED_VALUES))
        else:
            self.grid.set_titles(self.row_set.title)
            self.grid.show(self._row_fields(step), len(step.rows), by_cell=True)
        self.post(StateChanged())  # The focus and the footer follow the view.

    def _row_fields(self, step: Step) -> list[Field]:
        table, numbers = self.row_set.table, self.row_set.numbers
        preview = None if self._given else self.session.preview
        kinds = {column.name: column.kind for column in preview.columns} if preview else {}

        def cells(name: str, rows: slice) -> list[Cell]:
            style = "magenta" if name == self.row_set.target else "green" if name in table.derived else ""
            return [(text, style) for text in table.text(name, step.listed[rows])]

        fields = [
            Field("row", lambda rows: [(str(n), "dim") for n in numbers[step.listed[rows]]], right=True)
        ]
        for name in table.names:
            arrow = "▲▼"[step.sort[1]] if step.sort and step.sort[0] == name else ""
            fields.append(Field(arrow + name, partial(cells, name), right=kinds.get(name) == "number"))
        return fields

    def moved(self) -> None:
        if not self.steps:
            return
        step = self.step
        if not step.chart:
            step.cursor = self.grid.row, self.grid.column
        if step.chart:
            inside = counted(np.count_nonzero(self.plot.selected())) if self.plot.points else ""
            place = f"{inside} in the box" if self.plot.box else f"{inside} · an arrow key draws a box"
        elif step.counts:
            place = f"{counted(len(step.counts.counts), 'value')} in {counted(len(step.rows))}"
        else:
            place = f"{min(self.grid.row + 1, len(step.rows)):,} of {counted(len(step.rows))}"
        self.caption.show([Fact(value=place, style="dim", pieces=[(" · ".join(step.words), "cyan")])])

    def back(self) -> bool:
        if len(self.steps) < 2:
            return False
        self.steps.pop()
        self._show_step()
        return True

    def offers(self, action: str) -> bool:
        step = self.step
        is_list = not (step.counts or step.chart)
        match action:
            case "enter":
                return bool(len(step.rows))
            case "filter":
                return is_list
            case "search":
                return not step.chart
            case "derive":
                return is_list and not self._given
            case "use_filter":
                return bool(step.conditions) and not self._given
            case "plot":
                return is_list and bool(len(step.rows) and self.row_set.target)
        return is_list and bool(len(step.rows))

    def _push(self, label: str, work: Callable[[Job], Step]) -> None:
        """Work out the next view in the background, and show it unless the user has moved on."""
        current = self.step

        def push(step: Step) -> None:
            if self.step is current:
                self.steps.append(step)
                self._show_step()

        self.jobs.start(label, work, push, slot="table")

    async def action_enter(self) -> None:
        step, column = self.step, self.steps[max(len(self.steps) - 2, 0)].cursor[1]
        if step.chart:
            rows, words = step.rows[self.plot.selected()], f"picked on {step.chart.title}"
        elif step.counts:
            (name,) = step.counts.names(slice(self.grid.row, self.grid.row + 1))
            rows, words = step.rows[step.counts.ranks == self.grid.row], f"{step.counts.column} is {name}"
        else:
            row, table = step.listed[self.grid.row : self.grid.row + 1], self.row_set.table
            facts = [Fact(name, table.text(name, row)[0]) for name in table.names]
            await self.ask(Reader(f"Row {self.row_set.numbers[row[0]]:,}", facts))
            return
        self.steps.append(step.narrowed(rows, words, column))
        self._show_step()

    async def action_filter(self) -> None:
        step, scope, column = self.step, self.row_set.scope, self.grid.column

        def work(text: str, job: Job) -> Step:
            kept = step.rows[rows_where(text, scope, job.advance)[step.rows]]
            return replace(step.narrowed(kept, text, column), conditions=(*step.conditions, text))

        def submit(text: str) -> None:
            if text:
                self._push("Filtering", partial(work, text))

        about = "Esc takes a filter off again."
        await self.ask(
            condition_prompt("List the rows where", submit, self.jobs, scope, step.rows, "", about)
        )

    async def action_search(self) -> None:
        step, table, column = self.step, self.row_set.table, self.grid.column
        if step.counts:
            await super().action_search()
            return

        def work(text: str, job: Job) -> Step:
            found = np.zeros(len(table), bool)
            for done, name in enumerate(table.names):
                job.advance(done / len(table.names))
                found |= matching_rows(table, name, text)
            return step.narrowed(step.rows[found[step.rows]], f"/{text}", column)

        about = "Lists the rows that hold this text in any cell."
        await self.ask(
            Prompt("Search", lambda text: self._push("Searching", partial(work, text)), about=about)
        )

    def action_sort(self) -> None:
        step, name, table = self.step, self.column, self.row_set.table
        sort = {(name, False): (name, True), (name, True): None}.get(step.sort or ("", False), (name, False))

        def work(job: Job) -> np.ndarray | None:
            if not sort:
                return None
            keys = sort_keys(table, name)[step.rows]
            return step.rows[np.argsort(-keys if sort[1] else keys, kind="stable")]

        def done(rows: np.ndarray | None) -> None:
            step.sort, step.sorted_rows, step.cursor = sort, rows, (0, step.cursor[1])
            self._show_step()

        self.jobs.start("Sorting", work, done, slot="table")

    def action_count(self) -> None:
        step, name, scope = self.step, self.column, self.row_set.scope
        self._push(
            "Counting", lambda job: replace(step, counts=Counts.of(scope, name, step.rows), cursor=(0, 1))
        )

    def action_plot(self, up: str = "") -> None:
        step, across, scope = self.step, self.column, self.row_set.scope
        up = up or self.row_set.target
        self._push("Plotting", lambda job: replace(step, chart=scatter(scope, across, up, step.rows)))

    async def action_plot_other(self) -> None:
        choices = [Choice(name, partial(self.action_plot, name)) for name in self.row_set.table.names]
        await self.ask(Menu(f"Plot against {self.column}", choices, self.row_set.target))

    async def action_derive(self) -> None:
        self._wanted_column = self.column
        await self.ask(derive_prompt(self.session, self.column))

    async def action_use_filter(self) -> None:
        conditions = self.step.conditions
        joined = " and ".join(f"({each})" for each in conditions) if len(conditions) > 1 else conditions[0]
        await self.ask(row_filter_prompt(self.session, joined))


def _count_fields(counts: Counts) -> list[Field]:
    shown = counts.counts[:MAX_COUNTED_VALUES]
    return [
        Field(counts.column, counts.names, max_width=36),
        Field("rows", lambda ranks: [f"{count:,}" for count in shown[ranks]], right=True),
        Field(
            "share", lambda ranks: [percent(count / len(counts.rows)) for count in shown[ranks]], right=True
        ),
        bar_field("", shown.tolist()),
    ]
