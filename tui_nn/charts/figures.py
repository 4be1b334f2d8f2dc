"""The charts of a training and of its results, from plain arrays."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from tui_nn.charts.chart import Chart, Layer, integer_text, tick_text
from tui_nn.charts.viewport import Array, Span, Viewport

MAX_MARKED_ROWS = 100
LINE_STYLES = [("cyan", "*"), ("magenta", "o"), ("green", "+"), ("yellow", "x"), ("red", "#"), ("blue", "@")]


def learning_curve_chart(points: Array, unit: str, best: tuple[float, float] | None, *, log: bool) -> Chart:
    """`points` has a line per measurement: epoch, training, validation, least and greatest member."""
    with np.errstate(all="ignore"):
        scale = np.log10 if log else np.asarray
        epoch, (training, validation, minimum, maximum) = points[:, 0], scale(points[:, 1:5].T)
        kept = (
            [Layer("best", np.array(best[:1]), scale(best[1:]), "bold green", "*", "marks")] if best else []
        )
    validated = np.isfinite(validation).any()
    layers = [
        Layer("members", epoch, minimum, "dim", ".", "dotted"),
        Layer("", epoch, maximum, "dim", ".", "dotted"),
    ] * bool((minimum < maximum).any())
    layers += [Layer("train", epoch, training, "blue", "t", "dashed" if validated else "line")]
    layers += [Layer("validation", epoch, validation, "magenta", "v")] * bool(validated)
    title = unit + " (log)" * log if len(points) else "No error is measured yet"
    y_text = (lambda power: f"{10**power:.3g}") if log else tick_text
    return Chart(title, layers + kept, along_x=True, x_text=integer_text, y_text=y_text)


def scatter(actual: Array, predicted: Array, rms: float | None) -> Chart:
    """The diagonal, the band at ± RMS around it, and the rows last."""
    span = Span.around(actual, predicted)
    ends = np.array([span.low, span.high])
    layers = [*_band(ends, ends, rms, "/"), _rows(actual, predicted)]
    return Chart("↑ predicted  → actual", layers, limits=Viewport(span, span))


def residuals(actual: Array, predicted: Array, rms: float | None) -> Chart:
    span = Span.around(predicted)
    ends = np.array([span.low, span.high])
    layers = [*_band(ends, ends * 0, rms, "-"), _rows(predicted, predicted - actual)]
    return Chart("↑ difference  → predicted", layers)


def line_chart(title: str, named: Mapping[str, tuple[Array, Array]], chance: Layer | None = None) -> Chart:
    """Of two or more, all but the last are dashed."""
    layers = [
        Layer(name, x, y, colour, mark, "line" if index == len(named) else "dashed")
        for index, ((name, (x, y)), (colour, mark)) in enumerate(zip(named.items(), cycle(LINE_STYLES)), 1)
    ]
    return Chart(title, [chance, *layers] if chance else layers, along_x=True)


def guide(label: str, x: list[float], y: list[float]) -> Layer:
    return Layer(label, np.array(x, float), np.array(y, float), "dim", ".", "dotted")


def _rows(x: Array, y: Array) -> Layer:
    """A few single dots would be lost among those of the lines."""
    return Layer("", x, y, "", "o", "marks" if len(x) <= MAX_MARKED_ROWS else "points")


def _band(x: Array, y: Array, rms: float | None, mark: str) -> list[Layer]:
    edges = [("±RMS", rms), ("", -rms)] if rms else []
    band = [Layer(label, x, y + offset, "yellow", ".", "dotted") for label, offset in edges]
    return [*band, Layer("exact", x, y, "blue", mark)]
