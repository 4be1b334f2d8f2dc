"""Put a dataset's rows in time, and give it lags."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tui_nn.progress import OnProgress
from tui_nn.settings import Data, InputError, Settings
from tui_nn.table.cells import Kind, Rows, Table
from tui_nn.table.columns.dates import read_dates
from tui_nn.table.columns.kinds import InferredColumn, infer_column
from tui_nn.table.dataset import Dataset
from tui_nn.table.limits import check_columns, check_memory
from tui_nn.table.splitting.cases import USED, Cases
from tui_nn.table.time.calendar import Calendar
from tui_nn.table.time.forecasting import with_forecast_inputs
from tui_nn.table.time.layout import Layout
from tui_nn.table.time.seasons import find_season
from tui_nn.table.time.series import Series, check_distinct

USUAL_LAGS = 12
MAX_LAGS = 60


def read_times(table: Table, data: Data) -> InferredColumn | None:
    """Read the column data.order as dates or numbers. None if that is not set."""
    if not data.order:
        return None
    every = np.arange(len(table))
    times = infer_column(table, data.order, data, every)
    if times.reading.kind == "number" and data.order not in data.numbers:
        dates, unread = read_dates(table.columns[data.order], "auto")
        if not unread.any() and not np.isnat(dates).all():  # Such as 20240131 or 202401.
            return infer_column(table, data.order, data.model_copy(update={"dates": [data.order]}), every)
    if times.reading.kind == "category":
        raise InputError(
            f"The time column {data.order!r} must hold dates or numbers, not text such as "
            f"{table.text(data.order, slice(1))[0]!r}. Write its dates as 2024-01-31."
        )
    return times


def as_series(
    dataset: Dataset,
    settings: Settings,
    cases: Cases,
    time: InferredColumn | None,
    layout: Layout | None,
    on_progress: OnProgress,
) -> Dataset:
    """The dataset with the inputs that its past gives, if the table and the settings make it a series."""
    if (
        time
        and layout
        and (found := with_forecast_inputs(dataset, settings, cases, time, layout, on_progress))
    ):
        return found
    return _with_lags(dataset, settings, cases, time)


def _with_lags(dataset: Dataset, settings: Settings, cases: Cases, time: InferredColumn | None) -> Dataset:
    """The dataset as one series that is learnt one step ahead, if the settings make it one."""
    data, targets, order = settings.data, list(dataset.targets), dataset.timeline
    times = time.parsed.values if time else np.arange(1.0, len(dataset.table) + 1)
    train = order[cases.among("train")[order]]
    alone = bool(time) and set(dataset.inputs) <= {data.order} and pd.Index(times[order]).is_unique
    if len(train) < 2 or not data.lags or (data.lags == "auto" and not (alone and dataset.splitter.in_order)):
        return dataset
    if dataset.one_hot:
        raise InputError(
            "data.lags needs the classes in one column, not one-hot. Join them, or set data.lags to 0."
        )
    check_distinct(dataset.table, data.order, times, order)
    _check_ordered(dataset, times, train)
    names = [name for name in (*dataset.inputs, *targets) if name != data.order]
    values: dict[str, Any] = {name: dataset.values[name].values for name in names}
    series = _series(dataset, data, values, times, train)
    warnings = [*dataset.warnings, *series.gaps(values, times, order)]
    season = f"a season of {series.season}" if series.season > 1 else "no season"
    notes = [*dataset.notes, f"A series with {series.lags} lags (data.lags) and {season}."]
    if (np.diff(order) < 0).any():
        notes.append(f"The rows are sorted by {data.order!r}.")
    values = series.completed(values, times, order)
    early = np.any([pd.isna(values[series.lag_names(name)[-1]]) for name in targets], axis=0)
    cases.exclude(early & cases.among(*USED), "too early to have all its lags")

    inputs: dict[str, Kind] = {name: kind for name, kind in dataset.inputs.items() if name != data.order}
    inputs |= {lag: kind for name, kind in dataset.targets.items() for lag in series.lag_names(name)}
    ignored, readings = dict(dataset.ignored), dict(dataset.readings)
    if time:
        values[data.order], readings[data.order] = times, time.reading
        if dataset.inputs.get(data.order) == "date" and series.calendar.season:
            inputs[data.order] = "date"
        else:
            ignored[data.order] = "orders the rows"
    return replace(
        dataset,
        values=pd.DataFrame(values, copy=False),
        inputs=dict(sorted(inputs.items())),
        ignored=ignored,
        warnings=warnings,
        notes=notes,
        samples=cases.samples,
        excluded=cases.excluded,
        readings=readings,
        series=series,
    )


def _series(dataset: Dataset, data: Data, values: dict[str, Any], times: Any, train: Rows) -> Series:
    """The period, the season and the number of lags follow from the training rows."""
    targets, order = list(dataset.targets), dataset.timeline
    calendar = Calendar.fit(times[train])
    numbers = dataset.targets[targets[0]] == "number"
    season = calendar.season or (find_season(values[targets[0]][train]) if numbers else 1)
    automatic = max(1, min(max(season + 1, USUAL_LAGS), MAX_LAGS, len(train) // 3))
    lags = automatic if data.lags == "auto" else data.lags
    if lags + 2 > len(train):
        raise InputError(
            f"data.lags is {lags}, so training needs at least {lags + 2} rows, not {len(train)}. Lower it."
        )
    check_columns(len(values) + lags * len(targets))
    check_memory(24 * len(times) * lags * len(targets), f"{lags:,} lags of {len(times):,} rows")
    start = min(np.flatnonzero(~pd.isna(values[name])[order])[-lags - 1 :][0] for name in targets)
    recent = {name: dataset.table.text(name, order[start:]) for name in (*values, data.order) if name}
    return Series(data.order, targets, lags, season, calendar, recent, len(times))


def _check_ordered(dataset: Dataset, times: np.ndarray, train: Rows) -> None:
    test = dataset.samples["test"]
    if not dataset.splitter.in_order or (len(test) and times[test].min() < times[train[-1]]):
        raise InputError(
            "With data.lags, test rows must come after the training rows, or their values would be "
            'trained on as lags. Set split.method to "ordered".'
        )
