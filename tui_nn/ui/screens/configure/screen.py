"""Each column's role and kind, and what was guessed about the table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tui_nn.charts import bar, heat, sparkline
from tui_nn.settings import CATALOGUE
from tui_nn.table import KINDS, Column, Dataset, Table, kind_settings
from tui_nn.training import expected_seconds
from tui_nn.ui.actions.effort import possible_efforts
from tui_nn.ui.actions.expressions import derive_prompt, row_filter_prompt
from tui_nn.ui.formatting import counted, rough_duration, rounded
from tui_nn.ui.keys import TRAIN, Keys, key
from tui_nn.ui.screens.base.page import GridPage
from tui_nn.ui.screens.base.scored_page import next_after
from tui_nn.ui.screens.base.settings_form import codes_text, editor
from tui_nn.ui.screens.base.view_page import ViewPanel
from tui_nn.ui.screens.configure.pictures import distribution, relation
from tui_nn.ui.screens.configure.roles import roles_for, with_kind, with_role
from tui_nn.ui.state.findings import ranked
from tui_nn.ui.state.messages import ScreenRequested, StateChanged
from tui_nn.ui.widgets.canvas import Canvas
from tui_nn.ui.widgets.dialogs import Choice, Menu, Reader
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside, problem, section, warning
from tui_nn.ui.widgets.file_prompts import input_prompt
from tui_nn.ui.widgets.grid import Cell, Field, Grid, field
from tui_nn.ui.widgets.lines import Line
from tui_nn.ui.wording import plain_names

STYLES = {"target": "bold magenta", "input": "", "ignored": "dim"}
VALUES_WIDTH = 15
MAX_LISTED_LEVELS = 12
OTHER_LINES = 9  # The frame, the heading, the list's border and titles, and the note under it.
MIN_FIRST_ROWS_LINES = 5


class Configure(GridPage):
    """The screen that lists the table's columns, and changes their roles and kinds."""

    BINDINGS: ClassVar[Keys] = [
        TRAIN,
        key("enter", "roles", "Choose the column's role", "role"),
        key("p", "role('target')", "Predict this column", "target"),
        key("x", "ignore", "Ignore the column, or use it as an input", "ignore"),
        key("e", "effort", "Choose the next effort: quick, standard or best", "effort"),
        key("v", "rows", "Look at the table's rows: sort, filter, count and plot", "rows"),
        key("d", "derive", "Derive a column, or change this derived one", "derive"),
        key("f", "filter", "Choose the rows to use"),
        key("c", "kind", "Read the column as another kind, such as a category", "kind"),
        key("m", "edit('model')", "Choose the model", "model"),
        key("r", "edit('preset')", "Choose the preset", "preset"),
        key("i", "notes", "Read every warning, and all that was guessed"),
        key("a", "add_file", "Add another file's rows to the table"),
        key("R", "read", "Read the file again"),
    ]

    columns: Sequence[Column] = ()

    def parts(self) -> Iterable[Widget]:
        self.summary, self.about = Facts(id="intro"), Facts(id="about")
        self.first_rows = Grid(cursor=False, title="First rows", id="first-rows")
        self.histogram, self.relation = Canvas(title=""), ViewPanel(plain=self.plain)
        side = Vertical(self.histogram, self.relation, id="side")
        yield from (self.summary, Horizontal(Vertical(self.grid, self.first_rows), side), self.about)

    def dependencies(self) -> tuple[object, ...]:
        return self.session.preview, self.session.settings

    def empty_message(self) -> str:
        preview = self.session.preview
        if not preview:
            return f"Reading {self.session.project.data_name}…"
        if not preview.columns:
            return f"{preview.problem}\n\nR reads it again, 2 opens the settings, and o another file."
        return ""

    def show(self) -> None:
        preview = self.session.preview
        assert preview and preview.table
        cursor = self.column.name if self.columns else None
        self.columns = sorted(preview.columns, key=lambda column: column.role != "target")
        names = [column.name for column in self.columns]
        self.grid.row = names.index(cursor) if cursor in names else min(self._target_count, len(names) - 1)
        self.banner.show(self._findings(), is_error=bool(self.session.problem))
        self._summarize()
        self._estimate_time()
        self.grid.set_titles("Columns", "signal: how well it predicts by itself")
        self.grid.show(_column_fields(self.columns, wide=self.is_wide), len(self.columns))

        spare_lines = self.app.size.height - len(self.columns) - OTHER_LINES - 2 * bool(self.banner.findings)
        self.first_rows.display = spare_lines >= MIN_FIRST_ROWS_LINES
        self.grid.styles.height = len(self.columns) + 3 if self.first_rows.display else "1fr"
        cells = [_cells(preview.table, column) for column in self.columns]
        self.first_rows.show(cells, len(preview.table), frozen=0)

    def _summarize(self, seconds: float | None = None) -> None:
        """Fill the heading: the task, and how it will be trained."""
        preview, settings = self.session.preview, self.session.settings
        if not (preview and preview.table):
            return
        parts = [counted(len(preview.table))]
        if settings.model != "mlp" or settings.effort == "off":
            parts += [settings.model.upper(), f"preset {settings.preset}"]
        else:
            parts.append(f"effort {settings.effort}")
        if seconds:
            parts.append(f"about {rough_duration(seconds)}")
        self.summary.show([Fact(value=" · ".join(parts), style="dim", pieces=_task(preview.dataset))])

    def _estimate_time(self) -> None:
        preview, settings = self.session.preview, self.session.settings
        if not (
            preview
            and (dataset := preview.dataset)
            and self.session.can_train
            and preview.is_valid_for(settings)
        ):
            return

        def show(seconds: float | None) -> None:
            if self.session.preview is preview and self.session.settings is settings:
                self._summarize(seconds)

        self.jobs.start(
            "Timing the training",
            lambda job: expected_seconds(dataset, settings),
            show,
            on_failure=lambda reason: None,  # Training will give the reason.
            quiet=True,
        )

    @property
    def _efforts(self) -> list[str]:
        preview = self.session.preview
        return (
            list(possible_efforts(preview.dataset, self.session.settings))
            if preview and preview.dataset
            else []
        )

    def action_effort(self) -> None:
        efforts, now = self._efforts, str(self.session.settings.effort)
        self.session.choose(
            self.session.chosen | {"effort": next_after(efforts, now) if now in efforts else efforts[0]}
        )

    @property
    def _target_count(self) -> int:
        return sum(column.role == "target" for column in self.columns)

    @property
    def column(self) -> Column:
        """The column under the cursor."""
        return self.columns[self.grid.row]

    def moved(self) -> None:
        column, preview = self.column, self.session.preview
        dataset = preview.dataset if preview else None
        blanks = f"{column.missing:,} blank" if column.missing else ""
        self.histogram.set_titles(column.name, blanks)
        self.histogram.show(partial(distribution, dataset, column))
        self.relation.show(relation(dataset, column))
        self.about.show([self._described(column)])
        self.post(StateChanged())  # The footer lists the keys that apply to this column.

    def _findings(self) -> list[str]:
        """Why the table cannot be trained, or else its warnings, the weightiest first."""
        preview = self.session.preview
        assert preview
        if self.session.problem or not preview.dataset:
            return [self.session.problem or preview.problem]
        return ranked(preview.dataset.warnings, with_guesses=True)

    def _notes(self) -> list[Fact]:
        preview = self.session.preview
        assert preview and preview.table
        return [aside(plain_names(note)) for note in (preview.dataset or preview.table).notes]

    def _described(self, column: Column) -> Fact:
        levels = ", ".join(column.levels[:MAX_LISTED_LEVELS])
        if len(column.levels) > MAX_LISTED_LEVELS:
            levels += ", …"
        reason = plain_names(f"set aside: {column.reason}" if column.set_aside else column.reason)
        parts = [column.description, reason, levels or column.summary]
        if column.codes:
            parts.append(f"missing codes {codes_text(column.codes)}")
        if column.power is not None:
            parts.append(f"signal {column.power:.0%}")
        return Fact(
            f"{column.name}: " + " · ".join(part for part in parts if part),
            style="yellow" if column.set_aside else "dim",
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "read" or super().check_action(action, parameters)

    @property
    def _is_only_target(self) -> bool:
        return self.column.role == "target" and self._target_count == 1

    def offers(self, action: str) -> bool:
        if action == "effort":
            return bool(self._efforts)
        if action == "role":  # This is the key that makes a column the target.
            return not self._is_only_target and "target" in roles_for(self.column)
        return action != "ignore" or not self._is_only_target

    def action_read(self) -> None:
        self.session.read_again()

    def action_rows(self) -> None:
        self.post(ScreenRequested("data", column=self.column.name))

    async def action_derive(self) -> None:
        await self.ask(derive_prompt(self.session, self.column.name))

    async def action_filter(self) -> None:
        await self.ask(row_filter_prompt(self.session))

    async def action_add_file(self) -> None:
        def add(path: Path) -> None:
            self.session.choose(self.session.project.with_file(self.session.chosen, path))

        about = f"Its rows follow those of {self.session.project.data_name}. It needs the same columns."
        await self.ask(input_prompt("Add a file", add, about))

    async def action_roles(self) -> None:
        # The only target keeps its role until another column is given that.
        roles = (
            {"target": "To free it, press p on another column."}
            if self._is_only_target
            else roles_for(self.column)
        )
        choices = [Choice(role, partial(self.action_role, role), about) for role, about in roles.items()]
        await self.ask(Menu(f"The role of {self.column.name}", choices, self.column.role))

    def action_role(self, role: str) -> None:
        self.session.choose(with_role(self.session.chosen, list(self.columns), self.column, role))

    def action_ignore(self) -> None:
        self.action_role("ignored" if self.column.role == "input" else "input")

    async def action_kind(self) -> None:
        def put(kind: str) -> None:
            self.session.choose(with_kind(self.session.chosen, self.column, kind))

        kinds = {kind: KINDS[kind].help for kind in kind_settings()} | {"guessed": "As its values suggest."}
        choices = [Choice(kind, partial(put, kind), about) for kind, about in kinds.items()]
        await self.ask(Menu(f"Read {self.column.name} as", choices, self.column.kind))

    async def action_edit(self, name: str) -> None:
        await self.ask(editor(self.session, CATALOGUE[name]))

    async def action_notes(self) -> None:
        facts = [
            *map(problem if self.session.problem else warning, self._findings()),
            *self._notes(),
            GAP,
            section("Columns"),
        ]
        facts += [self._described(column) for column in self.columns if column.reason]
        await self.ask(Reader("What was guessed", facts))


def _task(dataset: Dataset | None) -> Line:
    if not (dataset and dataset.targets):
        return [("Not ready to train", "bold red")]
    verb = "Forecast" if dataset.series else "Predict"
    inputs = counted(len(dataset.inputs), "input")
    return [(f"{verb} ", "bold"), (", ".join(dataset.targets), "bold magenta"), (f" from {inputs}", "bold")]


def _column_fields(columns: Sequence[Column], *, wide: bool) -> list[Field]:
    """The fields of the grid, which has a row for each of the table's columns."""

    def cells(text: Callable[[Column], str], style: str = "") -> list[Cell]:
        return [(text(column), _style(column, style)) for column in columns]

    blanks = cells(lambda column: f"{column.missing:,}" if column.missing else "")
    notes = cells(lambda column: column.description or plain_names(column.reason), "dim")
    signals = [_signal(column, 10 if wide else 6) for column in columns]
    fields = [
        field("column", cells(lambda column: column.name), max_width=20, max_fraction=0.3, gap=""),
        field("role", cells(lambda column: column.role), gap=""),
        field("kind", cells(lambda column: column.kind, "dim"), gap=""),
        field("signal", signals, highlighted=False, gap=""),
    ]
    if not wide:
        return fields
    return [
        *(replace(each, gap=" ") for each in fields),
        field("blank", blanks, right=True),
        field("values", cells(_values), max_width=VALUES_WIDTH, max_fraction=0.2),
        field("shape", cells(lambda column: sparkline(column.histogram), "blue"), highlighted=False),
        field("note", notes, max_width=90),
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


def _signal(column: Column, width: int) -> Cell:
    """A bar for how well the column predicts the target by itself."""
    return "" if column.power is None else (bar(column.power, width), heat(column.power))


def _cells(table: Table, column: Column) -> Field:
    def cells(rows: slice) -> list[Cell]:
        return [
            (text, "magenta" if column.role == "target" else "dim") for text in table.text(column.name, rows)
        ]

    return Field(column.name, cells, right=column.kind == "number")
