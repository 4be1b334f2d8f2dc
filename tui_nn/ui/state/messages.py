"""The messages that the state, the actions and the screens post to the shell.

None of them holds the shell, and no screen holds another. The shell handles them before the next key.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from textual.message import Message
from textual.screen import ModalScreen

if TYPE_CHECKING:  # The first paint must not wait for pandas.
    from tui_nn.project import Run
    from tui_nn.ui.state.open_run import Selection
    from tui_nn.ui.state.row_set import RowSet

Post = Callable[[Message], None]


@dataclass
class StateChanged(Message, bubble=False):
    """Something that may be on screen has changed."""


@dataclass
class Notice(Message, bubble=False):
    """There is a sentence for the user to read."""

    text: str
    is_error: bool = False


@dataclass
class RunFinished(Message, bubble=False):
    """The run that was being trained or followed now has its model and its results."""

    run: "Run"


@dataclass
class QuitRequested(Message, bubble=False):
    """The app should end, and then print `farewell`."""

    farewell: str = ""


@dataclass
class OpenRequested(Message, bubble=False):
    """The user chose another table or project."""

    path: Path


@dataclass
class DialogRequested(Message, bubble=False):
    """An action has a question to ask, or a text to show."""

    dialog: ModalScreen[None]


@dataclass
class ScreenRequested(Message, bubble=False):
    """The screen of this name should be shown. It receives the message in `Page.arrive`."""

    name: str
    selection: "Selection | None" = None  # The rows for Browse to list.
    row: int | None = None  # The row of the table for Explain to ask what-if about.
    view: str = ""  # The view for Explain to show.
    column: str = ""  # The column for Data to put the cursor on.
    rows: "RowSet | None" = None  # What Data shows in place of the project's table.
