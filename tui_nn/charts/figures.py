"""The charts of a training and of its results, from plain arrays."""

from collections.abc import Mapping

import numpy as np

from tui_nn.charts.chart import Chart, Layer, integer_text, tick_text
from tui_nn.charts.viewport import Array, Span, Viewport

MAX_MARKED_ROWS = 100
MAX_BASELINE_RATIO = 1.15
BASELINE_STYLES = [("yellow", "-"), ("dim", "="), ("dim", "~")]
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
    layers.append(Layer("train", epoch, training, "blue", "t"))
    if np.isfinite(validation).any():
        layers.append(Layer("validation", epoch, validation, "magenta", "v"))
    if best:
        best_epoch, best_error = np.array([best[0]]), np.array([best[1]])
        layers.append(Layer("best", best_epoch, scaled(best_error), "bold green", "*", "marks"))

    title = f"{unit} (log)" if log else unit
    if not len(points):
        title = "No error is measured yet"
    y_text = (lambda power: f"{10**power:.3g}") if log else tick_text
    return Chart(title, layers, along_x=True, x_text=integer_text, y_text=y_text)


def validation_chart(title: str, points: Array, baselines: Mapping[str, float], *, log: bool) -> Chart:
    """A model's error over time, from rows of (seconds, error), with a level line for each baseline.

    A baseline far above the curve would flatten it, so only the best is always drawn.
    """

    def scaled(errors: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.log10(errors) if log else errors

    seconds, errors = points.T
    ends = np.array([0, seconds.max(initial=1)])
    ceiling = max(errors.max(initial=0) * MAX_BASELINE_RATIO, min(baselines.values(), default=0))
    near = sorted((error, name) for name, error in baselines.items() if error <= ceiling)
    layers = [
        Layer(f"{name} {error:.4g}", ends, scaled(np.full(2, error)), colour, mark, "dashed")
        for (error, name), (colour, mark) in list(zip(near, BASELINE_STYLES, strict=False))[::-1]
    ]
    layers.append(Layer("model", seconds, scaled(errors), "magenta", "*"))
    layers.append(Layer("", seconds[-1:], scaled(errors[-1:]), "bold magenta", "●", "marks"))
    y_text = (lambda power: f"{10**power:.3g}") if log else tick_text
    title += " (log)" if log else ""
    # With some room above and below, a level line does not look like the frame.
    values = Span.around(*(layer.y for layer in layers))
    limits = Viewport(Span.around(ends), Span(values.at(-0.08), values.at(1.08)))
    return Chart(
        title, layers, along_x=True, limits=limits, x_text=lambda at: f"{tick_text(at)} s", y_text=y_text
    )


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
    band = [Layer("RMS band", x, y - rms, "yellow", ".", "band", y + rms)] if rms else []
    return [*band, Layer("exact", x, y, "blue", mark)]
