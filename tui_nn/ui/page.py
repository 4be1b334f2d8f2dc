"""What every screen has in common."""

from collections.abc import Iterable
from operator import is_
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from tui_nn.ui.keys import Keys, key
from tui_nn.ui.widgets.dialogs import Prompt
from tui_nn.ui.widgets.frame import Tabs
from tui_nn.ui.widgets.grid import Grid

if TYPE_CHECKING:
    from tui_nn.ui.shell import Shell
    from tui_nn.ui.state.session import Session


class Page(Widget, can_focus=True):
    """A screen lays out its `parts`, and fills them in `show` whenever its `basis` has changed."""

    def __init__(self, shell: "Shell") -> None:
        super().__init__()
        self.shell = shell
        self._notice, self._content = Static(markup=False, classes="notice"), Vertical(classes="content")
        self.tabs = Tabs(self.choose)
        self._basis: tuple[object, ...] = (object(),)

    @property
    def session(self) -> "Session":
        assert self.shell.session
        return self.shell.session

    def parts(self) -> Iterable[Widget]:
        raise NotImplementedError

    def basis(self) -> tuple[object, ...]:
        return ()

    def empty_message(self) -> str:
        """With nothing to show yet, which key gets there."""
        return ""

    def show(self) -> None:
        raise NotImplementedError

    async def choose(self, name: str) -> None:
        """Show one of the views named in `tabs`."""

    def back(self) -> bool:
        """Take back something on this screen for Esc, if there is anything."""
        return False

    @property
    def main(self) -> Widget:
        """The part that has the keyboard."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from (self.tabs, self._notice)
        with self._content:
            yield from self.parts()

    def sync(self) -> None:
        notice, basis = self.empty_message(), self.basis()
        self._notice.display, self._content.display = bool(notice), not notice
        if notice and notice != self._notice.content:
            self._notice.update(notice)
        if not notice and not (len(basis) == len(self._basis) and all(map(is_, basis, self._basis))):
            self._basis = basis
            self.show()
        self.screen.set_focus(self if notice else self.main, scroll_visible=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._notice.display and self.offers(action)

    def offers(self, action: str) -> bool:
        return True

    async def ask(self, dialog: ModalScreen[None]) -> None:
        await self.app.push_screen(dialog)


class GridPage(Page):
    """A screen whose keyboard is on a grid."""

    BINDINGS: ClassVar[Keys] = [key("slash", "search", "Search", "search")]

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self.grid = Grid(on_move=self.moved)

    @property
    def main(self) -> Widget:
        return self.grid

    def moved(self) -> None:
        """The cursor is on something else."""

    async def action_search(self) -> None:
        await self.ask(Prompt("Search", self.grid.find))
