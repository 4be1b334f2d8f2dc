"""Questions asked over the current screen. Esc always leaves things as they were."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from inspect import isawaitable
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input

from tui_nn.ui.errors import report_errors
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, problem
from tui_nn.ui.widgets.grid import Grid, field

MAX_WIDTH = 100
COLUMN_GAP = 3
WIDTH_FRACTION = 0.96  # Of the terminal's width, as in app.tcss.


class Dialog(ModalScreen[None]):
    """The base class of dialogs: a titled frame over the screen, which Esc closes."""

    BINDINGS: ClassVar[Keys] = [key("escape,ctrl+c", "close", "Close")]
    HINT = "Esc closes"

    def __init__(self, title: str, *parts: Widget) -> None:
        super().__init__()
        self.frame = Vertical(*parts)
        self.frame.styles.max_width = MAX_WIDTH
        self.frame.border_title = Content(title)
        self.frame.border_subtitle = self.HINT

    def compose(self) -> ComposeResult:
        yield self.frame

    @property
    def inner_width(self) -> int:
        """The cells that lie inside the border and its padding."""
        return min(int(self.size.width * WIDTH_FRACTION), MAX_WIDTH) - 4

    def action_close(self) -> None:
        if self.app.screen is self:
            self.dismiss()


class TextInput(Input):
    """One line of text. Its editing keys have priority, like all others, and `on_edit` follows each edit."""

    BINDINGS: ClassVar[Keys] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)
    ]

    def __init__(
        self, value: str = "", *, on_edit: Callable[[], None], suggester: Suggester | None = None
    ) -> None:
        super().__init__(value, compact=True, suggester=suggester)
        self.cursor_blink = False
        self.edited = on_edit

    def on_mount(self) -> None:
        # A watcher is called at once, whereas an Input.Changed message could be overtaken by the next key.
        self.watch(self, "value", self.edited)


class Prompt(Dialog):
    """A dialog that asks for a line of text.

    `check` runs as the text is typed, and `submit` on Enter. An InputError from either keeps the prompt open.
    If `submit` returns an awaitable, that runs once the prompt has closed, so it may open another dialog.
    """

    BINDINGS: ClassVar[Keys] = [key("enter", "accept", "Accept")]
    HINT = "Enter accepts · Esc cancels"

    def __init__(
        self,
        title: str,
        submit: Callable[[str], Any],
        *,
        value: str = "",
        about: str = "",
        check: Callable[[str], Any] = str,
        suggester: Suggester | None = None,
    ) -> None:
        self.input = TextInput(value, on_edit=self._check_text, suggester=suggester)
        self.note = Facts([Fact(about)])
        self.submit, self.check, self.about = submit, check, about
        super().__init__(title, self.input, self.note)

    def _check_text(self) -> None:
        with report_errors(self._show_problem):
            self.check(self.input.value)
            self.note.show([Fact(self.about)])

    def _show_problem(self, text: str) -> None:
        self.note.show([problem(text)])

    async def action_accept(self) -> None:
        next_step = None
        with report_errors(self._show_problem):
            self.check(self.input.value)
            next_step = self.submit(self.input.value)
            self.action_close()
        if isawaitable(next_step):
            await next_step


@dataclass(frozen=True)
class Choice:
    """One line of a menu. `act` runs once the menu has closed, and may be a coroutine function."""

    name: str
    act: Callable[[], Any]
    about: str = ""


class Menu(Dialog):
    """A dialog that offers a list of choices, with the cursor on the one named `current`."""

    BINDINGS: ClassVar[Keys] = [key("enter", "choose", "Choose"), key("slash", "search", "Search")]
    HINT = "Enter chooses · / searches · Esc closes"

    def __init__(self, title: str, choices: Sequence[Choice], current: str = "", *, about: str = "") -> None:
        self.choices, self.grid = choices, Grid()
        names = [choice.name for choice in choices]
        self.grid.row = names.index(current) if current in names else 0
        abouts = [choice.about for choice in choices]
        fields = [
            field("", [(name, "bold cyan") for name in names], max_width=60),
            field("", abouts, max_width=95),
        ]
        self.grid.show(fields, len(choices))
        self.note = Facts([Fact(about), GAP] if about else [])
        super().__init__(title, self.note, self.grid)

    def on_resize(self) -> None:
        self.note.styles.height = lines = len(self.note.lines(self.inner_width, self.size.height // 2))
        self.grid.styles.height = min(len(self.choices), self.size.height - 2 - lines)

    async def action_choose(self) -> None:
        self.action_close()
        if self.choices and isawaitable(next_step := self.choices[self.grid.row].act()):
            await next_step

    async def action_search(self) -> None:
        await self.app.push_screen(Prompt("Search", self.grid.find))


class Reader(Dialog):
    """A dialog that shows text, and scrolls. Any facts `beside` it make a second column."""

    BINDINGS: ClassVar[Keys] = [
        key("up,k", "scroll(-1)", "Scroll up"),
        key("down,j", "scroll(1)", "Scroll down"),
        key("pageup", "scroll(-15)", "Scroll up a page"),
        key("pagedown,space", "scroll(15)", "Scroll down a page"),
        key("enter,q", "close", "Close"),
    ]

    def __init__(self, title: str, facts: Iterable[Fact], *, beside: Sequence[Fact] = ()) -> None:
        self.columns = [Facts(facts, more="↓ more")]
        if beside:
            self.columns.append(Facts(beside, more="↓ more", id="beside"))
        else:
            self.columns[0].tab = 30
        self.body = Horizontal(*self.columns)
        super().__init__(title, self.body)

    def on_resize(self) -> None:
        width = self.inner_width // len(self.columns) - (COLUMN_GAP if len(self.columns) > 1 else 0)
        self.body.styles.height = max(len(facts.lines(width, self.size.height - 2)) for facts in self.columns)

    def action_scroll(self, lines: int) -> None:
        for facts in self.columns:
            facts.top += lines
            facts.redraw()


def whole_number(text: str) -> int:
    """Parse a positive integer that the user typed, or raise InputError."""
    from tui_nn.settings import InputError

    if not (text.strip().isdecimal() and int(text)):
        raise InputError("Type a whole number above 0.")
    return int(text)
