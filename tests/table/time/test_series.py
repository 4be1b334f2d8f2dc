from functools import partial

import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError
from tui_nn.table import write_dates
from tui_nn.table.time.calendar import Calendar


@pytest.fixture
def prepared(prepared):
    """A series that is learnt one step ahead."""
    return partial(prepared, horizon=0)


@pytest.fixture
def monthly():
    months = pd.date_range("2020-01-01", periods=60, freq="MS")
    return pd.DataFrame({"month": months, "price": np.sin(range(60)).round(2), "y": np.arange(60) * 10.0})


def test_lags_follow_time_whatever_the_order_of_the_rows(prepared, monthly):
    dataset = prepared(monthly.sample(frac=1, random_state=0), order="month", lags=2)
    values = dataset.values.take(dataset.order)
    assert values["y (lag 2)"].tolist()[2:] == monthly.y.tolist()[:-2]
    assert dataset.excluded == {"too early to have all its lags": 2}
    assert sorted(dataset.values["y"][dataset.samples["test"]]) == monthly.y.tolist()[48:]
    assert dataset.series.season == 12


def test_gaps_and_blanks_are_filled_from_the_past_and_counted(prepared, monthly):
    monthly.loc[20, "y"] = monthly.loc[30, "price"] = np.nan
    dataset = prepared(monthly.drop([10, 11]), order="month", lags=3)
    values = dataset.values.set_index("month")
    assert values.loc[monthly.month[13], ["y (lag 1)", "y (lag 2)", "y (lag 3)"]].tolist() == [120, 90, 90]
    assert values.loc[monthly.month[21], "y (lag 1)"] == 190
    assert values.loc[monthly.month[30], "price"] == monthly.price[29]
    told = " ".join(dataset.warnings)
    assert all(
        count in told
        for count in ("periods in the series: 2.", "'y' in the series: 1.", "'price' in the series: 1.")
    )


def test_no_input_holds_anything_from_its_own_time_or_later(prepared, monthly):
    monthly.loc[38:39, "y"] = np.nan
    before = prepared(monthly, order="month", lags=4)
    monthly.loc[40:, "y"] = -1
    after = prepared(monthly, order="month", lags=4)
    pd.testing.assert_frame_equal(*(dataset.values[list(before.inputs)][:41] for dataset in (before, after)))


def test_lags_are_automatic_only_when_time_is_the_only_input(prepared, monthly):
    assert prepared(monthly[["month", "y"]], order="month").series.lags >= 12
    assert prepared(monthly, order="month").series is None


def test_a_season_is_found_where_the_calendar_has_none(prepared):
    years = np.arange(1900, 2000)
    assert (
        prepared(
            pd.DataFrame({"year": years, "y": np.sin(years * 2 * np.pi / 7)}), order="year"
        ).series.season
        == 7
    )


def test_only_a_series_whose_swings_grow_is_learnt_in_logarithms(trained, monthly):
    steps, chosen = np.arange(60), {"data.order": "month", "data.target_transform": "auto"}
    wave = np.sin(steps * np.pi / 6)
    series = (100 + 3 * steps + 10 * wave, 100 * 1.03**steps * (1 + 0.2 * wave))
    models = [trained(monthly[["month"]].assign(y=y), chosen) for y in series]
    assert [model.encoder.targets[0].logged for model in models] == [False, True]


def test_what_would_leak_or_mix_series_is_refused(prepared, monthly):
    for chosen in ({"split.method": "random"}, {"split.test_rows": "20-30"}):
        with pytest.raises(InputError, match="must come after"):
            prepared(monthly, chosen, order="month", lags=2)
    with pytest.raises(InputError, match="both row 1 and row 61"):
        prepared(pd.concat([monthly, monthly]), order="month", lags=2)


def test_new_rows_take_their_lags_from_themselves_and_from_the_training_table(trained, prepared, monthly):
    model = trained(monthly[:55], {"data.order": "month", "data.lags": 3})
    whole = prepared(monthly, order="month", lags=3).values
    for rows in (monthly, monthly[55:][::-1], monthly[55:56].drop(columns="y")):
        values = model.read(rows)
        names = [name for name in values if name.startswith("y (lag")]
        np.testing.assert_array_equal(values[names], whole.loc[rows.index, names])
    unknown = model.predict(monthly[55:57].drop(columns="y"))["unfamiliar"]
    assert ["y (lag 1)" in names for names in unknown] == [False, True]


@pytest.mark.parametrize(
    ("frequency", "coming"),
    [
        ("D", ["2024-03-02", "2024-03-03"]),
        ("B", ["2024-03-04", "2024-03-05"]),
        ("W-FRI", ["2024-03-08", "2024-03-15"]),
        ("ME", ["2024-03-31", "2024-04-30"]),
        ("QS", ["2024-04-01", "2024-07-01"]),
        ("YS", ["2025-01-01", "2026-01-01"]),
        ("h", ["2024-03-01 01:00:00", "2024-03-01 02:00:00"]),
    ],
)
def test_the_calendar_goes_on(frequency, coming):
    times = pd.date_range(end="2024-03-01", periods=20, freq=frequency, unit="us").to_numpy()
    calendar = Calendar.fit(np.delete(times, 5))
    assert write_dates(calendar.after(times, 2)) == coming
    assert calendar.periods(times).tolist() == list(range(len(times)))
