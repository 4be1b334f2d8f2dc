"""A chart as a grid of characters. plotext draws the axes, and each cell inside gets at most one mark."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import plotext

from tui_nn.charts.chart import Chart, Layer
from tui_nn.charts.dots import BRAILLE, band_cells, bits_of, braille_bits, point_counts
from tui_nn.charts.viewport import Array, Span, Viewport

AXIS_LINES = 2
PLAIN_MARKS = {"▴": "^", "★": "*", "│": "|"}
DENSITY_MARKS = "ooOO@"  # A mark for each level of density, where there is no colour.
MIN_DENSEST = 8  # A cell needs this many points to be drawn at the highest level.
Ticks = dict[float, str]


@dataclass(frozen=True, eq=False)
class Picture:
    """A drawn chart. The data fill `width` × `height` cells, from column `left` of the top line."""

    characters: Array
    layers: Array  # Which layer each character belongs to; -1 for none.
    heat: Array  # The level of density of each cell of a "density" layer.
    bands: Array  # Which band lies behind each character; -1 for none.
    left: int
    width: int
    height: int


def draw(
    chart: Chart, view: Viewport, columns: int, lines: int, *, plain: bool = False, tinted: bool = False
) -> Picture:
    """Draw this view of a chart, axes included.

    If `plain`, layers use their ASCII marks and not braille. If `tinted`, the caller colours the background
    of the bands' cells; otherwise their edges are drawn.
    """
    height = max(lines - AXIS_LINES, 2)
    y_ticks = _ticks(view.y, min(height // 2 + 1, 6 + height // 8), chart.y_text)
    left = max(map(len, y_ticks.values()), default=0) + 1
    width = max(columns - left, 2)
    longest_label = max(map(len, _ticks(view.x, 10, chart.x_text).values()), default=0)
    x_ticks = _ticks(view.x, min(width / (longest_label + 2), 6 + width // 25), chart.x_text)

    codes, layers, heat = _marks(chart, view, width, height, plain, tinted)
    bands = np.full((height, width), -1)
    for index, layer in enumerate(chart.layers):
        if tinted and layer.form == "band":
            bands[band_cells(layer, view, width, height)] = index
    across, up = _placed(x_ticks, view.x, width), _placed(y_ticks, view.y, height)
    # plotext's time goes by the area, so each axis is taken from a thin figure.
    # Each has a blank tick on its other axis, or plotext would give that axis's room to the data.
    y_axis = _axes({0: " "}, up, left, 2, height)[:height, :left]
    x_axis = _axes(across, {0: " " * (left - 1)}, left, width, 2)[-AXIS_LINES:]
    characters = np.block([[y_axis, codes[::-1].view("U1")], [x_axis]])

    def with_axes(cells: Array) -> Array:
        return np.pad(cells[::-1], ((0, AXIS_LINES), (left, 0)), constant_values=-1)

    return Picture(characters, with_axes(layers), with_axes(heat), with_axes(bands), left, width, height)


def _axes(across: Ticks, up: Ticks, left: int, width: int, height: int) -> Array:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(left + width, height + AXIS_LINES)
    plotext.theme("clear")
    plotext.xaxes(True, False)
    plotext.yaxes(True, False)
    plotext.scatter([0], [0], marker=" ")  # plotext leaves the ticks off a figure that has no marks.
    plotext.xlim(0, width - 1)
    plotext.ylim(0, height - 1)
    plotext.xticks([*across], [*across.values()])
    plotext.yticks([*up], [*up.values()])
    return np.array([list(line) for line in plotext.uncolorize(plotext.build()).splitlines()])


def _ticks(span: Span, max_count: float, text: Callable[[float], str]) -> Ticks:
    ticks = span.ticks(max_count)
    if len(ticks) < 2:  # One tick gives no scale.
        ticks = span.ticks(2 * max(max_count, 2))
    return {tick: label for tick in ticks if (label := text(tick))}


def _placed(ticks: Ticks, span: Span, count: int) -> Ticks:
    """The same labels, keyed by their cell among `count` and not by their value."""
    return dict(zip(span.cells(np.array([*ticks]), count).tolist(), ticks.values(), strict=True))


def _marks(
    chart: Chart, view: Viewport, width: int, height: int, plain: bool, tinted: bool
) -> tuple[Array, Array, Array]:
    """Each cell's code point, the index of the layer that drew it, and its density. Row 0 is the lowest."""
    codes = np.full((height, width), ord(" "), np.uint32)
    layers = np.full((height, width), -1)
    heat = np.full((height, width), -1)
    for index, layer in enumerate(chart.layers):
        if layer.form == "band" and tinted:
            continue
        marks = np.full((height, width), ord(plain_mark(layer) if plain else layer.mark))
        levels = np.full((height, width), -1)
        if layer.form == "density":
            counts = point_counts(layer, view, width, height)
            bits = bits_of(counts > 0)
            levels = _density_levels(counts.reshape(height, 4, width, 2).sum(axis=(1, 3)))
            marks = np.array([*map(ord, DENSITY_MARKS)])[levels]
        else:
            bits = np.bitwise_or.reduce([braille_bits(edge, view, width, height) for edge in layer.edges])
        filled = bits > 0
        if layer.form == "dotted":  # It lets what lies behind it show in every other pair of cells.
            rows, columns = np.indices(filled.shape)
            filled &= (layers < 0) | ((rows + columns // 2) % 2 == 0)
        codes[filled] = (marks if plain or layer.form == "marks" else BRAILLE + bits)[filled]
        layers[filled] = index
        heat[filled] = levels[filled]
    return codes, layers, heat


def plain_mark(layer: Layer) -> str:
    """A layer's mark on a terminal without colour or braille."""
    return layer.mark if layer.mark.isascii() else PLAIN_MARKS.get(layer.mark, "o")


def _density_levels(counts: Array) -> Array:
    """Each cell's level, on a logarithmic scale from one point to the fullest cell."""
    fraction = np.log(np.maximum(counts, 1)) / np.log(max(counts.max(), MIN_DENSEST))
    return np.rint(fraction * (len(DENSITY_MARKS) - 1)).astype(int)
