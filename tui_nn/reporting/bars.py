"""Horizontal bars as SVG, for documents."""

from dataclasses import dataclass

from tui_nn.reporting.svg import COLOURS, WIDTH, picture, shortened, text_element

TOP = 34
ROW_HEIGHT = 24
LEFT = 170  # Room for a bar's name.
LONGEST = WIDTH - LEFT - 70  # This leaves room for its figure.
MAX_NAME = 26
GREY = "#aab2ba"


@dataclass(frozen=True)
class Bar:
    """One bar, with its figure as text. A `muted` one is there to compare with."""

    name: str
    value: float
    text: str
    muted: bool = False


@dataclass(frozen=True)
class Bars:
    """Bars from zero, in the order given."""

    title: str
    bars: list[Bar]

    def svg(self) -> str:
        """The bars as an svg element."""
        scale = LONGEST / (max(bar.value for bar in self.bars) or 1)
        parts = []
        for index, bar in enumerate(self.bars):
            y, length = TOP + index * ROW_HEIGHT, max(bar.value * scale, 1)
            colour = GREY if bar.muted else COLOURS[0]
            parts += [
                text_element(LEFT - 8, y + 13, shortened(bar.name, MAX_NAME), "end"),
                f'<rect x="{LEFT}" y="{y}" width="{length:.1f}" height="17" rx="2" fill="{colour}"/>',
                text_element(LEFT + length + 6, y + 13, bar.text, "start"),
            ]
        return picture(self.title, parts, TOP + len(self.bars) * ROW_HEIGHT + 4)
