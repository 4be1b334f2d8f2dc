import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.settings import InputError

QUICK = {"data.order": "month", "mlp.hidden": [8], "mlp.embedding": "none", "stopping.max_epochs": 20}


def sales(months):
    steps = np.arange(months)
    return 100 + 2 * steps + 10 * np.sin(steps * np.pi / 6)


@pytest.fixture(scope="module")
def monthly():
    noise = np.random.default_rng(0).normal(size=120)
    return pd.DataFrame(
        {"month": pd.date_range("2010-01-01", periods=120, freq="MS"), "y": sales(120) + noise}
    )


@pytest.mark.parametrize("horizon", ["auto", 0])
def test_a_trend_goes_on_from_the_last_date_with_widening_intervals(monthly, horizon):
    forecast = tui_nn.forecast(tui_nn.train(monthly[::-1], "y", QUICK | {"data.horizon": horizon}), 24)
    assert list(forecast) == ["month", "y_predicted", "y_low", "y_high"]
    assert forecast["month"][[0, 23]].tolist() == ["2020-01-01", "2021-12-01"]
    assert forecast["y_predicted"].to_numpy() == pytest.approx(sales(144)[120:], abs=12)
    widths = (forecast["y_high"] - forecast["y_low"]).to_numpy()
    assert (np.diff(widths) > -1e-9).all()
    assert widths[-1] > 1.1 * widths[0] > 0


def test_the_interval_of_a_series_that_multiplies_grows_with_it(monthly):
    growing = np.exp(np.arange(120) / 20 + np.random.default_rng(0).normal(0, 0.1, 120))
    model = tui_nn.train(monthly.assign(y=growing), "y", QUICK | {"split.test": 0.4})
    first = tui_nn.forecast(model, 1).iloc[0]
    assert 0.2 < (first["y_high"] - first["y_low"]) / first["y_predicted"] < 0.6


def test_a_saved_model_forecasts_the_same(monthly, tmp_path):
    model = tui_nn.train(monthly, "y", QUICK)
    model.save(tmp_path / "model.tuinn")
    assert tui_nn.forecast(tui_nn.load(tmp_path / "model.tuinn"), 3).equals(tui_nn.forecast(model, 3))


def test_blank_last_values_are_forecast_on_the_way(monthly):
    model = tui_nn.train(monthly.assign(y=monthly.y[:114]), "y", QUICK)
    forecast = tui_nn.forecast(model, 1)
    assert forecast["month"][0] == "2020-01-01"
    assert forecast["y_predicted"][0] == pytest.approx(sales(121)[-1], abs=6)


def test_known_future_inputs_are_matched_by_date_and_required(monthly):
    offer = np.random.default_rng(1).choice(["no", "yes"], 120)
    frame = monthly.assign(offer=offer, y=50 + 30 * (offer == "yes") + np.sin(range(120)))
    model = tui_nn.train(frame, "y", QUICK | {"data.lags": 2, "stopping.max_epochs": 100})
    future = pd.DataFrame({"month": ["2020-02-01", "2020-01-01"], "offer": ["yes", "no"]})
    january, february = tui_nn.forecast(model, 2, future)["y_predicted"]
    assert february - january > 15
    with pytest.raises(InputError, match=r"needs 'offer' for 2020-03-01"):
        tui_nn.forecast(model, 3, future)


def test_a_single_column_is_forecast_by_row(monthly):
    model = tui_nn.train(monthly[["y"]], "y", QUICK | {"data.order": "", "data.lags": 13})
    assert tui_nn.forecast(model, 2)["row"].tolist() == [121, 122]


def test_a_model_without_lags_says_what_to_set(monthly):
    with pytest.raises(InputError, match=r"data\.lags"):
        tui_nn.forecast(tui_nn.train(monthly, "y", QUICK | {"data.lags": 0}), 3)


def test_a_series_that_was_never_negative_stays_so(monthly):
    counts = np.random.default_rng(0).poisson(5 + 5 * np.sin(np.arange(120) * np.pi / 6))
    assert tui_nn.forecast(tui_nn.train(monthly.assign(y=counts), "y", QUICK), 12)["y_low"].min() == 0
    falling = monthly.assign(y=monthly["y"].max() - monthly["y"])
    assert tui_nn.forecast(tui_nn.train(falling, "y", QUICK), 24)["y_predicted"].iloc[-1] == 0
    signed = falling.assign(y=falling["y"] - 5)
    assert tui_nn.forecast(tui_nn.train(signed, "y", QUICK), 24)["y_predicted"].iloc[-1] < -5
