"""The series of a run that has several: their rows, and their scores with the worst first."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from tui_nn.charts.viewport import Array
from tui_nn.reporting.formatting import figure
from tui_nn.table import SeriesSet, read_columns
from tui_nn.table.time.history import series_names, series_numbers
from tui_nn.ui.state.open_run import OpenRun
from tui_nn.ui.widgets.grid import Field, field


@dataclass(frozen=True, eq=False)
class Listing:
    """Each series' table rows in time order, by its name."""

    keys: list[str]
    rows: dict[str, Array]

    @classmethod
    def of(cls, open_run: OpenRun) -> Self | None:
        """None for a run with one series or none, and until its table has been read."""
        if not open_run.table or not open_run.settings.data.order:
            return None
        encoder = open_run.model.encoder
        if not (isinstance(encoder.series, SeriesSet) and encoder.series.keys):
            return None
        keys, time = encoder.series.keys, encoder.series.name
        readings = [reading for reading in encoder.readings if reading.name in (*keys, time)]
        table = encoder.derivation.apply(open_run.table, optional=encoder.series.targets)
        frame = (
            pd.DataFrame(read_columns(table, readings, []))
            .dropna(subset=time)
            .sort_values(time, kind="stable")
        )
        groups = pd.Series(frame.index).groupby(series_numbers(frame, keys))
        names = series_names(frame.loc[groups.first().to_numpy()], keys)
        return cls(keys, {name: rows.to_numpy() for name, (_, rows) in zip(names, groups, strict=True)})

    def ranked(self, by_series: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The test scores of each series, worst first. Those with no test rows come last."""
        scored = {each["name"]: each for each in by_series if each["name"] in self.rows}
        return [*scored.values(), *({"name": name} for name in self.rows if name not in scored)]

    def fields(self, ranked: list[dict[str, Any]]) -> list[Field]:
        """The columns of the list. A MASE that a naive forecast beats is red."""
        naive = [_best_naive(each) for each in ranked]
        mase = [
            (figure(each.get("mase")), "red" if best is not None and each["mase"] > best else "")
            for each, best in zip(ranked, naive, strict=True)
        ]
        return [
            field(" / ".join(self.keys), [each["name"] for each in ranked]),
            field("MASE", mase, right=True),
            field("naive", [*map(figure, naive)], right=True),
            field("RMS", [figure(each.get("rms")) for each in ranked], right=True),
            field("tested", [f"{each.get('rows', 0):,}" for each in ranked], right=True),
        ]

    def forecast_of(self, name: str, forecast: pd.DataFrame, steps: int) -> pd.DataFrame:
        """One series' rows of a forecast, without the columns that name it."""
        starts = np.flatnonzero(np.array(series_names(forecast[::steps], self.keys)) == name) * steps
        rows = slice(starts[0], starts[0] + steps) if len(starts) else slice(0)
        return forecast[rows].drop(columns=self.keys)


def _best_naive(scores: dict[str, Any]) -> float | None:
    return (
        None
        if scores.get("mase") is None
        else float(min(scores["naive_mase"], scores["seasonal_naive_mase"]))
    )
