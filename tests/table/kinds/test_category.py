import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize("dtype", [str, "int64"])
def test_codes_too_long_for_a_float_keep_their_levels(prepared, frame, dtype):
    codes = pd.Series(9_100_000_000_000_000_000 + frame.index % 8).astype(dtype)
    dataset = prepared(frame.assign(c=codes))
    assert dataset.inputs["c"] == "category"
    assert dataset.values.c.tolist() == codes.astype(str).tolist()


def test_codes_of_digits_and_of_letters_are_levels_and_their_leak_is_named(prepared, frame, random):
    wards = random.choice([*map(str, range(1, 17)), "A", "B", "C", "D"], len(frame))
    admitted = random.random(len(frame)) < 0.7
    dataset = prepared(frame.assign(c=np.where(admitted, wards, ""), y=admitted.astype(int)))
    assert dataset.values.c.nunique() == 20
    assert any("'c' alone predicts" in warning for warning in dataset.warnings)


def test_remarks_among_whole_numbers_do_not_make_levels(values):
    assert values([*map(str, range(18, 40)), "unknown", "refused"])[0] == "number"


@pytest.mark.parametrize(("yes", "no"), [(True, False), (1, 0), ("true", "false"), ("yes", "no")])
def test_true_and_one_are_the_same(trained, frame, yes, no):
    model = trained(frame.assign(c=[yes, no] * 100))
    rows = frame.iloc[[0, 0]]
    expected = model.predict(rows.assign(c=[yes, no]))
    assert expected.y_predicted.nunique() == 2
    for spelling in ([True, False], [1, 0], ["TRUE", "FALSE"], ["1.0", "0.0"]):
        assert model.predict(rows.assign(c=spelling)).equals(expected)


def test_true_and_one_in_one_column_are_one_level(values):
    assert values(["True", "1", "True", "False", "0", "False"])[1] == ["True"] * 3 + ["False"] * 3


def test_a_frames_intervals_are_levels_and_its_half_floats_numbers(prepared, frame):
    dataset = prepared(frame.assign(c=pd.cut(frame.a, [-9, 0, 9]), b=frame.b.astype("float16")))
    assert set(dataset.values.c) == {"(-9, 0]", "(0, 9]"}
    assert np.allclose(dataset.values.b, frame.b, atol=0.002)
