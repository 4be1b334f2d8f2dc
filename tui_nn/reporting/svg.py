"""Small plots as SVG, for documents."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from math import ceil, floor, log10

import numpy as np

from tui_nn.table import printable

WIDTH, HEIGHT = 420, 320
LEFT, RIGHT, TOP, BOTTOM = 68, 400, 32, 276
# Colours that colour-blind readers can tell apart (Okabe and Ito); the dashes tell them apart in print too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333")
DASHES = ("none", "7 3", "2 2", "9 3 2 3", "4 4", "12 3")
SUFFIXES = {1e9: "G", 1e6: "M", 1e3: "k"}
BAND = "#f0e442"

Points = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Plot:
    """Lines or dots on two axes."""

    title: str
    x_name: str
    y_name: str
    lines: Mapping[str, Points] = field(default_factory=dict)
    dots: Points | None = None
    guide: Points | None = None  # A straight line to compare with.
    band: float = 0  # How far a band reaches on each side of the guide.

    def svg(self) -> str:
        """The plot as an svg element."""
        everything = [*self.lines.values(), *filter(None, (self.dots, self.guide))]
        xs, ys = (np.concatenate(values) for values in zip(*everything, strict=True))
        axes = _Axes(_span(xs), _span(ys))
        # An inner svg element clips the marks to the frame.
        box = f'x="{LEFT}" y="{TOP}" width="{RIGHT - LEFT}" height="{BOTTOM - TOP}"'
        view = f'viewBox="{LEFT} {TOP} {RIGHT - LEFT} {BOTTOM - TOP}"'
        marks = f"<svg {box} {view}>{''.join(self._marks(axes))}</svg>"
        y_name = text_element(-(TOP + BOTTOM) / 2, 14, shortened(self.y_name, 40))
        names = [
            text_element((LEFT + RIGHT) / 2, HEIGHT - 8, shortened(self.x_name, 50)),
            f'<g transform="rotate(-90)">{y_name}</g>',
        ]
        legend = [*self._legend()] if len(self.lines) > 1 else []
        parts = [*axes.ticks(), marks, f'<rect {box} fill="none" stroke="#888"/>', *names, *legend]
        return picture(self.title, parts, HEIGHT + 16 * ceil(len(legend) / 2))

    def _marks(self, axes: "_Axes") -> Iterator[str]:
        if self.guide:
            x, y = self.guide
            if self.band:
                corners = axes.path(np.r_[x, x[::-1]], np.r_[y + self.band, y[::-1] - self.band])
                yield f'<path d="{corners}Z" fill="{BAND}" opacity=".45"/>'
            yield f'<path d="{axes.path(x, y)}" stroke="{COLOURS[0] if self.band else "#aaa"}"/>'
        if self.dots:
            # One dot to a pixel keeps the file small on any number of rows, and drops no outlier.
            pixels = np.unique(np.rint(axes.place(*self.dots)) @ [HEIGHT, 1]).astype(int).tolist()
            dots = "".join(f"M{pixel // HEIGHT} {pixel % HEIGHT}h0" for pixel in pixels)
            yield f'<path d="{dots}" stroke="#222" stroke-width="3" stroke-linecap="round" opacity=".6"/>'
        for index, points in enumerate(self.lines.values()):
            yield _line(axes.path(*points), index)

    def _legend(self) -> Iterator[str]:
        for index, name in enumerate(self.lines):
            x, y = LEFT + index % 2 * 175, HEIGHT + 8 + index // 2 * 16
            yield _line(f"M{x} {y - 4}h24", index) + text_element(x + 30, y, shortened(name, 20), "start")


@dataclass(frozen=True)
class _Axes:
    x: tuple[float, float]
    y: tuple[float, float]

    def place(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Pixels [points, 2]."""
        across, up = ((v - low) / (high - low) for v, (low, high) in ((x, self.x), (y, self.y)))
        return np.column_stack([LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP)])

    def path(self, x: np.ndarray, y: np.ndarray) -> str:
        """A line with x rising keeps only the first, last, lowest and highest point in each pixel's width."""
        pixels, kept = self.place(x, y), []
        for run in np.split(pixels, np.flatnonzero(np.diff(np.rint(pixels[:, 0]))) + 1):
            kept += run[np.unique([0, run[:, 1].argmin(), run[:, 1].argmax(), len(run) - 1])].tolist()
        return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in kept)

    def ticks(self) -> Iterator[str]:
        for value, label in _ticks(*self.x):
            x = np.interp(value, self.x, (LEFT, RIGHT))
            yield f'<path d="M{x:.1f} {TOP}V{BOTTOM}" stroke="#eee"/>' + text_element(x, BOTTOM + 15, label)
        for value, label in _ticks(*self.y):
            y = np.interp(value, self.y, (BOTTOM, TOP))
            yield f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#eee"/>' + text_element(
                LEFT - 5, y + 4, label, "end"
            )


def _span(values: np.ndarray) -> tuple[float, float]:
    margin = 0.03 * float(np.ptp(values) or abs(values[0]) or 1)
    return float(values.min()) - margin, float(values.max()) + margin


def _ticks(low: float, high: float) -> Iterator[tuple[float, str]]:
    unit = 10.0 ** floor(log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 6 >= high - low)
    size, suffix = next(((size, suffix) for size, suffix in SUFFIXES.items() if step >= size), (1, ""))
    for index in range(ceil(low / step), floor(high / step) + 1):
        yield index * step, f"{index * step / size:.10g}{suffix}" if index else "0"


def picture(title: str, parts: list[str], height: int) -> str:
    """An svg element of the standard width, with a title above its parts."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'font-family="sans-serif" font-size="12"><title>{escape(printable(title))}</title>'
        f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>'
        f'<g font-weight="bold">{text_element(WIDTH / 2, 20, shortened(title, 56))}</g>{"".join(parts)}</svg>'
    )


def _line(path: str, index: int) -> str:
    style = f'stroke="{COLOURS[index]}" stroke-dasharray="{DASHES[index]}" stroke-width="1.6"'
    return f'<path d="{path}" fill="none" {style}/>'


def text_element(x: float, y: float, text: str, anchor: str = "middle") -> str:
    """A user's text, which stays text."""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'


def shortened(text: str, length: int) -> str:
    """The text, cut with an ellipsis if it is longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"
