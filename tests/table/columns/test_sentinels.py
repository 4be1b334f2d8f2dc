import numpy as np
import pandas as pd
import pytest

from tui_nn.table import read_columns

RANDOM = np.random.default_rng(2)
AGES = RANDOM.integers(18, 90, 200).astype(float)
EVERY_TENTH = np.arange(200) % 10 == 0


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize(
    ("values", "code"),
    [(AGES, -999), (AGES, 999), (AGES, -1), (AGES, -9), (AGES * 20, -200), (AGES / 7 - 5, -999.9)],
)
def test_a_code_is_missing_and_named_by_row(prepared, read, frame, column, values, code):
    frame[column] = np.where(EVERY_TENTH, code, values)
    dataset = prepared(frame, detect_missing=True)
    assert dataset.values[column].isna().tolist() == EVERY_TENTH.tolist()
    assert f"'{code}' on row 1, '{code}' on row 11" in dataset.warnings[0]
    new = read_columns(read(frame[:2]), [dataset.readings[column]], ())
    assert np.isnan(new[column]).tolist() == [True, False]


@pytest.mark.parametrize("data", [{"detect_missing": False}, {"missing_codes": {"y": []}}])
def test_a_setting_keeps_the_code(prepared, frame, data):
    frame["y"] = np.where(EVERY_TENTH, -999, AGES)
    assert prepared(frame, **{"detect_missing": True} | data).values["y"].min() == -999


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize(
    "values",
    [
        np.where(EVERY_TENTH, 0, AGES + 500),
        np.where(EVERY_TENTH, 99, AGES),
        np.minimum(RANDOM.lognormal(6, 1, 200).round(), 999),
        np.where(EVERY_TENTH, -100, AGES / 10),
        np.maximum(RANDOM.normal(0, 300, 200).round(), -500),
        RANDOM.choice([9, 19, 29, 49, 99, 999], 200),
        RANDOM.integers(-9, 30, 200),
    ],
)
def test_zeros_caps_losses_and_prices_are_kept(prepared, frame, column, values):
    frame[column] = values
    assert not prepared(frame, detect_missing=True, numbers=column).values[column].isna().any()


def test_coded_test_rows_are_counted_and_only_predicted(prepared, frame):
    frame["y"] = np.where(EVERY_TENTH, -999, frame.y)
    dataset = prepared(frame, {"split.test_rows": "151-"}, detect_missing=True)
    assert dataset.removed_test_rows == {"y": 5}
    assert [len(dataset.samples[name]) for name in ("train", "test", "unlabelled")] == [135, 45, 20]


def test_a_code_is_no_class(prepared, frame):
    frame["y"] = np.where(EVERY_TENTH, -999, frame.a > 0)
    assert sorted(prepared(frame, detect_missing=True).readings["y"].levels) == ["0", "1"]


def test_a_code_with_a_unit(prepared, frame):
    frame["x"] = [f"{value:g} mm" for value in np.where(EVERY_TENTH, -999, AGES)]
    assert prepared(frame, detect_missing=True).values["x"].isna().sum() == 20


def test_a_code_that_tells_the_target_still_does(trained, frame):
    frame = pd.DataFrame({"x": np.where(EVERY_TENTH, 999, AGES), "y": frame.a + 10 * EVERY_TENTH})
    chosen = {"data.detect_missing": True, "preset": "auto", "stopping.max_epochs": 100}
    predicted = trained(frame, chosen).predict(pd.DataFrame({"x": [999, 54]}))
    assert predicted["y_predicted"].tolist() == pytest.approx([10, 0], abs=1)


def test_codes_that_mean_different_things_are_not_merged(prepared, frame):
    frame["x"] = np.where(EVERY_TENTH, -999, np.where(np.roll(EVERY_TENTH, 1), np.nan, AGES))
    frame["y"] += 20 * EVERY_TENTH
    assert prepared(frame, detect_missing=True).values["x"].min() == -999
