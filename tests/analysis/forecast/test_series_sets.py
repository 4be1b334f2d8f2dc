import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.reporting.text import report_text
from tui_nn.reporting.validation import validation_text
from tui_nn.settings import InputError

QUICK = {"data.order": "t", "mlp.hidden": [8], "mlp.embedding": "none", "stopping.max_epochs": 10}
QUICK |= {"ensemble.members": 5}
WEEK = np.array([1, 0.9, 0.9, 1, 1.1, 1.5, 0.6])
SIZES = {"tiny": 0.5, "usual": 80, "huge": 3e6}


def noise(count, spread=1.0):
    return np.random.default_rng(0).normal(0, spread, count)


def forecast(times, values, steps):
    return tui_nn.forecast(tui_nn.train(pd.DataFrame({"t": times, "y": values}), "y", QUICK), steps)


@pytest.fixture(scope="module")
def shops():
    """Three shops of unlike sizes. One opens late, and one has lost some days."""
    rows = pd.MultiIndex.from_product([SIZES, pd.date_range("2024-01-01", periods=140)])
    frame = rows.to_frame(index=False, name=["shop", "t"])
    frame["y"] = frame.shop.map(SIZES) * WEEK[frame.t.dt.day_of_week] * (1 + noise(420, 0.02))
    return frame.drop([*range(60), 170, 171, 200, 260])


@pytest.fixture(scope="module")
def model(shops):
    return tui_nn.train(shops.sample(frac=1, random_state=0), "y", QUICK)


def test_each_series_is_forecast_at_its_own_size(model, tmp_path):
    ahead = tui_nn.forecast(model, 7)
    assert list(ahead) == ["shop", "t", "y_predicted", "y_low", "y_high"]
    for name, own in ahead.groupby("shop"):
        assert own.t.tolist() == [f"2024-05-{day}" for day in range(20, 27)]
        assert own.y_predicted.to_numpy() == pytest.approx(SIZES[name] * WEEK, rel=0.04)
        assert ((own.y_high - own.y_low) / SIZES[name]).between(0.03, 0.25).all()
    model.save(tmp_path / "shops.tuinn")
    assert tui_nn.forecast(tui_nn.load(tmp_path / "shops.tuinn"), 7).equals(ahead)
    assert model.predict(ahead[["shop", "t"]]).y_predicted.to_numpy() == pytest.approx(ahead.y_predicted)


def test_series_are_judged_by_mase_against_the_naive_forecasts(model):
    target = model.report["targets"]["y"]
    scores, each = target["test"], [series["mase"] for series in target["by_series"]]
    assert each == sorted(each, reverse=True) and len(each) == 3
    assert scores["mase"] == pytest.approx(np.mean(each))
    assert scores["baseline"] == "seasonal naive" and scores["mase"] < scores["baseline_mase"]
    text = report_text(model.report)
    assert "the seasonal naive forecast" in text and "mean" not in text.lower()


def test_the_backtest_beside_a_forecast_has_its_length(model):
    beside = {steps: tui_nn.forecast(model, steps).attrs["backtest"]["y"] for steps in (3, 14)}
    assert beside[3]["steps"] == 3
    assert beside[14]["mase"] == pytest.approx(model.report["targets"]["y"]["test"]["mase"], rel=1e-4)


def test_a_file_is_scored_with_its_training_rows_recognised(model, shops):
    rows = tui_nn.report(model, shops)["rows"]
    assert rows["unseen"] < 0.5 * rows["test"] and rows["test"] == len(shops) - 3


def test_a_retrained_backtest_has_mase_theta_and_each_series(shops):
    result = tui_nn.validate(shops, "y", QUICK, folds=2, steps=7)
    scores = result["targets"]["y"]
    assert scores["mase"] < scores["seasonal_naive_mase"] < scores["naive_mase"]
    assert {series["name"] for series in scores["by_series"]} == set(SIZES)
    assert "Damped trend" in validation_text(result)


def test_mase_is_the_error_over_that_of_seasonal_naive_in_the_past():
    values = 50 + noise(60, 5)
    frame = pd.DataFrame({"t": pd.date_range("2010-01-01", periods=60, freq="MS"), "y": values})
    scores = tui_nn.train(frame, "y", QUICK).report["targets"]["y"]["test"]
    scale = np.abs(values[12:48] - values[:36]).mean()
    assert scores["mase"] == pytest.approx(scores["mae"] / scale)
    assert scores["naive_mase"] == pytest.approx(np.abs(values[48:] - values[47]).mean() / scale)


def test_eight_periods_are_forecast_with_intervals():
    ahead = forecast(range(2011, 2019), [10, 13, 14, 17, 18, 21, 22, 25], 3)
    assert ahead.t.tolist() == [2019, 2020, 2021]
    assert ahead.y_predicted.to_numpy() == pytest.approx([26.5, 28.5, 30.5], abs=1.5)
    assert (ahead.y_low < ahead.y_predicted - 0.5).all() and (ahead.y_high > ahead.y_predicted + 0.5).all()


def test_many_short_series_have_intervals_of_their_noise_and_a_lone_value_has_one_too():
    rows = pd.MultiIndex.from_product(
        [[f"s{each}" for each in range(60)], pd.date_range("2020", periods=8, freq="QS")]
    )
    frame = rows.to_frame(index=False, name=["id", "t"]).assign(y=1000 + noise(480))
    ahead = tui_nn.forecast(tui_nn.train(frame[7:], "y", QUICK), 1)
    lone, *widths = ahead.y_high - ahead.y_low
    assert lone > 100 and 3.3 < np.median(widths) < 10
    assert ahead.y_predicted.to_numpy() == pytest.approx(1000, abs=3.5)


