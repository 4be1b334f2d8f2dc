"""The lines above and below every screen."""

from collections.abc import Awaitable, Callable, Sequence

from textual import events
from textual.binding import Binding

from tui_nn.ui.widgets.lines import Line, Lines, length, spread


class TitleBar(Lines):
    opening = title = status = ""

    def show(self, title: str, status: str) -> None:
        self.title, self.status = title, status
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        title = self.title or (f"opening {self.opening}…" if self.opening else "neural networks for tables")
        name = [(" tui-nn ", "bold reverse blue"), (f" {title}", "bold")]
        return [spread(name, [(f"{self.status} ", "cyan")], width)]


class Tabs(Lines):
    def __init__(
        self, names: Sequence[str], choose: Callable[[str], Awaitable[None]], *, numbered: bool = False
    ) -> None:
        super().__init__()
        self.names, self.choose, self.numbered, self.chosen = names, choose, numbered, ""

    def show(self, chosen: str, names: Sequence[str] = ()) -> None:
        self.chosen, self.names = chosen, names or self.names
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        hint = [] if self.numbered else [(" v", "bold cyan")]
        return [hint + [piece for tab in self._tabs(width) for piece in tab]]

    def _tabs(self, width: int) -> list[Line]:
        roomy = width > sum(len(name) + 4 for name in self.names)
        tabs: list[Line] = []
        for number, name in enumerate(self.names, 1):
            digit = f"{number}{' ' * roomy}" if self.numbered else ""
            text = name.title() if self.numbered else name
            if name == self.chosen:
                tabs.append([(" ", ""), (f"[{digit}{text}]", "bold cyan")])
            else:
                pad = " " * roomy
                tabs.append([(f" {pad}{digit}", "cyan"), (text + pad, "" if self.numbered else "dim")])
        return tabs

    async def on_click(self, event: events.Click) -> None:
        x = event.x - 2 * (not self.numbered)
        for name, tab in zip(self.names, self._tabs(self.size.width), strict=True):
            if (x := x - length(tab)) < 0:
                return await self.choose(name)
        return None


class KeyLine(Lines):
    """As many of the main keys as fit. The rest are under `?`."""

    keys: Sequence[Binding] = ()

    def show(self, keys: Sequence[Binding]) -> None:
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
