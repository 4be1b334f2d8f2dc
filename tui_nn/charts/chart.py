"""What a chart shows, whatever its size and viewport."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from tui_nn.charts.viewport import Array, Span, Viewport


def tick_text(value: float) -> str:
    return f"{value:,.12g}"


def integer_text(value: float) -> str:
    """For an axis of counts. A tick with no text is left out."""
    return "" if value % 1 else tick_text(value)


@dataclass(frozen=True, eq=False)
class Layer:
    """Points, or a line through them in rising x. `mark` stands for it where there is no colour."""

    label: str
    x: Array
    y: Array
    colour: str
    mark: str
    form: Literal["points", "marks", "line", "dashed", "dotted"] = "line"

    @cached_property
    def finite(self) -> tuple[Array, Array]:
        kept = np.isfinite(self.x) & np.isfinite(self.y)
        return self.x[kept].astype(float, copy=False), self.y[kept].astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Chart:
    """Later layers cover earlier ones. Only the x axis zooms in a chart that is `along_x`."""

    title: str
    layers: Sequence[Layer]
    along_x: bool = False
    limits: Viewport | None = None
    x_text: Callable[[float], str] = tick_text
    y_text: Callable[[float], str] = tick_text

    @cached_property
    def full_view(self) -> Viewport:
        return self.limits or Viewport(
            Span.around(*(layer.x for layer in self.layers)), Span.around(*(layer.y for layer in self.layers))
        )

    def view_of(self, span: Span) -> Viewport:
        """The view of a stretch of x, as high as the values in it need."""
        if span == self.full_view.x:
            return self.full_view
        inside = [
            y[max(np.searchsorted(x, span.low) - 1, 0) : np.searchsorted(x, span.high) + 1]
            for x, y in (layer.finite for layer in self.layers if layer.form != "marks")
        ]
        return Viewport(span, Span.around(*inside))
