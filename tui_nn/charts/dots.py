"""Rasterizing a layer into braille cells of 2 × 4 dots. Row 0 is the lowest."""

import numpy as np

from tui_nn.charts.chart import Layer
from tui_nn.charts.viewport import Array, Viewport

BRAILLE = 0x2800
BLOCK_POINTS = 8192  # Points at a time: few enough to stay in the processor's cache.
DOT_BITS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])


def braille_bits(layer: Layer, view: Viewport, width: int, height: int) -> Array:
    """Each cell's dots as the bits of a braille character, [height, width]. An empty cell has 0."""
    if layer.form in ("points", "density", "marks"):
        return bits_of(point_counts(layer, view, width, height) > 0)
    dots = _line(*layer.finite, view, width * 2, height * 4)
    if layer.form == "dotted":
        dots = _thinned(dots)
    elif layer.form == "dashed":
        dots &= (np.arange(width * 2) % 6 < 4) | (dots.sum(axis=0) > 3)
    return bits_of(dots)


def bits_of(dots: Array) -> Array:
    """Pack a mask of dots into the bits of its cells' braille characters."""
    return (dots.reshape(len(dots) // 4, 4, -1, 2) * DOT_BITS[:, None, :]).sum(axis=(1, 3))


def point_counts(layer: Layer, view: Viewport, width: int, height: int) -> Array:
    """How many of a layer's points fall on each dot of `width` × `height` cells."""
    x, y = layer.finite
    across, up = width * 2, height * 4
    # Points out of view land on a rim that is then cut off, which is quicker than selecting the rest.
    dots = np.empty(len(x), np.intp)
    for start in range(0, len(x), BLOCK_POINTS):
        block = slice(start, start + BLOCK_POINTS)
        columns = view.x.cells(x[block], across).clip(-1, across) + 1
        rows = view.y.cells(y[block], up).clip(-1, up) + 1
        dots[block] = rows * (across + 2) + columns
    return np.bincount(dots, minlength=(up + 2) * (across + 2)).reshape(up + 2, -1)[1:-1, 1:-1]


def band_cells(layer: Layer, view: Viewport, width: int, height: int) -> Array:
    """A mask of the cells whose middle column a band passes through, [height, width]."""
    middles = view.x.at((np.arange(width) + 0.5) / width)
    edges = [edge.finite for edge in layer.edges]
    if not all(len(x) for x, _ in edges):
        return np.zeros((height, width), bool)
    low, high = (np.interp(middles, x, y, left=np.nan, right=np.nan) for x, y in edges)
    centres = view.y.at((np.arange(height)[:, None] + 0.5) / height)
    holds_middle = np.arange(height)[:, None] == view.y.cells((low + high) / 2, height)
    return ((low <= centres) & (centres <= high)) | holds_middle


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
