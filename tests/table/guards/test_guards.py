import numpy as np
import pandas as pd
import pytest

from tui_nn.settings import InputError

RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("n", range(1, 201), "row number"),
        ("customer_id", RANDOM.permutation(10_000)[:200], "ID"),
        ("ref", [f"K{row * 37}" for row in range(200)], "ID"),
        ("remark", [f"seen on visit {row} and again later" for row in range(200)], "free text"),
        ("site", ["north"] * 200, "constant"),
        ("spare", [""] * 200, "empty"),
    ],
)
def test_a_useless_column_is_set_aside_unless_kept(prepared, frame, name, cells, reason):
    frame[name] = cells
    assert reason in prepared(frame).ignored[name]
    assert name in prepared(frame, keep=name).inputs


def test_whole_numbers_that_all_differ_are_not_an_id(prepared, frame):
    assert not prepared(
        frame.assign(income=RANDOM.permutation(10**6)[:200], paid=range(0, 400, 2)[::-1])
    ).ignored


@pytest.mark.parametrize(
    "copy", [lambda y: y, lambda y: (y * 1.8 + 32).round(3), np.exp, lambda y: y.where(y > 0)]
)
def test_a_copy_of_a_number_is_set_aside(prepared, frame, copy):
    frame["leak"] = copy(frame.y)
    assert prepared(frame).ignored == {"leak": "a copy of the target 'y'"}
    insisted = prepared(frame, keep="leak")
    assert "leak" in insisted.inputs
    assert "copy" in insisted.warnings[0]


def test_a_recoded_class_is_set_aside(prepared, frame):
    frame["code"] = frame.colour.map({"red": 7, "green": 3, "blue": 5})
    assert list(prepared(frame, targets="colour").ignored) == ["code"]


def test_parts_that_sum_to_the_target_are_set_aside(prepared, frame):
    casual, members = RANDOM.poisson([[30], [200]], (2, 200))
    dataset = prepared(frame.assign(casual=casual, members=members, twin=frame.a, y=casual + members))
    assert set(dataset.ignored) == {"casual", "members"}
    with pytest.raises(InputError, match=r"No input is left.*data\.keep"):
        prepared(pd.DataFrame({"casual": casual, "members": members, "y": casual + members}))


def test_a_clean_function_keeps_its_inputs(prepared, frame):
    assert not prepared(frame.assign(y=2 * frame.a + frame.b)).ignored
    assert not prepared(frame[["a"]].assign(y=frame.a**3)).ignored


def test_a_merely_suspicious_input_is_kept_and_named(prepared, frame):
    for y in (np.where(frame.a > 1, "high", "low"), np.where(frame.colour == "red", "stop", "go")):
        dataset = prepared(frame.assign(y=y))
        assert not dataset.ignored
        assert sum("almost perfectly" in warning for warning in dataset.warnings) == 1


def test_test_rows_steer_no_guard(prepared, frame):
    frame["leak"] = frame.y.where(frame.index < 100, frame.b)
    assert "leak" in prepared(frame, {"split.test_rows": "101-"}).ignored
    assert "leak" in prepared(frame, {"split.test_rows": "1-100"}).inputs


def test_duplicates_across_the_split_are_counted(prepared, frame):
    dataset = prepared(pd.concat([frame, frame[:7]]), {"split.test_rows": "151-"})
    assert dataset.warnings[0].startswith("7 of 57 test rows duplicate")


def test_a_strong_imbalance_is_named(prepared, frame):
    assert (
        "imbalanced: 'fraud' has 8 " in prepared(frame.assign(y=["fraud"] * 10 + ["fine"] * 190)).warnings[0]
    )


def test_a_random_split_of_dated_rows_is_named(prepared, frame):
    random = {"split.method": "random"}
    dated = frame.assign(day=pd.date_range("2024-01-01", periods=200))
    assert "The rows follow 'day'" in prepared(dated, random).warnings[-1]
    assert not prepared(dated).warnings
    shuffled = dated[["day", "y"]].sample(frac=1, random_state=0)
    assert "not for the future" in prepared(shuffled, random).warnings[-1]
    assert not prepared(shuffled, order="day").warnings


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("tick", np.arange(200) * 10),
        ("record", 1000 + np.arange(200) // 2),
        ("v", 1000 + np.arange(200) // 3),
        ("v", np.delete(np.arange(205), [7, 50, 51, 120, 180])),
        ("", RANDOM.permutation(1000)[:200]),
        ("Unnamed: 0", RANDOM.permutation(1000)[:200]),
    ],
)
def test_a_counter_or_a_saved_index_is_set_aside(prepared, frame, name, cells):
    frame.insert(0, name, cells)
    assert list(prepared(frame.to_csv(index=False)).ignored) == [name or "column_1"]


@pytest.mark.parametrize("name", ["Humidity index", "Reynolds number", "acid", "NO2"])
def test_a_measurement_is_no_id_by_a_part_of_its_name(prepared, frame, name):
    frame[name] = RANDOM.permutation(3000)[:200]
    assert prepared(frame).inputs[name] == "number"


def test_a_measurement_that_rises_is_kept_and_named(prepared, frame):
    dataset = prepared(frame.assign(odometer=RANDOM.integers(1, 300, 200).cumsum()))
    assert dataset.inputs["odometer"] == "number"
    assert "'odometer' rises with every row" in dataset.warnings[0]


@pytest.mark.parametrize(
    "strong",
    [
        lambda x: x + 0.1 * (np.arange(200) % 30 == 0),
        lambda x: (100 * x + 3 + RANDOM.normal(0, 0.2, 200)).round(3),
    ],
)
@pytest.mark.parametrize("x", [RANDOM.uniform(0, 10, 200).round(3), RANDOM.permutation(200) * 1.0])
def test_a_strong_input_is_no_copy(prepared, frame, x, strong):
    dataset = prepared(frame.assign(x=x, y=strong(x)))
    assert not dataset.ignored
    assert "'x' alone predicts" in dataset.warnings[0]


def test_a_rounded_logarithm_is_a_copy(prepared, frame):
    frame["y"] = np.exp(frame.y / 2 + 8).round()
    assert list(prepared(frame.assign(leak=np.log(frame.y).round(4))).ignored) == ["leak"]


def test_parts_that_almost_sum_to_the_target_are_kept_and_named(prepared, frame):
    dataset = prepared(frame.assign(y=frame.a + frame.b + RANDOM.normal(0, 0.002, 200)))
    assert not dataset.ignored
    assert "almost give 'y': a, b" in dataset.warnings[0]
