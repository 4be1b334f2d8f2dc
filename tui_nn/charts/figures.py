"""The charts of a training and of its results, from plain arrays."""

from collections.abc import Mapping

import numpy as np

from tui_nn.charts.chart import Chart, Layer, integer_text, tick_text
from tui_nn.charts.viewport import Array, Span, Viewport

MAX_MARKED_ROWS = 100
LINE_STYLES = [("cyan", "*"), ("magenta", "o"), ("green", "+"), ("yellow", "x"), ("red", "#"), ("blue", "@")]


def learning_curve_chart(points: Array, unit: str, best: tuple[float, float] | None, *, log: bool) -> Chart:
    """The training and validation error by epoch, between the lowest and the highest member's error.

    `points` has a row per measurement: epoch, training error, validation error, lowest, highest.
    `best` is the epoch and the error to mark. With `log`, the errors are on a logarithmic scale.
    """

    def scaled(errors: Array) -> Array:
        with np.errstate(all="ignore"):  # An error of 0 has no logarithm, and is not drawn.
            return np.log10(errors) if log else errors

    epoch = points[:, 0]
    training, validation, lowest, highest = scaled(points[:, 1:5].T)
    layers = []
    if (lowest < highest).any():
        layers.append(Layer("members", epoch, lowest, "dim", ".", "band", highest))
    if np.isfinite(validation).any():
        layers.append(Layer("train", epoch, training, "blue", "t", "dashed"))
        layers.append(Layer("validation", epoch, validation, "magenta", "v"))
    else:
        layers.append(Layer("train", epoch, training, "blue", "t"))
    if best:
        best_epoch, best_error = np.array([best[0]]), np.array([best[1]])
        layers.append(Layer("best", best_epoch, scaled(best_error), "bold green", "*", "marks"))

    title = f"{unit} (log)" if log else unit
    if not len(points):
        title = "No error is measured yet"
    y_text = (lambda power: f"{10**power:.3g}") if log else tick_text
    return Chart(title, layers, along_x=True, x_text=integer_text, y_text=y_text)


def scatter(actual: Array, predicted: Array, rms: float | None) -> Chart:
    """Predicted against actual values, over the diagonal and a band at ± RMS. The last layer is the rows."""
    span = Span.around(actual, predicted)
    ends = np.array([span.low, span.high])
    layers = [*_band(ends, ends, rms, "/"), _rows(actual, predicted)]
    return Chart("↑ predicted  → actual", layers, limits=Viewport(span, span))


def residuals(actual: Array, predicted: Array, rms: float | None) -> Chart:
    """Predicted minus actual against predicted, over a band at ± RMS. The last layer is the rows."""
    span = Span.around(predicted)
    ends = np.array([span.low, span.high])
    layers = [*_band(ends, ends * 0, rms, "-"), _rows(predicted, predicted - actual)]
    return Chart("↑ difference  → predicted", layers)


def line_chart(title: str, named: Mapping[str, tuple[Array, Array]], chance: Layer | None = None) -> Chart:
    """A line for each named (x, y), over the `chance` guide."""
    layers = [chance] if chance else []
    for index, (name, (x, y)) in enumerate(named.items()):
        colour, mark = LINE_STYLES[index % len(LINE_STYLES)]
        layers.append(Layer(name, x, y, colour, mark))
    return Chart(title, layers, along_x=True)


def guide(label: str, x: list[float], y: list[float]) -> Layer:
    """A faint dotted reference line."""
    return Layer(label, np.array(x, float), np.array(y, float), "dim", ".", "dotted")


def _rows(x: Array, y: Array) -> Layer:
    """The rows' points. A few get a whole mark each, since single dots would be lost among the lines."""
    return Layer("", x, y, "heat2", "●", "marks" if len(x) <= MAX_MARKED_ROWS else "density")


def _band(x: Array, y: Array, rms: float | None, mark: str) -> list[Layer]:
    """The line of exact predictions, in a band of ± RMS."""
    band = [Layer("±RMS", x, y - rms, "yellow", ".", "band", y + rms)] if rms else []
    return [*band, Layer("exact", x, y, "blue", mark)]
