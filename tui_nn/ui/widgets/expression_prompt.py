"""Prompts that show what the text would do as it is typed. That for an expression also completes names."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from textual.suggester import Suggester

from tui_nn.table.expressions import ExpressionError, Scope, evaluate, quote_name, rows_where
from tui_nn.table.expressions.functions import FUNCTIONS
from tui_nn.table.expressions.syntax import ColumnName, parse, walk
from tui_nn.ui.errors import report_errors
from tui_nn.ui.formatting import counted
from tui_nn.ui.state.jobs import Job, Jobs
from tui_nn.ui.widgets.dialogs import Prompt
from tui_nn.ui.widgets.facts import GAP, Fact, aside, problem
from tui_nn.ui.widgets.lines import fit

PREVIEW_LINES = 10
EXAMPLE_ROWS = 5
EXAMPLE_WIDTH = 70
MAX_EXAMPLE_COLUMNS = 4
PREVIEW_SLOT = "typing"
FUNCTIONS_HELP = f"Functions: {', '.join(FUNCTIONS)}."
_LAST_NAME = re.compile(r"(`[^`]*|\w+)$")


class LivePrompt(Prompt):
    """A prompt whose `preview` of the text is worked out in the background after each key.

    `check` must be quick, as it runs before each preview and on Enter. An empty line shows `help_facts`.
    """

    def __init__(
        self,
        title: str,
        submit: Callable[[str], Any],
        jobs: Jobs,
        preview: Callable[[str, Job], Sequence[Fact]],
        help_facts: Sequence[Fact],
        **options: Any,
    ) -> None:
        self.jobs, self.preview, self.help_facts = jobs, preview, help_facts
        super().__init__(title, submit, **options)
        self.note.styles.height = PREVIEW_LINES

    def _check_text(self) -> None:
        text = self.input.value
        if not text.strip():
            self.note.show(self.help_facts)
            return

        def show(facts: Sequence[Fact]) -> None:
            if text == self.input.value:
                self.note.show(facts)

        with report_errors(self._show_problem):
            self.check(text)
            self.jobs.start(
                "Trying it",
                lambda job: self.preview(text, job),
                show,
                on_failure=lambda reason: show([problem(reason)]),
                slot=PREVIEW_SLOT,
                quiet=True,
            )

    def _show_problem(self, text: str) -> None:
        """A fault in an expression gets a mark under its place in the line above."""
        place = re.match(r"At character (\d+): ", text)
        if place and len(self.input.value) < self.inner_width:
            mark = Fact(pieces=[(" " * (int(place[1]) - 1) + "▲", "red")])
            self.note.show([mark, problem(text[place.end() :]), GAP, *self.help_facts])
        else:
            self.note.show([problem(text), GAP, *self.help_facts])


class NameSuggester(Suggester):
    """Completes the name of a column or a function at the end of an expression."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.words = [*map(quote_name, names), *(f"{name}(" for name in FUNCTIONS)]

    async def get_suggestion(self, value: str) -> str | None:
        """The text with its last word completed, in the column's own case."""
        typed = _LAST_NAME.search(value)
        if not typed or value.count('"') % 2 or value.count("'") % 2:
            return None
        start = typed[0].casefold()
        word = next((word for word in self.words if word.casefold().startswith(start)), None)
        return word and value[: typed.start()] + word


def condition_prompt(
    title: str,
    submit: Callable[[str], Any],
    jobs: Jobs,
    scope: Scope,
    rows: np.ndarray,
    value: str,
    about: str,
    scope_for: Callable[[str], Scope] | None = None,
) -> LivePrompt:
    """Ask for a condition, and show which of `rows` it keeps. An empty line is accepted, as no condition.

    `scope_for` is for a condition that bears on how its own columns are read.
    """
    head = scope.head(EXAMPLE_ROWS)

    def preview(text: str, job: Job) -> list[Fact]:
        own_scope = scope_for(text) if scope_for else scope
        kept = rows[rows_where(text, own_scope, job.advance)[rows]]
        count = Fact(
            f"Keeps {len(kept):,} of {counted(len(rows))}.", style="bold green" if len(kept) else "yellow"
        )
        return [count, *example_facts(text, own_scope, kept[:EXAMPLE_ROWS])]

    return LivePrompt(
        title,
        lambda text: submit(text.strip()),
        jobs,
        preview,
        [Fact(f"{about} → completes a name, and an empty line keeps every row."), aside(FUNCTIONS_HELP)],
        value=value,
        check=lambda text: text.strip() and rows_where(text, head),
        suggester=NameSuggester(scope.names),
    )


def example_facts(expression: str, scope: Scope, rows: np.ndarray, result_name: str = "") -> list[Fact]:
    """A small table of these rows: the columns that the expression uses, and its result if that is named."""
    used = {node.name: node.quoted for node in walk(parse(expression)) if isinstance(node, ColumnName)}
    if not result_name:  # Other columns tell which rows a condition keeps.
        used |= {name: True for name in scope.table.names[:MAX_EXAMPLE_COLUMNS] if name not in used}
    values = {name: scope.value(name, quoted) for name, quoted in list(used.items())[:MAX_EXAMPLE_COLUMNS]}
    columns = [[name, *value.texts(rows)] for name, value in values.items()]
    if result_name:
        columns.append([result_name, *evaluate(expression, scope).texts(rows)])
    widths = [min(max(map(len, column)), EXAMPLE_WIDTH // len(columns)) + 2 for column in columns]
    facts = []
    for line, cells in enumerate(zip(*columns, strict=True)):
        pieces = [
            (fit(cell, width - 2) + "  ", "bold dim" if not line else "")
            for cell, width in zip(cells, widths, strict=True)
        ]
        if result_name:
            pieces[-1] = (pieces[-1][0], "bold green")
        facts.append(Fact(pieces=pieces))
    return facts if len(rows) else []


def shifted(error: ExpressionError, offset: int) -> ExpressionError:
    """The same fault in an expression that starts `offset` characters into the line."""
    return ExpressionError(error.problem, error.position + offset)
