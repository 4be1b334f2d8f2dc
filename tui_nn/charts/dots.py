"""Rasterizing a layer into braille cells of 2 × 4 dots. Row 0 is the lowest."""

import numpy as np

from tui_nn.charts.chart import Layer
from tui_nn.charts.viewport import Array, Viewport

BRAILLE = 0x2800
BLOCK_POINTS = 8192  # Points at a time: few enough to stay in the processor's cache.
DOT_BITS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])


def braille_bits(layer: Layer, view: Viewport, width: int, height: int) -> Array:
    """Each cell's dots as the bits of a braille character, [height, width]. An empty cell has 0."""
    rasterize = _points if layer.form in ("points", "marks") else _line
    dots = rasterize(*layer.finite, view, width * 2, height * 4)
    if layer.form == "dotted":
        dots = _thinned(dots)
    elif layer.form == "dashed":
        dots &= (np.arange(width * 2) % 6 < 4) | (dots.sum(axis=0) > 3)
    return (dots.reshape(height, 4, width, 2) * DOT_BITS[:, None, :]).sum(axis=(1, 3))


def _points(x: Array, y: Array, view: Viewport, width: int, height: int) -> Array:
    # Points out of view land on a rim that is then cut off, which is quicker than selecting the rest.
    dots = np.zeros((height + 2, width + 2), bool)
    for start in range(0, len(x), BLOCK_POINTS):
        columns = view.x.cells(x[start : start + BLOCK_POINTS], width).clip(-1, width)
        rows = view.y.cells(y[start : start + BLOCK_POINTS], height).clip(-1, height)
        dots.ravel()[(rows * (width + 2) + columns + (width + 3)).astype(np.intp)] = True
    return dots[1:-1, 1:-1]


def _line(x: Array, y: Array, view: Viewport, width: int, height: int) -> Array:
    """Fill each column of dots from the lowest to the highest value that the line takes in it."""
    if not len(x):
        return np.zeros((height, width), bool)
    edges = view.x.at(np.linspace(0, 1, width + 1))
    at_edges = np.interp(edges, x, y, left=np.nan, right=np.nan)
    low, high = np.fmin(at_edges[:-1], at_edges[1:]), np.fmax(at_edges[:-1], at_edges[1:])
    starts = np.searchsorted(x, edges)
    filled = np.flatnonzero(np.diff(starts))
    for bound, extreme in ((low, np.fmin), (high, np.fmax)):
        bound[filled] = extreme(bound[filled], extreme.reduceat(y[: starts[-1]], starts[filled]))
    rows = np.arange(height)[:, None]
    return (view.y.cells(low, height) <= rows) & (rows <= view.y.cells(high, height))


def _thinned(dots: Array) -> Array:
    """Make a line dotted: keep every other dot down a steep column, and elsewhere every other column."""
    below_top = np.cumsum(dots[::-1], axis=0)[::-1] - 1
    steep = dots.sum(axis=0) > 2
    return dots & (below_top % 2 == 0) & (steep | (np.arange(dots.shape[1]) % 2 == 0))
