"""A dialog that shows a result: its verdict and remarks, over its table of figures."""

from collections.abc import Sequence

from tui_nn.reporting.formatting import Section
from tui_nn.ui.widgets.facts import Fact, aside
from tui_nn.ui.widgets.grid import field
from tui_nn.ui.widgets.table_dialog import TableDialog


class SectionDialog(TableDialog):
    """The section's title is the verdict, in `style`. `line_styles` are for the lines of its table."""

    def __init__(self, title: str, section: Section, style: str, line_styles: Sequence[str] = ()) -> None:
        lines = len(section.grid) - 1
        styles = line_styles or [""] * lines
        fields = [
            field(heading, list(zip(cells, styles, strict=True)), max_width=34 if position else 22)
            for position, (heading, *cells) in enumerate(zip(*section.grid, strict=True))
        ]
        remarks = [Fact(section.title, style=f"bold {style}"), *map(aside, section.remarks)]
        super().__init__(title, remarks, fields, lines)
