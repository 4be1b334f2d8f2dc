"""Scale all number inputs together, so that a wide table of few rows does not cost a numpy call a column."""

from collections.abc import Sequence

import numpy as np

from tui_nn.table.cells import Mask, Values
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.numbers import is_finite
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.kinds.base import Features, Input
from tui_nn.table.kinds.number import NumberInput

TILE = 2**18
"""Values scaled at a time: enough work for one call, and still small enough for the cache."""


class StackedNumbers:
    """Encodes, in one array, the `number` of every input that has one, such as a date's trend."""

    def __init__(self, inputs: Sequence[Input], ends: Sequence[int], linear: bool = False) -> None:
        """`ends` are where each input's features end. With `linear`, nothing is squashed or clipped."""
        self.owners = np.array([index for index, part in enumerate(inputs) if part.number], np.intp)
        numbers: list[NumberInput] = [inputs[owner].number for owner in self.owners]
        scales = [number.scale for number in numbers]
        if linear:
            scales = [Scale(scale.center, scale.spread) for scale in scales]
        self.names = [number.name for number in numbers]
        self.starts = np.array([ends[owner] - inputs[owner].number.width for owner in self.owners], np.intp)
        self.flagged = np.array([number.flag for number in numbers], bool)
        self.smooth = any(scale.smooth for scale in scales)  # One method scales all the inputs.
        figures = [
            (number.fill, *number.familiar, scale.center, scale.spread, scale.lower, scale.upper)
            for number, scale in zip(numbers, scales, strict=True)
        ]
        self.figures = np.array(figures).T[..., None]  # [figures, numbers, 1]

    def encode(self, values: Values, out: Features, unfamiliar: Mask) -> None:
        """Fill in these inputs' lines of `out` [features, rows] and `unfamiliar` [inputs, rows]."""
        step = TILE // (out.shape[1] + 1) + 1
        for first in range(0, len(self.names), step):
            tile = slice(first, first + step)
            starts, flagged = self.starts[tile], self.flagged[tile]
            fill, low, high, center, spread, lower, upper = self.figures[:, tile]
            numbers = np.array([as_numbers(values[name]) for name in self.names[tile]])
            blank = ~is_finite(numbers)
            outside = (numbers < low) | (numbers > high)
            if blank.any():
                np.copyto(numbers, fill, where=blank)
                # A blank is familiar only if training had blanks.
                outside = np.where(blank, ~flagged[:, None], outside)
            out[starts] = Scale(center, spread, lower, upper, self.smooth).apply(numbers)
            out[starts[flagged] + 1] = blank[flagged]
            unfamiliar[self.owners[tile]] = outside
