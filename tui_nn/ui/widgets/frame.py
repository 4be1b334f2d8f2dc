"""The title bar, the tabs and the footer."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import accumulate

from textual import events
from textual.binding import Binding

from tui_nn.ui.widgets.lines import Line, Lines, length, spread

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
PROGRESS_CELLS = 8


class TitleBar(Lines):
    """The top line: the project and its run on the left, and the work under way on the right."""

    def __init__(self, opening: str) -> None:
        super().__init__()
        self.idle = f"opening {opening}…" if opening else "neural networks for tables"
        self.title = self.status = ""
        self.fraction: float | None = None

    def show(self, title: str, status: str, fraction: float | None = None) -> None:
        """Replace both ends of the line. A `fraction` of the work that is done is drawn as a bar."""
        self.title, self.status, self.fraction = title, status, fraction
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        project, dot, run = (self.title or self.idle).partition(" · ")
        left = [(" tui-nn ", "badge"), (f" {project}", "bold"), (dot + run, "dim")]
        if self.fraction is None:
            return [spread(left, [(f"{self.status} ", "dim")], width)]
        done = round(self.fraction * PROGRESS_CELLS)
        bar = [("▰" * done, "green"), ("▱" * (PROGRESS_CELLS - done), "dim")]
        return [spread(left, [*bar, (f" {self.status} ", "")], width)]


class Tabs(Lines):
    """The names of a page's views, with the chosen one marked. A click calls `choose`."""

    def __init__(self, choose: Callable[[str], Awaitable[None]], names: Sequence[str] = ()) -> None:
        super().__init__()
        self.choose, self.names, self.chosen = choose, names, ""
        self.display = bool(names)

    def show(self, chosen: str, names: Sequence[str] | None = None) -> None:
        """Mark the chosen tab and, if `names` are given, replace the tabs. With none, the line is hidden."""
        self.chosen, self.names = chosen, self.names if names is None else names
        self.display = bool(self.names)
        self.redraw()

    def tab(self, name: str) -> Line:
        """The text and the styles of one tab."""
        if name == self.chosen:
            return [(" ▸", "cyan"), (name, "bold cyan underline")]
        return [(f"  {name}", "dim")]

    def draw(self, width: int, height: int) -> list[Line]:
        line = [piece for name in self.names for piece in self.tab(name)]
        hint = _hint("v", "next view")
        return [spread(line, hint if length(line + hint) < width else [], width)]

    async def on_click(self, event: events.Click) -> None:
        ends = accumulate(length(self.tab(name)) for name in self.names)
        if clicked := [name for name, end in zip(self.names, ends, strict=True) if event.x < end]:
            await self.choose(clicked[0])


class ScreenTabs(Tabs):
    """The screens' names, each after the raised digit that opens it. They are faint until `enabled`."""

    enabled = False

    def tab(self, name: str) -> Line:
        """One tab with the cell before it. The chosen tab's ends take the cells on both sides of it."""
        index = self.names.index(name)
        is_roomy = self.size.width > sum(len(each) + 4 for each in self.names)
        pad = " " if is_roomy else ""
        digit, label = pad + RAISED_DIGITS[(index + 1) % 10], name.title() + pad
        if name == self.chosen:
            return [("▐", "blue"), (digit + label, "badge"), ("▌", "blue")]
        follows_chosen = index > 0 and self.names[index - 1] == self.chosen
        return [("" if follows_chosen else " ", ""), (digit, "bold cyan"), (label, "")]

    def draw(self, width: int, height: int) -> list[Line]:
        line = [piece for name in self.names for piece in self.tab(name)]
        return [line if self.enabled else [(text, "faint") for text, _ in line]]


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
