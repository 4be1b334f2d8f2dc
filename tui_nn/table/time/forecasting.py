"""Make a dataset of series ready for training: give each row an origin, and the inputs known there."""

from collections.abc import Iterator
from dataclasses import replace
from math import gcd
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import take

from tui_nn.progress import OnProgress
from tui_nn.settings import InputError, Settings
from tui_nn.table.cells import Kind, Mask, Rows, with_columns
from tui_nn.table.columns.kinds import InferredColumn, infer_column
from tui_nn.table.dataset import Dataset
from tui_nn.table.limits import check_columns, check_memory
from tui_nn.table.splitting.cases import USED, Cases
from tui_nn.table.time.fitting import USUAL_LAGS, fit_series_set, with_blend
from tui_nn.table.time.history import History
from tui_nn.table.time.layout import Layout
from tui_nn.table.time.remainder import derived_name
from tui_nn.table.time.seasons import MIN_SEASONS
from tui_nn.table.time.series_set import PERIODS_KNOWN, STEPS, STRETCH, SeriesSet

MIN_PAST = 2
"""No row is learnt from an origin with fewer periods than this."""
MAX_KEY_LEVELS = 32
"""With more levels, a column of data.series is no input: each series has too small a part of the rows."""
MAX_WINDOW_CELLS = 20_000_000
"""Past this much smoothing, neighbouring rows share their origins."""


def with_forecast_inputs(
    dataset: Dataset,
    settings: Settings,
    cases: Cases,
    time: InferredColumn,
    layout: Layout,
    on_progress: OnProgress,
) -> Dataset | None:
    """The dataset as a set of series. None if its split or its targets rule out a guessed one."""
    data, table, targets = settings.data, dataset.table, list(dataset.targets)
    as_categories = data.model_copy(update={"categories": layout.keys})
    keys = {name: infer_column(table, name, as_categories, np.arange(len(table))) for name in layout.keys}
    given = [name for name in dataset.inputs if name not in (data.order, *keys)]
    read = {name: column.parsed.values for name, column in (keys | {data.order: time}).items()}
    frame = with_columns(dataset.values[[*given, *targets]], read).take(np.sort(dataset.timeline))
    history = History(frame, layout.keys, data.order, targets, layout.calendar)
    table_rows = frame.index.to_numpy()[history.order]
    train, test = (cases.among(sample)[table_rows] for sample in ("train", "test"))
    if obstacle := _obstacle(dataset, history, train, test):
        if data.series:
            raise InputError(obstacle)
        return None

    warnings = [*dataset.warnings, *_gaps(history, [*given, *targets])]
    history.fill_forward(given)
    series = fit_series_set(history, layout, targets, given, data, train).keeping(history, test)
    width = sum(len(series.input_parts(remainder)) for remainder in series.remainders)
    check_columns(len(given) + width)
    check_memory(16 * len(table) * width, f"The lags of {len(table):,} rows")
    origins, early = _origins(series, history, train, test, settings.seed)
    places = np.full(len(table), -1)
    places[table_rows] = np.arange(len(history))
    too_early = np.append(early, False)[places]
    cases.exclude(too_early & cases.among(*USED), "too early in its series to be forecast")
    # Rows that are in no series, since they are excluded or have no time, get no origin.
    values = series.columns(history, places, np.where(places >= 0, origins[places], -1), on_progress)
    values |= {
        name: take(values[name], np.where(places < 0, -1, np.arange(len(table))), allow_fill=True)
        for name in given
    }
    values |= read | {name: dataset.values[name].values for name in targets}
    learnt = pd.DataFrame({name: values[name] for name in (*targets, *series.outcome_columns())}, copy=False)
    series = with_blend(series, learnt.take(cases.samples["train"]), values[STRETCH][cases.samples["train"]])

    inputs = _inputs(dataset, settings, series, keys, given, history)
    ignored = dict.fromkeys(keys, "names the series") | {data.order: "orders the rows"}
    return replace(
        dataset,
        values=pd.DataFrame(values, copy=False),
        inputs=dict(sorted(inputs.items())),
        ignored={name: reason for name, reason in (dataset.ignored | ignored).items() if name not in inputs},
        warnings=warnings,
        notes=[*dataset.notes, _summary(series, len(history.firsts))],
        samples=cases.samples,
        excluded=cases.excluded,
        readings=dataset.readings
        | {name: column.reading for name, column in (keys | {data.order: time}).items()},
        series=series,
    )


