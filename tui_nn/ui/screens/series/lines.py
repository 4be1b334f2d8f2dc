"""The Series screen's charts: rows in time order, or sorted by prediction where they have no order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from rich.cells import cell_len

from tui_nn.charts import Chart, Layer
from tui_nn.charts.chart import integer_text, tick_text
from tui_nn.charts.viewport import Array
from tui_nn.ui.state.open_run import OpenRun, Sample

MAX_TIME_LENGTH = 16
MAX_CLASS_LENGTH = 9
MIN_EARLIER_ROWS = 36


@dataclass(frozen=True, eq=False)
class Timeline:
    """The table rows of one series in time order. The x axis counts their places from 1."""

    open_run: OpenRun
    rows: Array
    name: str = ""
    ahead: pd.DataFrame | None = None  # This series' forecast, with the time in its first column.

    def places(self, rows: Array) -> Array:
        """Where these table rows lie on the x axis. NaN for a row of another series."""
        places = np.full(len(self.open_run.results.order), np.nan)
        places[self.rows] = np.arange(1, len(self.rows) + 1)
        return np.asarray(places[rows])

    def chart(self, sample: Sample) -> Chart:
        """The sample's predictions and intervals over the actual values, and then the forecast."""
        x = self.places(sample.rows)
        shown = np.argsort(x, kind="stable")[: np.count_nonzero(~np.isnan(x))]
        layers = _sample_layers(sample, x[shown], shown, "line")
        if self.name or self.ahead is not None:
            layers.insert(0, self._earlier(sample.target, x[shown]))
        title = f"{sample.target} · {self.name}" if self.name else sample.target
        layers += self._forecast(sample.target)
        return Chart(title, layers, along_x=True, x_text=self._time_text, y_text=_value_text(sample))

    def _earlier(self, target: str, x: Array) -> Layer:
        """The stretch before the sample, by which a short one can be judged."""
        end = int(x[0]) if len(x) else len(self.rows)
        start = max(0, end - max(len(x) // 2, MIN_EARLIER_ROWS))
        actual = self.open_run.results.actual[target][self.rows[start:end]]
        return Layer("", np.arange(start + 1.0, end + 1), actual, "blue", "*")

    def _forecast(self, target: str) -> list[Layer]:
        if self.ahead is None:
            return []
        x = len(self.rows) + np.arange(1.0, len(self.ahead) + 1)
        low, high, middle = (
            self.ahead[f"{target}_{part}"].to_numpy() for part in ("low", "high", "predicted")
        )
        return [
            Layer("", x, low, "green", ".", "band", high),
            Layer("forecast", x, middle, "bold green", "+"),
        ]

    def _time_text(self, place: float) -> str:
        table, index = self.open_run.table, int(place) - 1
        column = table.match(self.open_run.settings.data.order) if table else None
        if not (table and column) or place % 1:
            return integer_text(place)
        if 0 <= index < len(self.rows):
            return _narrow(table.text(column, self.rows[index : index + 1])[0], MAX_TIME_LENGTH)
        if self.ahead is not None and 0 <= index - len(self.rows) < len(self.ahead):
            return _narrow(str(self.ahead.iloc[index - len(self.rows), 0]), MAX_TIME_LENGTH)
        return ""


def sorted_chart(sample: Sample) -> tuple[Chart, Array]:
    """The rows from the lowest prediction to the highest, and each row's place on the x axis."""
    order = np.argsort(sample.predictions.predicted, kind="stable")
    layers = _sample_layers(sample, np.arange(1.0, len(order) + 1), order, "points")
    title = f"{sample.target}, sorted by prediction"
    chart = Chart(title, layers, along_x=True, x_text=integer_text, y_text=_value_text(sample))
    return chart, np.argsort(order) + 1.0


def _sample_layers(sample: Sample, x: Array, shown: Array, form: Literal["line", "points"]) -> list[Layer]:
    actual = np.where(sample.known, sample.actual, np.nan)[shown]
    layers = [
        Layer("actual", x, actual, "blue", "*", form),
        Layer("predicted", x, sample.predictions.predicted[shown], "magenta", "o"),
    ]
    if sample.is_number and not np.isnan(sample.numbers.low[shown]).all():
        low, high = sample.numbers.low[shown], sample.numbers.high[shown]
        layers.insert(0, Layer("", x, low, "yellow", ".", "band", high))
    return layers


def _value_text(sample: Sample) -> Callable[[float], str]:
    if sample.is_number:
        return tick_text
    return lambda code: "" if code % 1 else _narrow(sample.class_name(int(code)), MAX_CLASS_LENGTH)


def _narrow(text: str, max_length: int) -> str:
    """Cut a label, and replace its wide characters, because plotext gives each character one cell."""
    return "".join(char if cell_len(char) == 1 else "?" for char in text[:max_length])
