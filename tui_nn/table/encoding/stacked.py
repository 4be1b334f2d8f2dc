"""Number inputs side by side, so that one numpy call serves many, however short the columns."""

from collections.abc import Sequence

import numpy as np

from tui_nn.table.cells import Mask, Values
from tui_nn.table.columns.numbers import HUGE, is_finite
from tui_nn.table.encoding.features import CategoryInput, DateInput, Features, Input
from tui_nn.table.encoding.scaling import Scale

TILE = 2**18  # values at a time: enough work for one call, and still near the cache


class StackedNumbers:
    """Every number among the inputs, a date's trend included."""

    def __init__(self, inputs: Sequence[Input], ends: Sequence[int], linear: bool = False) -> None:
        """`ends` are where each input's features end. With `linear`, nothing is squashed or clipped."""
        self.sources, self.tame, places, figures = [], HUGE, [], []
        for owner, (part, end) in enumerate(zip(inputs, ends, strict=True)):
            if isinstance(part, CategoryInput):
                continue
            if number := part.trend if isinstance(part, DateInput) else part:
                scale = Scale(number.scale.center, number.scale.spread) if linear else number.scale
                # One method scales all the inputs, so all are smooth or none.
                self.smooth, self.tame = scale.smooth, min(self.tame, scale.unclipped)
                self.sources.append(part.numbers)
                places.append((owner, end - number.width, number.flag))
                figures.append(
                    (number.fill, *number.familiar, scale.center, scale.spread, scale.least, scale.most)
                )
        self.places, self.figures = np.array(places).T, np.array(figures).T[..., None]

    def encode(self, values: Values, out: Features, unfamiliar: Mask) -> None:
        """Fill in these inputs' lines of `out` [features, rows] and `unfamiliar` [inputs, rows]."""
        step = TILE // (out.shape[1] + 1) + 1
        for start in range(0, len(self.sources), step):
            tile = slice(start, start + step)
            owners, places, flags = self.places[:, tile]
            fill, low, high, center, spread, least, most = self.figures[:, tile]
            numbers = np.array([source(values) for source in self.sources[tile]], np.float64)
            odd, flagged = (numbers < low) | (numbers > high), flags > 0
            # One quick pass shows that there is, as usual, nothing to fill or to clip.
            if tame := np.vdot(numbers, numbers) < self.tame**2:
                out[places[flagged] + 1] = 0
            else:
                blank = ~is_finite(numbers)
                np.copyto(numbers, fill, where=blank)
                out[places[flagged] + 1] = blank[flagged]
                odd = odd & ~blank | blank & ~flagged[:, None]  # Familiar only if training had blanks.
            out[places] = Scale(center, spread, least, most, self.smooth).apply(numbers, clip=not tame)
            unfamiliar[owners] = odd