def test_sales_of_one_at_a_time_and_a_flat_start_are_forecast():
    days = pd.date_range("2024-01-01", periods=100)
    assert forecast(days, np.arange(100) % 5 // 4, 7).y_predicted.mean() == pytest.approx(0.2, abs=0.1)
    assert forecast(days[:10], [3] * 8 + [4, 4], 1).y_predicted[0] == pytest.approx(4, abs=0.5)


def test_closed_days_are_skipped():
    days = pd.date_range("2024-01-01", "2024-03-29")
    days = days[days.day_of_week != 6].delete(30)
    ahead = forecast(days, 100 + 50 * (days.day_of_week == 5) + noise(len(days)), 3)
    assert ahead.t.tolist() == ["2024-03-30", "2024-04-01", "2024-04-02"]
    assert ahead.y_predicted.to_numpy() == pytest.approx([150, 100, 100], abs=3)


def test_a_day_on_which_one_series_is_closed_is_skipped_for_that_one(shops):
    frame = shops[(shops.shop != "huge") | (shops.t.dt.day_of_week != 0)]
    first = tui_nn.forecast(tui_nn.train(frame, "y", QUICK), 2).groupby("shop").t.first()
    assert (first["usual"], first["huge"]) == ("2024-05-20", "2024-05-21")


def test_closed_hours_are_skipped():
    hours = pd.date_range("2024-01-01", "2024-01-26 15:00", freq="h")
    hours = hours[(hours.day_of_week < 5) & hours.hour.isin([9, 10, 11, 14, 15, 16])]
    ahead = forecast(hours, 3.0 * hours.hour + noise(len(hours)), 2)
    assert ahead.t.tolist() == ["2024-01-26 16:00:00", "2024-01-29 09:00:00"]
    assert ahead.y_predicted.to_numpy() == pytest.approx([48, 27], abs=2)


@pytest.mark.parametrize("start", ["2024-10-18", "2024-03-22"])
@pytest.mark.parametrize("with_offset", [False, True])
def test_a_clock_change_keeps_the_daily_pattern_in_place(start, with_offset):
    hours = pd.date_range(start, periods=24 * 12, freq="h", tz="Europe/Berlin")
    times = (hours if with_offset else hours.tz_localize(None)).astype(str)
    ahead = forecast(times, 20 + 10 * (hours.hour == 8) + noise(len(hours), 0.3), 24)
    assert ahead.t[ahead.y_predicted.argmax()][11:16] == "08:00"
    assert ahead.t[0].endswith(str(hours[-1])[-6:]) == with_offset


def test_falling_counts_stay_above_zero():
    counts = np.random.default_rng(0).poisson(np.linspace(300, 3, 100))
    ahead = forecast(pd.date_range("2024-01-01", periods=100), counts, 40)
    assert ahead.y_low.min() == 0 and ahead.y_predicted.between(0, 15).all()


def test_counts_that_are_mostly_zero_are_forecast_as_their_mean():
    random = np.random.default_rng(0)
    counts = (random.random(200) < 0.25) * random.integers(2, 5, 200)
    ahead = forecast(pd.date_range("2024-01-01", periods=200), counts, 14)
    assert ahead.y_predicted.mean() == pytest.approx(0.75, abs=0.25)
    assert (ahead.y_low == 0).all() and (ahead.y_high > 2).all()


def test_future_inputs_are_matched_by_series_or_done_without(shops):
    offer = np.random.default_rng(1).random(len(shops)) < 0.3
    frame = shops.assign(offer=offer.astype(int), region=shops.shop.str[0], y=shops.y * (1 + offer))
    model = tui_nn.train(frame, "y", QUICK | {"stopping.max_epochs": 60, "mlp.hidden": [16]})
    future = pd.DataFrame({"shop": ["huge", "usual", "tiny"], "t": "2024-05-20", "offer": [1, 0, 1]})
    known = tui_nn.forecast(model, 1, future)
    assert known.attrs["unknown_inputs"] == []
    assert (known.y_predicted / known.shop.map(SIZES)).to_numpy() == pytest.approx([2, 1, 2], abs=0.3)
    without = tui_nn.forecast(model, 1)
    assert without.attrs["unknown_inputs"] == ["offer"]
    assert without.attrs["backtest"]["y"]["mase"] > 2 * known.attrs["backtest"]["y"]["mase"]
    with pytest.raises(InputError, match="for 2024-05-20 in 'tiny'"):
        tui_nn.forecast(model, 1, future[:2])
    with pytest.raises(InputError, match="Add the column 'shop'"):
        tui_nn.forecast(model, 1, future.drop(columns="shop"))


@pytest.mark.parametrize("shops", ["a", "abc"])
def test_a_backtest_uses_an_input_that_is_known_ahead(shops):
    random = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=120)
    frame = pd.MultiIndex.from_product([days, [*shops]], names=["day", "shop"]).to_frame(index=False)
    frame["discount"] = random.uniform(0, 1, len(frame))
    frame["sales"] = 50 + 30 * frame.discount + random.normal(size=len(frame))
    settings = {"data.order": "day", "effort": "quick"}
    scores = tui_nn.validate(frame, "sales", settings, folds=2, steps=7)["targets"]["sales"]
    assert scores["rms"] < 3 < scores["theta_rms"]
