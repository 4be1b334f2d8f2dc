"""Actual and predicted values in row or time order, and the forecast after them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd
from rich.cells import cell_len

from tui_nn.analysis.forecast.forecast import forecast
from tui_nn.charts import Chart, Layer
from tui_nn.charts.chart import tick_text
from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import figure
from tui_nn.table import read_new, write_table
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.view_page import View, ViewPage
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.widgets.dialogs import Prompt, whole_number
from tui_nn.ui.widgets.file_prompts import TABLE_FILE, input_prompt, output_prompt
from tui_nn.ui.widgets.grid import field


class Series(ViewPage):
    """The screen that plots a sample in order, and makes forecasts."""

    BINDINGS: ClassVar[Keys] = [
        key("f", "forecast", "Forecast the periods after the last", "forecast"),
        key("F", "future", "Forecast with a file of known future inputs"),
        key("e", "export", "Export the forecast", "export"),
    ]

    forecasts: tuple[OpenRun, pd.DataFrame] | None = None

    @property
    def forecast(self) -> pd.DataFrame | None:
        """The latest forecast, if it was made with the open run."""
        return self.forecasts[1] if self.forecasts and self.forecasts[0] is self.session.open_run else None

    def dependencies(self) -> tuple[object, ...]:
        return *super().dependencies(), self.forecasts, self.session.open_run and self.open_run.table

    def views(self) -> dict[str, Callable[[], View]]:
        return {"series": self._series} | ({} if self.forecast is None else {"forecast": self._table})

    def offers(self, action: str) -> bool:
        if action in ("forecast", "future"):
            return self.sample.is_number and not self.open_run.file
        return self.forecast is not None if action == "export" else super().offers(action)

    def _series(self) -> View:
        sample, order = self.sample, self.open_run.results.order
        place = np.zeros(len(self.open_run.results.actual[sample.target]))
        place[order] = np.arange(1, len(order) + 1)
        x = place[sample.rows]
        rising = np.argsort(x, kind="stable")
        predicted = sample.estimate.predicted
        layers = [
            Layer("actual", x[rising], np.where(sample.known, sample.actual, np.nan)[rising], "blue", "*"),
            Layer("predicted", x[rising], predicted[rising], "magenta", "o", "dotted"),
            *self._ahead(len(order)),
        ]
        y_text = tick_text if sample.is_number else self._class_text
        chart = Chart(
            sample.target, layers, along_x=True, x_text=partial(self._time_text, order), y_text=y_text
        )
        return View(chart, Layer("", x, x, "", ""))

    def _ahead(self, last: int) -> list[Layer]:
        """The forecast and its interval, as layers that follow the place `last`."""
        if self.forecast is None:
            return []
        x, target = last + np.arange(1.0, len(self.forecast) + 1), self.sample.target
        low, high, middle = (
            self.forecast[f"{target}_{part}"].to_numpy() for part in ("low", "high", "predicted")
        )
        edges = [Layer("", x, edge, "yellow", ".", "dotted") for edge in (low, high)]
        return [*edges, Layer("forecast", x, middle, "bold green", "+")]

    def _time_text(self, order: Array, place: float) -> str:
        """The label of a place on the x axis, counted from 1: its row's time, or how far ahead it lies."""
        if place % 1:
            return ""
        table = self.open_run.table
        column = table.match(self.open_run.settings.data.order) if table else None
        if not (table and column):
            return tick_text(place)
        index = int(place) - 1
        if index < 0:
            return ""
        if index < len(order):
            return _narrow(table.text(column, order[index : index + 1])[0], 16)
        return "" if self.forecast is None else f"{index - len(order) + 1} ahead"

    def _class_text(self, code: float) -> str:
        return "" if code % 1 else _narrow(self.sample.class_name(int(code)), 9)

    def _table(self) -> View:
        assert self.forecast is not None
        (time, times), *rest = self.forecast.items()
        fields = [
            field(str(name).rpartition("_")[2], [*map(figure, values)], right=True) for name, values in rest
        ]
        return View(fields=[field(str(time), [*map(str, times)]), *fields], rows=len(times))

    async def action_forecast(self, future: Path | None = None) -> None:
        open_run = self.open_run

        def work(steps: int, job: Job) -> tuple[OpenRun, pd.DataFrame]:
            model = open_run.model
            known = read_new(future, model.encoder, model.settings.data) if future else None
            return open_run, forecast(model, steps, known, job.advance)

        def start(text: str) -> None:
            self.jobs.start(
                "Forecasting", partial(work, whole_number(text)), partial(setattr, self, "forecasts")
            )

        await self.ask(
            Prompt("Forecast", start, value="12", about="How many periods ahead?", check=whole_number)
        )

    async def action_future(self) -> None:
        about = "A file with a row for each period ahead."
        await self.ask(input_prompt("Known future inputs", self.action_forecast, about))

    async def action_export(self) -> None:
        def write(path: Path) -> None:
            assert self.forecast is not None
            write_table([self.forecast], path)
            self.notify(f"Wrote {path}.")

        await self.ask(
            output_prompt(
                "Export the forecast", write, "forecast.csv", TABLE_FILE, self.session.project.data_path
            )
        )


def _narrow(text: str, max_length: int) -> str:
    """Cut a label, and replace its wide characters, because plotext gives each character one cell."""
    return "".join(char if cell_len(char) == 1 else "?" for char in text[:max_length])
