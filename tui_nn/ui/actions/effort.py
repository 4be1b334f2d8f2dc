"""Choosing the effort, with the time that it will take."""

from functools import partial

from tui_nn.settings import InputError, Settings, resolve
from tui_nn.settings.root import EFFORTS
from tui_nn.table import Dataset
from tui_nn.training import expected_seconds
from tui_nn.training.checks import check_effort
from tui_nn.ui.actions.training import train
from tui_nn.ui.formatting import rough_duration
from tui_nn.ui.screens.base.choice_help import CHOICE_HELP
from tui_nn.ui.state.messages import DialogRequested
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Menu


def possible_efforts(dataset: Dataset, settings: Settings) -> dict[str, Settings]:
    """The named efforts that these settings can spend, from the least, each with the settings it makes."""
    if settings.model != "mlp" or settings.effort == "off":
        return {}
    possible = {}
    for name in EFFORTS:
        changed = settings.model_copy(update={"effort": name})
        try:
            check_effort(dataset, changed)
        except InputError:
            continue
        possible[name] = changed
    return possible


def greater_efforts(session: Session, open_run: OpenRun) -> dict[str, Settings]:
    """The efforts with which a finished run's search could go on now."""
    run, preview = open_run.run, session.preview
    if session.trainer.training or run.final or open_run.file or not open_run.table:
        return {}
    if not (preview and preview.dataset and preview.is_valid_for(resolve(run.chosen))):
        return {}
    possible = possible_efforts(preview.dataset, open_run.settings)
    return {
        name: each for name, each in possible.items() if each.effort_factor > open_run.settings.effort_factor
    }


def try_harder(session: Session, open_run: OpenRun) -> None:
    """Time the greater efforts, and ask with which of them the run's search should go on."""
    assert session.preview and session.preview.dataset
    dataset, efforts, run = session.preview.dataset, greater_efforts(session, open_run), open_run.run

    def ask(seconds: dict[str, float | None]) -> None:
        choices = [
            Choice(
                name,
                partial(train, session, parent=run, changes={"effort": name}),
                CHOICE_HELP["effort"][name] + (f" About {rough_duration(time)}." if time else ""),
            )
            for name, time in seconds.items()
        ]
        about = f"A new run keeps the members of run {run.number}, and tries more recipes."
        session.post(DialogRequested(Menu("Try harder", choices, about=about)))

    session.jobs.start(
        "Timing", lambda job: {name: expected_seconds(dataset, each) for name, each in efforts.items()}, ask
    )
