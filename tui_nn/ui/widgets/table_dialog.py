"""A dialog that shows a table."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from tui_nn.ui.keys import Keys, key
from tui_nn.ui.widgets.dialogs import Dialog
from tui_nn.ui.widgets.facts import GAP, Fact, Facts
from tui_nn.ui.widgets.grid import Field, Grid

BORDER_LINES = 2


class TableDialog(Dialog):
    """Some remarks over a table that scrolls."""

    BINDINGS: ClassVar[Keys] = [key("enter,q", "close", "Close")]
    HINT = "Arrows scroll · Y copies · Esc closes"

    def __init__(self, title: str, remarks: Iterable[Fact], fields: Sequence[Field], rows: int) -> None:
        self.remarks, self.grid = Facts([*remarks, GAP]), Grid()
        self.grid.show(fields, rows)
        super().__init__(title, self.remarks, self.grid)

    def on_resize(self) -> None:
        lines = len(self.remarks.lines(self.inner_width, self.size.height // 3))
        self.remarks.styles.height = lines
        self.grid.styles.height = min(self.grid.rows + 1, self.size.height - BORDER_LINES - lines)