def without_backtest(dataset: Dataset, seed: int) -> Dataset:
    """The dataset with random origins for its test rows too, so that they can be trained on.

    As a backtest, the latest rows of a series have one origin between them, and would teach little.
    """
    series = dataset.series
    if not isinstance(series, SeriesSet) or not len(dataset.samples["test"]):
        return dataset
    rows = np.sort(dataset.timeline)
    read = [*series.keys, series.name, *series.targets, *series.others]
    history = series.history(dataset.values[read].take(rows))
    table_rows = rows[history.order]
    train = np.isin(table_rows, dataset.samples["train"])
    origins, _ = _origins(series, history, train, np.zeros_like(train), seed)
    tested = np.flatnonzero(np.isin(table_rows, dataset.samples["test"]))
    derived = {}
    for name, column in series.columns(history, tested, origins[tested]).items():
        if name not in read:
            derived[name] = dataset.values[name].to_numpy(copy=True)
            derived[name][table_rows[tested]] = column
    # `assign` would copy each column again.
    values = {name: derived.get(str(name), column) for name, column in dataset.values.items()}
    return replace(dataset, values=pd.DataFrame(values, copy=False))


def _obstacle(dataset: Dataset, history: History, train: Mask, test: Mask) -> str:
    """Why the series cannot be forecast, or "" if they can."""
    if "category" in dataset.targets.values():
        return (
            "data.series is for forecasting numbers. List the target in data.numbers, or set data.lags to 0."
        )
    after_a_test_row = pd.Series(test).groupby(history.series).cummax().to_numpy()
    if not dataset.splitter.in_order or (train & after_a_test_row).any():
        return (
            "In a series, test rows must come after the training rows, or their values would be "
            'trained on as lags. Set split.method to "ordered".'
        )
    return "" if train.sum() > MIN_PAST else "The series have too few training rows to be forecast."


def _origins(series: SeriesSet, history: History, train: Mask, test: Mask, seed: int) -> tuple[Rows, Mask]:
    """Each row's origin, and whether the row is too early in its series to have a useful one.

    Training rows lie a random number of steps after their origins. Test rows are a backtest: they are
    forecast from the end of training, and again from the end of each horizon after that.
    """
    lengths = np.bincount(history.series[train], minlength=len(history.firsts))[history.series]
    min_past = np.clip(lengths // 3, MIN_PAST, max(USUAL_LAGS, 2 * series.season))
    max_steps = np.clip(history.periods - min_past + 1, 1, series.horizon)
    steps = np.random.default_rng([seed, len(history)]).integers(max_steps) + 1
    stride = min(-(-len(history) * series.window // MAX_WINDOW_CELLS), series.horizon)
    while gcd(stride, series.season) > 1:  # Otherwise the origins would lie at a few points of the season.
        stride -= 1
    shared = steps + (history.periods - steps) % stride
    shared = np.where(shared > max_steps, shared - stride, shared)
    steps = np.where(shared > 0, shared, steps)
    backtest_steps = history.backtest_steps(test, series.horizon)
    steps = np.where(backtest_steps > 0, backtest_steps, steps)
    origins = history.origins(np.minimum(steps, max_steps))
    return origins, (origins < 0) | (history.periods < min_past)


def _inputs(
    dataset: Dataset,
    settings: Settings,
    series: SeriesSet,
    keys: dict[str, InferredColumn],
    given: list[str],
    history: History,
) -> dict[str, Kind]:
    derived = [STEPS, *(derived_name(name, "change") for name in series.compared)]
    derived += [
        derived_name(each.target, part) for each in series.remainders for part in series.input_parts(each)
    ]
    if series.keys:
        derived.append(PERIODS_KNOWN)
    if series.others:
        # An effect in the target's own units is another remainder at each level and spread.
        derived += [derived_name(name, part) for name in series.targets for part in ("smoothing", "spread")]
    inputs: dict[str, Kind] = {name: dataset.inputs[name] for name in given}
    inputs |= dict.fromkeys(derived, "number")
    for name, column in keys.items():
        few = 1 < len(column.reading.levels) <= MAX_KEY_LEVELS
        if name in settings.data.keep or (few and name not in (*settings.data.ignore, settings.data.label)):
            inputs[name] = "category"
    # Long series show their own yearly pattern. The month would only let the networks recall past shocks.
    has_years = np.median(history.periods[history.lasts]) >= MIN_SEASONS * series.season
    redundant = series.calendar.unit == "months" and has_years
    if dataset.inputs.get(series.name) == "date" and series.calendar.season and not redundant:
        inputs[series.name] = "date"
    return inputs


def _gaps(history: History, names: list[str]) -> Iterator[str]:
    steps: Any = np.diff(history.positions)
    if missing := int(np.maximum(steps - 1, 0).sum()):
        yield f"Missing periods in the series: {missing:,}. They count as unknown, not as 0."
    for name in names:
        if blank := int(history.frame[name].isna().sum()):
            yield f"Blank values of {name!r} in the series: {blank:,}. Each is filled from the past."


def _summary(series: SeriesSet, count: int) -> str:
    which = (
        f"{count:,} series by {', '.join(map(repr, series.keys))} (data.series)"
        if series.keys
        else "A series"
    )
    season = f"a season of {series.season}" if series.season > 1 else "no season"
    return (
        f"{which} with {series.lags} lags (data.lags) and {season}, "
        f"learnt and tested 1 to {series.horizon} steps ahead (data.horizon)."
    )
