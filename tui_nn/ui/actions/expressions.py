"""Deriving a column and choosing the rows to use, which change `data.derive` and `data.filter`."""

import re
from functools import partial

import numpy as np

from tui_nn.settings import Chosen, InputError, resolve
from tui_nn.table.expressions import ExpressionError, Scope, evaluate
from tui_nn.table.expressions.derivation import Derivation, trial_scope
from tui_nn.table.expressions.values import TYPE_NAMES
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import Notice
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.expression_prompt import (
    EXAMPLE_ROWS,
    FUNCTIONS_HELP,
    LivePrompt,
    NameSuggester,
    condition_prompt,
    example_facts,
    shifted,
)
from tui_nn.ui.widgets.facts import Fact, aside

SUMMARY_ROWS = 5000  # The preview counts a derived column's values in this many rows.
DERIVE_HELP = (
    r'Type a name, = and an expression, such as ratio = a / b or word = extract(text, "(\w+)\."). '
    "→ completes a name. With nothing after =, the column is removed."
)
_NAME = re.compile(r"\s*(\w[\w ]*?)\s*=(?!=)")


def table_scope(session: Session) -> Scope:
    """The columns of the table as the present settings read it."""
    if not (session.preview and session.preview.table):
        raise InputError("The table has not been read yet.")
    return Scope(session.preview.table, session.settings.data)


def derive_prompt(session: Session, column: str = "") -> LivePrompt:
    """Ask for a new column as `name = expression`. If `column` is a derived one, it is offered for change."""
    scope = table_scope(session)
    head, derived = scope.head(EXAMPLE_ROWS), session.settings.data.derive

    def check(text: str) -> None:
        _, expression = _parts(text)
        try:
            if expression.strip():
                evaluate(expression, head)
        except ExpressionError as error:
            raise shifted(error, len(text) - len(expression)) from None

    def preview(text: str, job: Job) -> list[Fact]:
        name, expression = _parts(text)
        if not expression.strip():
            return [Fact(f"Enter removes {name}." if name in derived else DERIVE_HELP), aside(FUNCTIONS_HELP)]
        trial = trial_scope(expression, scope.table, session.settings.data)
        value = evaluate(expression, trial.head(SUMMARY_ROWS), job.advance)
        words = (
            f"{TYPE_NAMES[value.type].capitalize()}, with {len(value.cells().unique()):,} different values"
        )
        words += f" and {value.blank.sum():,} blank" if value.blank.any() else ""
        words += f" in the first {SUMMARY_ROWS:,} rows." if len(scope) > SUMMARY_ROWS else "."
        return [
            Fact(words, style="bold"),
            *example_facts(expression, trial.head(EXAMPLE_ROWS), np.arange(len(head)), name or "value"),
        ]

    def submit(text: str) -> None:
        name, expression = _parts(text)
        if not name or not (expression.strip() or name in derived):
            raise InputError("Type the new column's name, then = and its expression.")
        chosen = _with_expression(session.chosen, name, expression.strip())
        Derivation.fit(scope.table, resolve(chosen).data)  # A later column may need this one.
        session.choose(chosen)
        session.post(Notice(f"{name} is {'derived' if expression.strip() else 'removed'}. t trains anew."))

    value = f"{column} = {derived[column]}" if column in derived else ""
    facts = [Fact(DERIVE_HELP), aside(FUNCTIONS_HELP)]
    suggester = NameSuggester(scope.names)
    return LivePrompt(
        "Derive a column", submit, session.jobs, preview, facts, value=value, check=check, suggester=suggester
    )


def row_filter_prompt(session: Session, condition: str = "") -> LivePrompt:
    """Ask which rows to train and score on, starting from `condition` or else from the present filter."""
    scope = table_scope(session)

    def submit(text: str) -> None:
        if text:
            session.choose(session.chosen | {"data.filter": text})
        else:
            session.reset({"data.filter"})

    about = "Other rows are neither learnt nor scored."
    unfiltered = session.settings.data.model_copy(update={"filter": ""})
    value = condition or session.settings.data.filter
    rows, scope_for = np.arange(len(scope)), partial(trial_scope, table=scope.table, data=unfiltered)
    return condition_prompt("Use the rows where", submit, session.jobs, scope, rows, value, about, scope_for)


def _parts(text: str) -> tuple[str, str]:
    """The name, which may not have been typed yet, and the expression."""
    name = _NAME.match(text)
    return (name[1], text[name.end() :]) if name else ("", text)


def _with_expression(chosen: Chosen, name: str, expression: str) -> Chosen:
    derived = chosen.get("data.derive", {})
    if expression:
        return chosen | {"data.derive": derived | {name: expression}}
    # A column that is gone must leave the settings that list it, such as data.ignore.
    kept = {
        key: [each for each in value if each != name] if isinstance(value, list) else value
        for key, value in chosen.items()
        if value != name or not key.startswith(("data.", "split."))
    }
    return kept | {"data.derive": {other: text for other, text in derived.items() if other != name}}
