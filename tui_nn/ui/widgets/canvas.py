"""A panel that shows whatever a function draws."""

from collections.abc import Callable

from tui_nn.ui.widgets.lines import Line, Lines

Drawing = Callable[[int, int], list[Line]]
"""Takes a width and a height, and gives the lines."""


class Canvas(Lines):
    """A panel whose drawing is made again whenever its size changes."""

    _drawing: Drawing | None = None

    def show(self, drawing: Drawing) -> None:
        """Replace the drawing."""
        self._drawing = drawing
        self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        return self._drawing(width, height) if self._drawing else []
