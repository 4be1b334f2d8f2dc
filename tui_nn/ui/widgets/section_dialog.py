"""A dialog that shows a result: its verdict, a table of figures and some remarks."""

from collections.abc import Sequence

from tui_nn.reporting.formatting import Section
from tui_nn.ui.widgets.dialogs import Dialog
from tui_nn.ui.widgets.facts import GAP, Fact, Facts, aside
from tui_nn.ui.widgets.grid import Grid, field

BORDER_LINES = 2


class SectionDialog(Dialog):
    """The section's title is the verdict, in `style`. `line_styles` are for the lines of its table."""

    def __init__(self, title: str, section: Section, style: str, line_styles: Sequence[str] = ()) -> None:
        self.verdict = Facts([Fact(section.title, style=f"bold {style}"), GAP])
        self.remarks = Facts([GAP, *map(aside, section.remarks)])
        self.grid = Grid()
        lines = len(section.grid) - 1
        styles = line_styles or [""] * lines
        fields = [
            field(heading, list(zip(cells, styles, strict=True)), max_width=34 if position else 22)
            for position, (heading, *cells) in enumerate(zip(*section.grid, strict=True))
        ]
        self.grid.show(fields, lines)
        super().__init__(title, self.verdict, self.grid, self.remarks)

    def on_resize(self) -> None:
        room = self.size.height - BORDER_LINES
        for facts in (self.verdict, self.remarks):
            facts.styles.height = height = len(facts.lines(self.inner_width, self.size.height // 4))
            room -= height
        self.grid.styles.height = min(self.grid.rows + 1, room)
