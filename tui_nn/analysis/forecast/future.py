"""The rows that a forecast is for: the periods after each series' last, with any inputs known ahead."""

import numpy as np
import pandas as pd

from tui_nn.settings import InputError
from tui_nn.table import Encoder, SeriesSet, Table, check_memory, read_columns, write_dates
from tui_nn.table.cells import with_columns
from tui_nn.table.time.history import series_names, series_numbers

MIN_SEASONS_CLOSED = 4
"""A series that has missed the same period of this many seasons, and never had it, is closed then."""


def coming_rows(series: SeriesSet, steps: int) -> pd.DataFrame:
    """The keys and the times of the next `steps` periods of each series, series by series."""
    past = series.past
    check_memory(
        600 * steps * len(past.firsts), f"A forecast of {steps:,} steps for {len(past.firsts):,} series"
    )
    times, periods = [], past.periods
    for first, last in zip(past.firsts, past.lasts, strict=True):
        ahead = np.arange(1, steps + 1)
        seen = np.bincount(periods[first : last + 1] % series.season, minlength=series.season) > 0
        if not seen.all() and periods[last] >= MIN_SEASONS_CLOSED * series.season:
            ahead = np.arange(1, (steps // seen.sum() + 1) * series.season + 1)
            ahead = ahead[seen[(periods[last] + ahead) % series.season]][:steps]
        times.append(series.calendar.after(past.times[first : last + 1], ahead[-1])[ahead - 1])
    rows = past.frame[series.keys].take(np.repeat(past.lasts, steps)).reset_index(drop=True)
    return rows.assign(**{series.name: np.concatenate(times)})


def with_future_inputs(
    encoder: Encoder, series: SeriesSet, coming: pd.DataFrame, future: Table
) -> pd.DataFrame:
    """The coming rows with those of the other inputs that `future` has.

    Its rows are matched by series and time. Without the series' columns, a row serves every series. Without
    the time column, each series' rows are taken in order.
    """
    readings = [
        reading for reading in encoder.readings if reading.name in (series.name, *series.keys, *series.others)
    ]
    names = [reading.name for reading in readings]
    columns = read_columns(
        encoder.derivation.apply(future, optional=[*names, *series.targets]), readings, names
    )
    given = pd.DataFrame({name: columns[name] for name in names if name in columns})
    inputs = [name for name in series.others if name in given]
    if not inputs:
        raise InputError(f"The file of future inputs has none of {', '.join(map(repr, series.others))}.")
    keys = [name for name in series.keys if name in given]
    wanted, offered = (_labels(series, rows, keys, series.name in given) for rows in (coming, given))
    if series.name not in given:
        wanted["when"] = coming.groupby(series_numbers(coming, series.keys)).cumcount()
    offered["row"] = np.arange(len(given))
    clashes = pd.concat([offered[["series", "when"]], given[inputs]], axis=1).drop_duplicates()
    if clashes.duplicated(["series", "when"]).any() and set(keys) != set(series.keys):
        absent = next(name for name in series.keys if name not in keys)
        raise InputError(
            f"The future inputs differ for one period. Add the column {absent!r} to tell the series apart."
        )
    rows = wanted.merge(offered.drop_duplicates(["series", "when"], keep="last"), "left")["row"]
    if rows.isna().any():
        lacking = coming[rows.isna().to_numpy()][:1]
        times = lacking[series.name].to_numpy()
        when = write_dates(times)[0] if times.dtype.kind == "M" else f"{times[0]:g}"
        whose = f" in {series_names(lacking, series.keys)[0]!r}" if series.keys else ""
        raise InputError(
            f"The forecast needs {', '.join(map(repr, inputs))} for {when}{whose}. Give the file of future "
            "inputs a row for each period, or forecast fewer steps."
        )
    return with_columns(coming, {name: given[name].values[rows.to_numpy(int)] for name in inputs})


def _labels(series: SeriesSet, rows: pd.DataFrame, keys: list[str], dated: bool) -> pd.DataFrame:
    """What rows are matched by: their series' name, and their period or else their place in the series."""
    names = pd.Series(series_names(rows, keys), dtype="str")
    if not dated:
        return pd.DataFrame({"series": names, "when": names.groupby(names).cumcount()})
    times = rows[series.name].to_numpy()
    when = series.calendar.steps(series.past.times[0], times)
    return pd.DataFrame({"series": names, "when": np.where(pd.isna(times), np.iinfo(np.intp).min, when)})
