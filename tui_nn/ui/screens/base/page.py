"""The base classes of every screen."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import is_
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from tui_nn.ui.keys import Keys, key
from tui_nn.ui.state.jobs import Jobs
from tui_nn.ui.state.messages import Post, ScreenRequested
from tui_nn.ui.widgets.banner import Banner
from tui_nn.ui.widgets.dialogs import Prompt
from tui_nn.ui.widgets.frame import Tabs
from tui_nn.ui.widgets.grid import Grid
from tui_nn.ui.wording import in_app_words

if TYPE_CHECKING:  # The first paint must not wait for pandas.
    from tui_nn.ui.state.session import Session

WIDE = 120  # From this many columns, a page may show more panels side by side.
TALL = 36  # From this many lines, it may show more of them one above another.


@dataclass(frozen=True)
class PageContext:
    """What the shell gives to each page."""

    session: "Session | None"  # Only the Start screen can be without an open project.
    jobs: Jobs
    post: Post
    plain: bool  # Whether plots are made of ASCII marks.


class Page(Widget, can_focus=True):
    """The base class of the screens.

    A page lays out its `parts`, and fills them in `show` whenever its `dependencies` have changed.
    """

    SHOWS_OPEN_RUN = False  # If true, the title bar names the open run, and not the one being trained.

    def __init__(self, context: PageContext) -> None:
        super().__init__()
        self._session = context.session
        self.jobs = context.jobs
        self.post = context.post
        self.plain = context.plain
        self.tabs = Tabs(self.choose)
        self.banner = Banner()
        self._notice = Static(markup=False, classes="notice")
        self._content = Vertical(classes="content")
        self._shown_for: tuple[object, ...] | None = None

    @property
    def session(self) -> "Session":
        """The open project."""
        assert self._session
        return self._session

    @property
    def is_wide(self) -> bool:
        """Whether the terminal has room for more panels side by side."""
        return self.app.size.width >= WIDE

    @property
    def is_large(self) -> bool:
        """Whether the terminal is both wide and tall."""
        return self.is_wide and self.app.size.height >= TALL

    @property
    def how_to_train(self) -> str:
        """A sentence that names the next key on the way to a first run."""
        return "Configure (1) says what stands in the way." if self.session.problem else "t trains a model."

    def arrive(self, request: ScreenRequested | None) -> None:
        """Called when this page becomes the current one. There is no request if Esc led back to it."""

    def invalidate(self) -> None:
        """Make the next `sync` call `show`, even if no dependency has changed."""
        self._shown_for = None

    def parts(self) -> Iterable[Widget]:
        """Make the page's widgets. This is called once."""
        raise NotImplementedError

    def dependencies(self) -> tuple[object, ...]:
        """The objects that the page shows. It is filled again when any of them is replaced."""
        return ()

    def empty_message(self) -> str:
        """If there is nothing to show yet, a sentence that says why and which key gets there."""
        return ""

    def show(self) -> None:
        """Fill the widgets from the state."""
        raise NotImplementedError

    async def choose(self, name: str) -> None:
        """Show one of the views named in `tabs`."""

    def back(self) -> bool:
        """Undo something on this page for Esc, such as a search. Return False if there is nothing."""
        return False

    @property
    def main(self) -> Widget:
        """The widget that has the keyboard's focus."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        self.banner.display = False
        yield from (self.banner, self.tabs, self._notice)
        with self._content:
            yield from self.parts()

    def sync(self) -> None:
        """Show the empty message, or else the content, which is filled again if it is stale."""
        notice = self.empty_message()
        self._notice.display = bool(notice)
        self._content.display = not notice
        if notice:
            self.banner.show([])
            self.invalidate()
            if (words := in_app_words(notice)) != self._notice.content:
                self._notice.update(words)
        elif self._is_stale():
            self._shown_for = self.dependencies()
            self.show()
        self.screen.set_focus(self if notice else self.main, scroll_visible=False)

    @property
    def message(self) -> str:
        """The finding or the empty message that is on show, as the layers below worded it."""
        return "".join(self.banner.findings[:1]) or (self.empty_message() if self._notice.display else "")

    def _is_stale(self) -> bool:
        before, now = self._shown_for, self.dependencies()
        return before is None or len(before) != len(now) or not all(map(is_, before, now))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._notice.display and self.offers(action)

    def offers(self, action: str) -> bool:
        """Whether an action applies now. If not, its key does nothing and is not listed."""
        return True

    async def ask(self, dialog: ModalScreen[None]) -> None:
        """Open a dialog over the page."""
        await self.app.push_screen(dialog)


class GridPage(Page):
    """A page whose focus is on a grid, which `/` searches."""

    BINDINGS: ClassVar[Keys] = [key("slash", "search", "Search", "search")]

    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.grid = Grid(on_move=self.moved, title="")

    @property
    def main(self) -> Widget:
        return self.grid

    def moved(self) -> None:
        """Called when the grid's cursor has moved, or its content has changed."""

    async def action_search(self) -> None:
        await self.ask(Prompt("Search", self.grid.find))
