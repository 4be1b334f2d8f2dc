"""The base of widgets that draw their own lines."""

import re
from collections.abc import Iterable
from itertools import takewhile, zip_longest
from operator import eq

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_nn.ui.theme import border_style, rich_style

Piece = tuple[str, str]
"""Text, which is never read as markup, and its style in the words of ui/theme.py."""

Line = list[Piece]

LINE_BREAKS = str.maketrans("\t\n\r", "   ")
CUT_NUMBER = re.compile(r"(?<= )-?[\d.,]+$")  # Part of a number would mislead.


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


def _content(title: str | Line) -> Content:
    pieces = [(title, "")] if isinstance(title, str) else title
    return Content.assemble(*((text.translate(LINE_BREAKS), border_style(style)) for text, style in pieces))


def _changed_cells(before: Line, after: Line, width: int) -> tuple[int, int]:
    """The first cell, and the one after the last, of the pieces in which two lines differ."""

    def shared(first: Line, second: Line) -> int:
        return length(own for own, _ in takewhile(lambda pair: eq(*pair), zip(first, second, strict=False)))

    start = shared(before, after)
    if length(before) != length(after):
        return start, width
    return start, max(length(after) - shared(before[::-1], after[::-1]), start + 1)


class Lines(Widget):
    """A widget that draws its own lines. Only what changed is sent to the terminal.

    With a `title`, even an empty one, it is a panel: it has a rounded border, which lights up with the focus.
    """

    ALLOW_SELECT = False

    def __init__(self, *, title: str | None = None, id: str | None = None) -> None:
        super().__init__(id=id, classes=None if title is None else "panel")
        self._drawn: list[Line] = []
        self._base_style = Style()
        self._titles: tuple[str | Line, str | Line] = ("", "")
        self.set_titles(title or "")

    def set_titles(self, title: str | Line, subtitle: str | Line = "") -> None:
        """Write on a panel's border: the title at the top left, and the subtitle at the bottom right."""
        if (title, subtitle) != self._titles:  # A new title sends the whole panel again.
            self._titles = (title, subtitle)
            self.border_title = _content(title) if title else None
            self.border_subtitle = _content(subtitle) if subtitle else None

    def draw(self, width: int, height: int) -> list[Line]:
        """The widget's lines at this size, from the top."""
        raise NotImplementedError

    def redraw(self) -> None:
        """Draw again, and refresh the lines that differ from before."""
        width, height = self.size
        if width and height:
            before, self._drawn = self._drawn, self.draw(width, height)
            changed = []
            blank: Line = []
            for y, (old, new) in enumerate(zip_longest(before, self._drawn, fillvalue=blank)):
                if old != new:
                    start, end = _changed_cells(old, new, width)
                    changed.append(Region(start, y, end - start, 1))
            if changed:
                self.refresh(*changed)

    def on_resize(self) -> None:
        self.resized()

    def resized(self) -> None:
        """Called when the widget's size has changed."""
        self.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Give Textual the lines in a region. The widget's own style is slow to work out, so it is kept."""
        self._base_style = self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """Give Textual one of the lines that were drawn."""
        line = self._drawn[y] if y < len(self._drawn) else []
        theme, base = self.app.theme, self._base_style
        strip = Strip(Segment(text, base + rich_style(style, theme)) for text, style in line)
        return strip.adjust_cell_length(self.size.width, base).simplify()
