import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError
from tui_nn.table.time.series_set import STEPS


@pytest.fixture
def shops():
    rows = pd.MultiIndex.from_product([["a", "b", "c"], [7, 8], pd.date_range("2024-01-01", periods=50)])
    frame = rows.to_frame(index=False, name=["shop", "item", "day"])
    random = np.random.default_rng(0)
    return frame.assign(price=random.normal(5, 1, 300).round(2), y=random.normal(50, 5, 300).round(1))


def test_the_fewest_columns_that_identify_each_row_are_guessed(prepared, shops):
    assert prepared(shops.sample(frac=0.85, random_state=0), order="day").series.keys == ["shop", "item"]
    assert prepared(shops[shops.item == 7], order="day").series.keys == ["shop"]
    alone = prepared(shops[:50], order="day")
    assert alone.series.keys == [] and {"price", "y (lag 1)"} <= set(alone.inputs)


def test_dated_events_are_no_series(prepared, shops):
    random = np.random.default_rng(0)
    moments = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.choice(10**6, 300, replace=False), "s")
    assert prepared(shops.assign(day=moments), order="day").series is None
    visits = shops.assign(shop=random.integers(40, size=300)).drop(columns="item")
    assert prepared(visits.drop_duplicates(["shop", "day"]), order="day").series is None


def test_named_series_that_cannot_be_are_refused(prepared, shops):
    with pytest.raises(InputError, match="Both row 1 and row 51"):
        prepared(shops, order="day", series="shop")
    with pytest.raises(InputError, match="needs a time column"):
        prepared(shops, series="shop")
    with pytest.raises(InputError, match="must come after"):
        prepared(shops, {"split.method": "random"}, order="day", series=["shop", "item"])


def test_no_input_reads_the_target_after_its_origin_or_of_another_series(prepared, shops):
    before = prepared(shops, order="day")
    shops.loc[45:49, "y"] += 20
    shops.loc[93:99, "y"] -= 20
    after = prepared(shops, order="day")
    # The test rows from 40 on are all forecast from row 39, so not even the changed rows' inputs differ.
    assert before.values[STEPS][40:50].tolist() == list(range(1, 11))
    inputs = [*before.inputs, "y (smoothing)", "y (naive)", "y (MASE scale)"]
    pd.testing.assert_frame_equal(before.values[inputs], after.values[inputs])


def test_training_rows_are_forecast_from_each_step_of_the_horizon(prepared, shops):
    dataset = prepared(shops, order="day", horizon=5)
    train = dataset.samples["train"]
    steps = dataset.values[STEPS][train].astype(int)
    assert set(steps) == {1, 2, 3, 4, 5}
    assert dataset.values["y (naive)"][train].tolist() == shops.y[train - steps].tolist()
