"""The title bar, the tabs and the footer."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import accumulate

from textual import events
from textual.binding import Binding

from tui_nn.ui.widgets.lines import Line, Lines, length, spread


class TitleBar(Lines):
    """The top line: the project and its run on the left, and the work under way on the right."""

    def __init__(self, opening: str) -> None:
        super().__init__()
        self.idle = f"opening {opening}…" if opening else "neural networks for tables"
        self.title = self.status = ""

    def show(self, title: str, status: str) -> None:
        """Replace both ends of the line."""
        self.title, self.status = title, status
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        name = [(" tui-nn ", "bold reverse blue"), (f" {self.title or self.idle}", "bold")]
        return [spread(name, [(f"{self.status} ", "cyan")], width)]


class Tabs(Lines):
    """A rule across the screen with the names of a page's views in it. A click calls `choose`."""

    def __init__(self, choose: Callable[[str], Awaitable[None]], names: Sequence[str] = ()) -> None:
        super().__init__()
        self.choose, self.names, self.chosen = choose, names, ""

    def show(self, chosen: str, names: Sequence[str] | None = None) -> None:
        """Mark the chosen tab and, if `names` are given, replace the tabs."""
        self.chosen, self.names = chosen, self.names if names is None else names
        self.redraw()

    def tab(self, name: str) -> Line:
        """The text and the styles of one tab."""
        return [("─", "blue"), (f"[{name}]", "bold cyan") if name == self.chosen else (f" {name} ", "")]

    def draw(self, width: int, height: int) -> list[Line]:
        line = [piece for name in self.names for piece in self.tab(name)]
        line += _hint("v", "next") if line else []
        return [[*line, ("─" * (width - length(line)), "blue")]]

    async def on_click(self, event: events.Click) -> None:
        ends = accumulate(length(self.tab(name)) for name in self.names)
        if clicked := [name for name, end in zip(self.names, ends, strict=True) if event.x < end]:
            await self.choose(clicked[0])


class ScreenTabs(Tabs):
    """The screens' names, each after the digit that opens it."""

    def tab(self, name: str) -> Line:
        """One tab, with as many spaces as the terminal's width allows."""
        spare = self.size.width - sum(len(each) + 2 for each in self.names) - 2
        space = " " if spare >= len(self.names) else ""
        pad = " " if spare >= 3 * len(self.names) else ""
        number = f"{self.names.index(name) + 1}{space}"
        if name == self.chosen:
            return [(f" [{number}{name.title()}]", "bold cyan")]
        return [(f" {pad}{number}", "cyan"), (name.title() + pad, "")]

    def draw(self, width: int, height: int) -> list[Line]:
        return [[piece for name in self.names for piece in self.tab(name)]]


class KeyLine(Lines):
    """The footer: as many of the main keys as fit. The rest are under `?`."""

    keys: Sequence[Binding] = ()

    def show(self, keys: Sequence[Binding]) -> None:
        """List those of these bindings that have a word for the footer."""
        self.keys = [binding for binding in keys if binding.description]
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        always = _hint("?", "help") + _hint("q", "quit")
        line: Line = []
        for binding in self.keys:
            hint = _hint(self.app.get_key_display(binding), binding.description)
            if length(line + hint + always) < width:
                line += hint
        return [spread(line, always, width)]


def _hint(name: str, word: str) -> Line:
    return [(f" {name}", "bold cyan"), (f" {word} ", "")]
