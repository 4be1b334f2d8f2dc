"""The base of widgets that draw their own lines."""

import re
from collections.abc import Iterable
from functools import cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

Piece = tuple[str, str]
"""Text, which is never read as markup, and its style."""

Line = list[Piece]

LINE_BREAKS = str.maketrans("\t\n\r", "   ")
CUT_NUMBER = re.compile(r"(?<= )-?[\d.,]+$")  # Part of a number would mislead.

_style = cache(Style.parse)


def fit(text: str, width: int, *, right: bool = False) -> str:
    """Pad or cut a text to exactly `width` cells. A text that was cut ends with an ellipsis."""
    text = text.translate(LINE_BREAKS)
    spare = width - cell_len(text)
    if spare < 0:
        kept = CUT_NUMBER.sub("", set_cell_size(text, max(width - 1, 0)))
        return set_cell_size(f"{kept}…", max(width, 0))
    return " " * spare + text if right else text + " " * spare


def length(line: Iterable[Piece]) -> int:
    """The number of cells that a line takes."""
    return sum(cell_len(text) for text, _ in line)


def spread(left: Line, right: Line, width: int) -> Line:
    """One line with `left` and `right` at its two ends. If they do not fit, `left` is cut."""
    line: Line = []
    room = width - length(right)
    for text, style in left:
        line.append((fit(text, min(cell_len(text), room - 1 if right else room)), style))
        room -= cell_len(line[-1][0])
    return [*line, (" " * room, ""), *right]


class Lines(Widget):
    """A widget that draws its own lines. Only those that changed are sent to the terminal."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: list[Line] = []

    def draw(self, width: int, height: int) -> list[Line]:
        """The widget's lines at this size, from the top."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Draw again, and refresh the lines that differ from before."""
        width, height = self.size
        if width and height:
            before, self._drawn = self._drawn, self.draw(width, height)
            changed = [y for y in range(height) if before[y : y + 1] != self._drawn[y : y + 1]]
            if changed:
                self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_resize(self) -> None:
        self.resized()

    def resized(self) -> None:
        """Called when the widget's size has changed."""
        self.redraw()

    def render_line(self, y: int) -> Strip:
        """Give Textual one of the lines that were drawn."""
        line = self._drawn[y] if y < len(self._drawn) else []
        strip = Strip(Segment(text, _style(style)) for text, style in line)
        return strip.adjust_cell_length(self.size.width, _style(""))
