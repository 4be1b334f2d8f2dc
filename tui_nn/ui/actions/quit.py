"""Quitting while a run is training."""

from functools import partial

from tui_nn.ui.state.messages import QuitRequested
from tui_nn.ui.state.session import Session
from tui_nn.ui.widgets.dialogs import Choice, Menu


def quit_menu(session: Session) -> Menu:
    """Ask what should become of the training. Each choice then ends the app."""

    async def detach() -> None:
        session.post(QuitRequested(await session.trainer.detach()))

    choices = [
        Choice("Detach", detach, "Training goes on without this terminal."),
        Choice("Finish", partial(session.trainer.leave, "finish"), "Keep the best model so far."),
        Choice("Pause", partial(session.trainer.leave, "stop"), "Resume it another time."),
    ]
    return Menu("A run is training. Before you quit:", choices)
