"""A diagram of a network's layers."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from tui_nn.charts.chart import Layer
from tui_nn.charts.dots import BRAILLE, braille_bits
from tui_nn.charts.viewport import Array, Span, Viewport

MAX_UNITS = 5  # A larger layer is drawn with this many units.
MAX_COLUMN_WIDTH = 30
UNIT = "●"


def network_diagram(sizes: Sequence[int], width: int, height: int, *, plain: bool) -> tuple[Array, list[int]]:
    """Layers of these sizes as columns of units, with a link from each unit to those near it in the next.

    Return the characters, [height, width], and the x of each layer.
    """
    step = min(width // len(sizes), MAX_COLUMN_WIDTH)
    margin = (width - step * len(sizes)) // 2
    columns = [margin + step // 2 + index * step for index in range(len(sizes))]
    drawn = min(MAX_UNITS, (height + 1) // 2)
    spacing = max((height - 1) // max(drawn - 1, 1), 1)
    units = []
    for x, size in zip(columns, sizes, strict=True):
        count = min(size, drawn)
        first = (height - 1 - spacing * (count - 1)) // 2
        units.append([(x, first + index * spacing) for index in range(count)])

    view = Viewport(Span(0, width), Span(0, height))
    bits = np.zeros((height, width), int)
    for left, right in pairwise(units):
        for start, end in product(left, right):
            # Every link would make a blot, so a full layer's distant links are left out.
            if min(len(left), len(right)) < drawn or abs(start[1] - end[1]) <= spacing:
                x_ends, y_ends = np.array([start, end]).T + 0.5
                bits |= braille_bits(Layer("", x_ends, y_ends, "", "."), view, width, height)
    codes = np.where(bits > 0, ord(".") if plain else BRAILLE + bits, ord(" "))
    characters = codes.astype(np.uint32).view("U1")
    for x, y in (unit for layer in units for unit in layer):
        characters[y, x] = UNIT
    return characters[::-1], columns
