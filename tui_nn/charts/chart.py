"""The description of a chart: its layers and its axes' labels, at no particular size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tui_nn.charts.viewport import Array, Span, Viewport


def tick_text(value: float) -> str:
    """An axis label with thousands separators, and without floating-point noise."""
    return f"{value:,.12g}"


def integer_text(value: float) -> str:
    """An axis label for counts. A fraction gets no text, which leaves its tick out."""
    return "" if value % 1 else tick_text(value)


@dataclass(frozen=True, eq=False)
class Layer:
    """One set of points, or a line through them, in which case `x` must rise.

    `mark` is the character that stands for the layer on a terminal without colour or braille. The form
    "points" is drawn as braille dots, "density" as dots whose colour tells how many points a cell holds, and
    "marks" always with that character. A "band" fills the space from `y` up to `upper`, behind all else.
    """

    label: str
    x: Array
    y: Array
    colour: str
    mark: str
    form: Literal["points", "density", "marks", "line", "dashed", "dotted", "band"] = "line"
    upper: Array | None = None

    @cached_property
    def edges(self) -> list["Layer"]:
        """A band's lower and upper edge as dotted lines. Any other layer is its own only edge."""
        if self.upper is None:
            return [self]
        return [replace(self, y=y, upper=None, form="dotted") for y in (self.y, self.upper)]

    @cached_property
    def finite(self) -> tuple[Array, Array]:
        """The x and y of the points that can be drawn."""
        kept = np.isfinite(self.x) & np.isfinite(self.y)
        return self.x[kept].astype(float, copy=False), self.y[kept].astype(float, copy=False)


@dataclass(frozen=True, eq=False)
class Chart:
    """Layers on one pair of axes. Later layers cover earlier ones.

    In a chart that is `along_x`, only x zooms, and y fits the values in view. `limits` fixes the full view.
    `x_text` and `y_text` label the ticks.
    """

    title: str
    layers: Sequence[Layer]
    along_x: bool = False
    limits: Viewport | None = None
    x_text: Callable[[float], str] = tick_text
    y_text: Callable[[float], str] = tick_text

    @cached_property
    def full_view(self) -> Viewport:
        """The viewport before any zoom."""
        edges = [edge for layer in self.layers for edge in layer.edges]
        return self.limits or Viewport(
            Span.around(*(edge.x for edge in edges)), Span.around(*(edge.y for edge in edges))
        )

    def view_of(self, span: Span) -> Viewport:
        """The viewport over this span of x, with y fitted to the lines there."""
        if span == self.full_view.x:
            return self.full_view
        inside = [
            y[max(np.searchsorted(x, span.low) - 1, 0) : np.searchsorted(x, span.high) + 1]
            for x, y in (edge.finite for layer in self.layers for edge in layer.edges if edge.form != "marks")
        ]
        return Viewport(span, Span.around(*inside))
