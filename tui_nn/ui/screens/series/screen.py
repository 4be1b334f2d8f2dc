"""The Series screen: actual and predicted values in time order, and the forecast after them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from tui_nn.analysis.forecast.forecast import forecast
from tui_nn.charts import Layer
from tui_nn.reporting.forecast import backtest_text, unknown_inputs_text
from tui_nn.reporting.formatting import figure
from tui_nn.settings import InputError
from tui_nn.table import read_new, write_table
from tui_nn.ui.keys import Keys, key
from tui_nn.ui.screens.base.view_page import GRID_FRAME_LINES, View, ViewPage
from tui_nn.ui.screens.series.lines import Timeline, sorted_chart
from tui_nn.ui.screens.series.listing import Listing
from tui_nn.ui.state.jobs import Job
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.widgets.dialogs import Prompt, whole_number
from tui_nn.ui.widgets.facts import GAP, Fact, warning
from tui_nn.ui.widgets.file_prompts import TABLE_FILE, input_prompt, output_prompt
from tui_nn.ui.widgets.grid import Field, field

LIST_VIEW = "by series"
USUAL_STEPS = 12


@dataclass(frozen=True, eq=False)
class RunForecast:
    """A forecast, with the run that made it."""

    open_run: OpenRun
    frame: pd.DataFrame
    steps: int


class Series(ViewPage):
    """The screen that plots a sample in order, lists a run's series, and makes forecasts."""

    BINDINGS: ClassVar[Keys] = [
        key("f", "forecast", "Forecast the periods after the last", "forecast"),
        key("F", "future", "Forecast with a file of known future inputs"),
        key("e", "export", "Export the forecast", "export"),
    ]

    latest: RunForecast | None = None
    listing: Listing | None = None
    ranked: tuple[dict[str, Any], ...] = ()
    place = 0  # Of the series that is shown, in `ranked`.
    _listed: tuple[object, ...] = ()
    _plotted: tuple[object, ...] = ()

    @property
    def forecast(self) -> pd.DataFrame | None:
        """The latest forecast, if it was made with the open run."""
        return self.latest.frame if self.latest and self.latest.open_run is self.session.open_run else None

    def dependencies(self) -> tuple[object, ...]:
        return *super().dependencies(), self.latest, self.session.open_run and self.open_run.table

    def views(self) -> dict[str, Callable[[], View]]:
        views = {LIST_VIEW: self._list} if self.listing else {}
        if not self._in_order:
            views["sorted"] = self._sorted
        views["series" if self._in_order else "rows"] = self._series
        return views | ({} if self.forecast is None else {"forecast": self._table})

    def offers(self, action: str) -> bool:
        if action in ("forecast", "future"):
            return self.sample.is_number and self._in_order and not self.open_run.file and self._is_series
        return self.forecast is not None if action == "export" else super().offers(action)

    def show(self) -> None:
        open_run, place = self.open_run, self.place
        if self._listed != (open_run, open_run.table is None):
            self._listed, place = (open_run, open_run.table is None), 0
            self.listing, self.chosen = Listing.of(open_run), ""
        if self.listing:
            scores = open_run.results.report["targets"][self.sample.target].get("by_series", [])
            self.ranked = tuple(self.listing.ranked(scores))
        self.place = place
        super().show()
        is_list = self.chosen == LIST_VIEW
        self.plot.can_focus = not is_list
        if is_list:
            self.plot.display = True
            self.grid.styles.max_height = min(len(self.ranked) + GRID_FRAME_LINES, self.app.size.height // 3)
            self.grid.go(place)

    def moved(self) -> None:
        super().moved()
        # The plot reports a move of its own when it is given a chart.
        if self.chosen == LIST_VIEW and self._plotted != (self.view, self.grid.row):
            self.place, self._plotted = self.grid.row, (self.view, self.grid.row)
            self.plot.show(self._timeline().chart(self.sample))

    def scores(self) -> Iterator[Fact]:
        """What there is to say of the forecast, and then the sample's scores."""
        if self.latest and self.forecast is not None:
            if unknown := self.forecast.attrs["unknown_inputs"]:
                yield warning(f"{unknown_inputs_text(unknown)} F takes a file of them.")
            scores = self.forecast.attrs["backtest"].get(self.sample.target)
            yield from (Fact(backtest_text(scores, self.latest.steps), style="cyan"), GAP)
        yield from super().scores()

    @property
    def _in_order(self) -> bool:
        """Whether the rows' order means something, so that a line may join them."""
        settings, split = self.open_run.settings, self.open_run.results.report.get("split", {})
        in_time = settings.data.order or settings.data.lags not in ("auto", 0) or split.get("by") == "time"
        return bool(in_time or settings.split.method == "ordered")

    @property
    def _is_series(self) -> bool:
        """Whether the model can forecast. One of dated events cannot, though its rows are in order."""
        try:
            return self.open_run.model.encoder.series is not None
        except InputError:  # The forecast will name the damaged file.
            return True

    def _timeline(self) -> Timeline:
        if not self.listing:
            return Timeline(self.open_run, self.open_run.results.order, ahead=self.forecast)
        name, ahead = self.ranked[self.place]["name"], None
        if self.latest and self.forecast is not None:
            ahead = self.listing.forecast_of(name, self.forecast, self.latest.steps)
        return Timeline(self.open_run, self.listing.rows[name], name, ahead)

    def _series(self) -> View:
        timeline = self._timeline()
        x = timeline.places(self.sample.rows)
        return View(timeline.chart(self.sample), Layer("", x, x, "", ""))

    def _sorted(self) -> View:
        chart, x = sorted_chart(self.sample)
        return View(chart, Layer("", x, x, "", ""))

    def _list(self) -> View:
        assert self.listing
        rows, names = self.listing.rows, [each["name"] for each in self.ranked]
        return View(
            title=f"{len(names):,} series, worst test MASE first",
            fields=self.listing.fields(list(self.ranked)),
            rows=len(names),
            caption=lambda row, column: "Enter browses this series. v shows it larger.",
            pick=lambda row, column: (np.isin(self.sample.rows, rows[names[row]]), f"of {names[row]}"),
        )

    def _table(self) -> View:
        assert self.forecast is not None
        frame, target = self.forecast, self.sample.target
        labels = frame.columns[: len(self.listing.keys) + 1 if self.listing else 1]
        fields = [field(str(name), frame[name].astype(str).tolist()) for name in labels]
        for part in ("predicted", "low", "high"):
            values = frame[f"{target}_{part}"].to_numpy()
            fields.append(Field(part, partial(_figures, values), right=True))
        return View(fields=fields, rows=len(frame))

    async def action_forecast(self, future: Path | None = None) -> None:
        open_run = self.open_run

        def work(steps: int, job: Job) -> RunForecast:
            model = open_run.model
            known = read_new(future, model.encoder, model.settings.data) if future else None
            return RunForecast(
                open_run, forecast(model, steps, known, job.advance).frame(model.encoder), steps
            )

        def start(text: str) -> None:
            self.jobs.start(
                "Forecasting", partial(work, whole_number(text)), partial(setattr, self, "latest")
            )

        await self.ask(
            Prompt(
                "Forecast", start, value=str(USUAL_STEPS), about="How many periods ahead?", check=whole_number
            )
        )

    async def action_future(self) -> None:
        about = "A file with a row for each period ahead."
        await self.ask(input_prompt("Known future inputs", self.action_forecast, about))

    async def action_export(self) -> None:
        def write(path: Path) -> None:
            assert self.forecast is not None
            write_table([self.open_run.model.encoder.as_written(self.forecast)], path)
            self.notify(f"Wrote {path}.")

        await self.ask(
            output_prompt(
                "Export the forecast", write, "forecast.csv", TABLE_FILE, self.session.project.data_path
            )
        )


def _figures(values: np.ndarray, rows: slice) -> list[str]:
    return [figure(value) for value in values[rows]]
