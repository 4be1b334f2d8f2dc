"""Each column's role and kind, and what was guessed about the table."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual.containers import Vertical
from textual.widget import Widget

from tui_nn.charts import bar, sparkline
from tui_nn.settings import CATALOGUE
from tui_nn.table import Column, Table
from tui_nn.ui.keys import TRAIN, Keys, key
from tui_nn.ui.page import GridPage
from tui_nn.ui.screens.configure.roles import ROLES, with_kind, with_role
from tui_nn.ui.widgets.dialogs import Choice, Menu, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside, heading, problem, warning
from tui_nn.ui.widgets.form import codes_text, editor
from tui_nn.ui.widgets.grid import Cell, Field, Grid, field
from tui_nn.ui.words import counted, rounded

STYLES = {"target": "bold magenta", "input": "", "ignored": "dim"}
VALUES_WIDTH = 15


class Configure(GridPage):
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
        self.summary, self.about = Facts(id="intro"), Facts(id="below")
        self.first_rows = Grid(cursor=False, id="first-rows")
        yield from (self.summary, Vertical(self.grid, self.first_rows), self.about)

    def basis(self) -> tuple[object, ...]:
        return self.session.draft, self.session.settings

    def empty_message(self) -> str:
        if not (preview := self.session.draft):
            return f"Reading {self.session.project.data_path.name}…"
        return (
            ""
            if preview.columns
            else f"{preview.problem}\n\nR reads it again, 2 opens the settings, and o another file."
        )

    def show(self) -> None:
        preview, settings = self.session.draft, self.session.settings
        assert preview and preview.table
        self.columns = columns = preview.columns
        targets = ", ".join(preview.dataset.targets) if preview.dataset else ""
        inputs = len(preview.dataset.inputs) if preview.dataset else 0
        verb = "Forecast" if preview.dataset and preview.dataset.series else "Predict"
        job = f"{verb} {targets} from {counted(inputs, 'input')}" if targets else "Not ready to train"
        how = f"{counted(len(preview.table))} · {settings.model.upper()} · preset {settings.preset}"
        self.summary.show([Fact(job, how, "bold")])

        def styled(texts: Iterable[str], style: str = "") -> list[tuple[str, str]]:
            return [
                (text, "dim" if column.role == "ignored" else style or STYLES.get(column.role, "cyan"))
                for text, column in zip(texts, columns, strict=True)
            ]

        fields = [
            field("column", styled(column.name for column in columns), widest=16, max_fraction=0.2),
            field("role", styled(column.role for column in columns)),
            field("kind", styled(column.kind for column in columns)),
            field(
                "blank",
                styled(f"{column.missing:,}" if column.missing else "" for column in columns),
                right=True,
            ),
            field("values", styled(map(_values, columns)), widest=VALUES_WIDTH, max_fraction=0.15),
            field(
                "shape",
                styled((sparkline(column.histogram) for column in columns), "blue"),
                highlighted=False,
            ),
            field("alone", styled((_power(column) for column in columns), "green"), highlighted=False),
            field(
                "note",
                [(column.description or column.reason, "dim") for column in columns],
                widest=90,
                highlighted=False,
            ),
        ]
        self.grid.styles.height = len(columns) + 1
        self.grid.show(fields, len(columns))
        self.first_rows.show(
            [_cells(preview.table, column) for column in columns], len(preview.table), frozen=0
        )

    @property
    def column(self) -> Column:
        return self.columns[self.grid.row]

    def moved(self) -> None:
        problems = self._problems()
        if not self.session.settings.data.targets:  # The first says only what the heading shows.
            problems = problems[1:] + problems[:1]
        self.about.more = f"… i shows {f'all {len(problems)} warnings' if len(problems) > 1 else 'the rest'}"
        self.about.show([*problems[:1], self._described(self.column), *problems[1:], *self._notes()])

    def _problems(self) -> list[Fact]:
        preview = self.session.draft
        assert preview
        return [*map(warning, preview.dataset.warnings)] if preview.dataset else [problem(preview.problem)]

    def _notes(self) -> list[Fact]:
        preview = self.session.draft
        assert preview and preview.table
        return [*map(aside, (preview.dataset or preview.table).notes)]

    def _described(self, column: Column) -> Fact:
        levels = ", ".join(column.levels[:12]) + ", …" * (len(column.levels) > 12)
        parts = [
            column.description,
            ("set aside: " * column.set_aside) + column.reason,
            levels or column.summary,
            column.codes and f"missing codes {codes_text(column.codes)}",
            column.power is not None and f"alone it explains {column.power:.0%} of the target",
        ]
        return Fact(f"{column.name}: " + " · ".join(str(part) for part in parts if part))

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


def _values(column: Column) -> str:
    """A long range is rounded, not cut. The line below the grid has it in full."""
    if column.span and len(column.summary) > VALUES_WIDTH:
        return " to ".join(map(rounded, column.span))
    return column.summary


def _power(column: Column) -> str:
    return "" if column.power is None else bar(column.power, 6)


def _cells(table: Table, column: Column) -> Field:
    def cells(rows: slice) -> list[Cell]:
        return [(text, "dim") for text in table.text(column.name, rows)]

    return Field(column.name, cells, right=column.kind == "number")
