"""Finding a threshold for a goal, and making a run that decides by it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from tui_nn.analysis.decision import find_threshold, threshold_section
from tui_nn.analysis.decision.threshold import parse_costs
from tui_nn.model import Model, Results
from tui_nn.project import Run
from tui_nn.reporting.formatting import percent, section_text
from tui_nn.settings import InputError
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.messages import DialogRequested, Notice
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Menu
from tui_nn.ui.widgets.expression_prompt import LivePrompt
from tui_nn.ui.widgets.facts import Fact, key_hint, text_facts

Goal = Callable[[str], dict[str, Any]]
"""Reads what the user typed as arguments of `find_threshold`."""


def has_two_classes(run: Run) -> bool:
    """Whether the run's first target can have a threshold, and the run has rows to find one on."""
    target = next(iter(run.report["targets"].values()))
    return len(target["classes"] or ()) == 2 and bool(target["validation"]) and not run.final


def choose_threshold(session: Session, run: Run) -> Menu:
    """Ask for a kind of goal, and then for its figure."""

    def load(title: str, about: str, goal: Goal) -> None:
        def ask(loaded: tuple[Model, Results]) -> None:
            session.post(DialogRequested(_goal_prompt(session, run, *loaded, title, about, goal)))

        session.jobs.start(f"Opening run {run.number}", lambda job: (run.model(), run.results()), ask)

    target = next(iter(run.report["targets"].values()))
    positive = target["validation"]["positive_class"]
    rare, common = target["classes"][positive], target["classes"][1 - positive]
    goals: dict[str, tuple[str, Goal]] = {
        "costs": (
            f"How many false alarms is one missed {rare} worth? Such as 5, or {rare}=50, {common}=10.",
            lambda text: {"costs": parse_costs((text if "=" in text else f"{rare}={text}").split(","))},
        ),
        "recall": (
            f"What share of {rare} must be found? Such as 90%.",
            lambda text: {"recall": _share(text)},
        ),
        "precision": (
            f"What share of the rows called {rare} must be right? Such as 80%.",
            lambda text: {"precision": _share(text)},
        ),
    }
    choices = [
        Choice(name, partial(load, f"A threshold for {name}", about, goal), about.partition(" Such")[0])
        for name, (about, goal) in goals.items()
    ]
    return Menu(f"Find run {run.number}'s threshold for", choices)


def _goal_prompt(
    session: Session, run: Run, model: Model, results: Results, title: str, about: str, goal: Goal
) -> LivePrompt:
    def preview(text: str, job: Job) -> list[Fact]:
        lines = section_text(threshold_section(find_threshold(model, results, **goal(text)))).splitlines()
        return [*text_facts(lines), key_hint("Enter", "makes a run that decides so, without training")]

    def work(text: str, job: Job) -> tuple[Run, dict[str, Any]]:
        found = find_threshold(model, results, **goal(text))
        changes = {"decision.costs": run.settings.decision.costs | found["costs"]}
        return session.project.decide(run, changes, job.advance), found

    def done(made: tuple[Run, dict[str, Any]]) -> None:
        child, found = made
        session.choose(session.chosen | {"decision.costs": child.chosen["decision.costs"]})
        session.load_run(child, session.show_results)
        words = f"Run {child.number} predicts {found['class']} above {percent(found['threshold'])}."
        session.post(Notice(words))

    def submit(text: str) -> None:
        session.jobs.start("Scoring the new decision", partial(work, text), done)

    return LivePrompt(title, submit, session.jobs, preview, [Fact(about)], check=goal)


def _share(text: str) -> float:
    """0.9, 90 and 90% are the same."""
    try:
        number = float(text.strip().removesuffix("%"))
    except ValueError:
        raise InputError("Type a share, such as 90% or 0.9.") from None
    return number / 100 if number > 1 or "%" in text else number
