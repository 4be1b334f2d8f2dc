"""Each column's role and kind, and what was guessed about the table."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual.containers import Vertical
from textual.widget import Widget

from tui_nn.charts import bar, sparkline
from tui_nn.settings import CATALOGUE
from tui_nn.table import Column, Dataset, Table
from tui_nn.ui.formatting import counted, rounded
from tui_nn.ui.keys import TRAIN, Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.settings_form import codes_text, editor
from tui_nn.ui.screens.configure.roles import ROLES, with_kind, with_role
from tui_nn.ui.widgets.dialogs import Choice, Menu, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside, heading, problem, warning
from tui_nn.ui.widgets.grid import Cell, Field, Grid, field

STYLES = {"target": "bold magenta", "input": "", "ignored": "dim"}
VALUES_WIDTH = 15
MAX_LISTED_LEVELS = 12


class Configure(GridPage):
    """The screen that lists the table's columns, and changes their roles and kinds."""

    BINDINGS: ClassVar[Keys] = [
        TRAIN,
        key("enter", "roles", "Choose the column's role", "role"),
        key("p", "role('target')", "Predict this column", "target"),
        key("x", "ignore", "Ignore the column, or use it as an input", "ignore"),
        key("c", "kind", "Change the column's kind: number, category or date", "kind"),
        key("m", "edit('model')", "Choose the model", "model"),
        key("r", "edit('preset')", "Choose the preset", "preset"),
        key("i", "notes", "Read every warning, and all that was guessed"),
        key("R", "read", "Read the file again"),
    ]

    def parts(self) -> Iterable[Widget]:
        self.summary, self.about = Facts(id="intro"), Facts(title="", id="below")
        self.first_rows = Grid(cursor=False, id="first-rows")
        yield from (self.summary, Vertical(self.grid, self.first_rows), self.about)

    def dependencies(self) -> tuple[object, ...]:
        return self.session.preview, self.session.settings

    def empty_message(self) -> str:
        preview = self.session.preview
        if not preview:
            return f"Reading {self.session.project.data_path.name}…"
        if not preview.columns:
            return f"{preview.problem}\n\nR reads it again, 2 opens the settings, and o another file."
        return ""

    def show(self) -> None:
        preview, settings = self.session.preview, self.session.settings
        assert preview and preview.table
        self.columns = preview.columns
        how = f"{counted(len(preview.table))} · {settings.model.upper()} · preset {settings.preset}"
        self.summary.show([Fact(_task(preview.dataset), how, "bold")])
        self.grid.styles.height = len(self.columns) + 3
        self.grid.show(_column_fields(self.columns), len(self.columns))
        cells = [_cells(preview.table, column) for column in self.columns]
        self.first_rows.show(cells, len(preview.table), frozen=0)

    @property
    def column(self) -> Column:
        """The column under the cursor."""
        return self.columns[self.grid.row]

    def moved(self) -> None:
        problems = self._problems()
        if not self.session.settings.data.targets:
            # The first warning names the proposed target, which the heading shows already.
            problems = problems[1:] + problems[:1]
        hidden = f"all {len(problems)} warnings" if len(problems) > 1 else "the rest"
        self.about.more = f"… i shows {hidden}"
        self.about.show([*problems[:1], self._described(self.column), *problems[1:], *self._notes()])

    def _problems(self) -> list[Fact]:
        preview = self.session.preview
        assert preview
        return [*map(warning, preview.dataset.warnings)] if preview.dataset else [problem(preview.problem)]

    def _notes(self) -> list[Fact]:
        preview = self.session.preview
        assert preview and preview.table
        return [*map(aside, (preview.dataset or preview.table).notes)]

    def _described(self, column: Column) -> Fact:
        levels = ", ".join(column.levels[:MAX_LISTED_LEVELS])
        if len(column.levels) > MAX_LISTED_LEVELS:
            levels += ", …"
        reason = f"set aside: {column.reason}" if column.set_aside else column.reason
        parts = [column.description, reason, levels or column.summary]
        if column.codes:
            parts.append(f"missing codes {codes_text(column.codes)}")
        if column.power is not None:
            parts.append(f"alone it explains {column.power:.0%} of the target")
        return Fact(f"{column.name}: " + " · ".join(part for part in parts if part))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "read" or super().check_action(action, parameters)

    def action_read(self) -> None:
        self.session.read_again()

    async def action_roles(self) -> None:
        choices = [Choice(role, partial(self.action_role, role), about) for role, about in ROLES.items()]
        await self.ask(Menu(f"The role of {self.column.name}", choices, self.column.role))

    def action_role(self, role: str) -> None:
        self.session.choose(with_role(self.session.chosen, self.columns, self.column, role))

    def action_ignore(self) -> None:
        self.action_role("ignored" if self.column.role == "input" else "input")

    async def action_kind(self) -> None:
        def put(kind: str) -> None:
            self.session.choose(with_kind(self.session.chosen, self.column, kind))

        kinds = {"number": "", "category": "As a target, it is classified.", "date": "", "guessed": ""}
        choices = [Choice(kind, partial(put, kind), about) for kind, about in kinds.items()]
        await self.ask(Menu(f"Read {self.column.name} as", choices, self.column.kind))

    async def action_edit(self, name: str) -> None:
        await self.ask(editor(self.session, CATALOGUE[name]))

    async def action_notes(self) -> None:
        facts = [*self._problems(), *self._notes(), GAP, heading("Columns")]
        facts += [self._described(column) for column in self.columns if column.reason]
        await self.ask(Reader("What was guessed", facts))


def _task(dataset: Dataset | None) -> str:
    if not (dataset and dataset.targets):
        return "Not ready to train"
    verb = "Forecast" if dataset.series else "Predict"
    return f"{verb} {', '.join(dataset.targets)} from {counted(len(dataset.inputs), 'input')}"


def _column_fields(columns: list[Column]) -> list[Field]:
    """The fields of the grid, which has a row for each of the table's columns."""

    def cells(text: Callable[[Column], str], style: str = "") -> list[Cell]:
        return [(text(column), _style(column, style)) for column in columns]

    blanks = cells(lambda column: f"{column.missing:,}" if column.missing else "")
    notes = cells(lambda column: column.description or column.reason, "dim")
    return [
        field("column", cells(lambda column: column.name), max_width=16, max_fraction=0.2),
        field("role", cells(lambda column: column.role)),
        field("kind", cells(lambda column: column.kind)),
        field("blank", blanks, right=True),
        field("values", cells(_values), max_width=VALUES_WIDTH, max_fraction=0.15),
        field("shape", cells(lambda column: sparkline(column.histogram), "blue"), highlighted=False),
        field("alone", cells(_power, "green"), highlighted=False),
        field("note", notes, max_width=90, highlighted=False),
    ]


def _style(column: Column, own_style: str) -> str:
    if own_style and column.role != "ignored":
        return own_style
    return STYLES.get(column.role, "cyan")


def _values(column: Column) -> str:
    """A column's range or levels. A long range is rounded to fit; the panel below has it in full."""
    if column.span and len(column.summary) > VALUES_WIDTH:
        return " to ".join(map(rounded, column.span))
    return column.summary


def _power(column: Column) -> str:
    return "" if column.power is None else bar(column.power, 6)


def _cells(table: Table, column: Column) -> Field:
    def cells(rows: slice) -> list[Cell]:
        return [(text, "dim") for text in table.text(column.name, rows)]

    return Field(column.name, cells, right=column.kind == "number")
