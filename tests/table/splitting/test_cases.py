import numpy as np
import pytest

from tui_nn.settings import InputError


def test_rows_with_a_blank_target_are_counted_and_predicted_but_not_trained_on(trained, frame):
    frame.loc[:9, "y"] = np.nan
    model = trained(frame)
    assert [model.report["rows"][name] for name in ("train", "test", "unlabelled")] == [152, 38, 10]
    assert model.predict(frame)["y_predicted"].notna().all()


def test_each_row_is_counted_once_under_its_first_cause(prepared, frame):
    frame.loc[:4, "a"] = np.nan
    frame.loc[4:6, "b"] = 99
    dataset = prepared(frame, missing="drop", missing_codes={"b": "90..100"}, exclude_rows=[1, "199-"])
    assert dataset.excluded == {
        "listed in data.exclude_rows": 3,
        "a user-missing input": 3,
        "a blank input": 3,
    }
    assert sum(map(len, dataset.samples.values())) == 191


def test_a_totals_row_is_left_out(prepared, frame):
    text = frame[["colour", "a", "y"]].to_csv(index=False) + "Total,5,900\n"
    assert list(prepared(text).excluded.values()) == [1]
    assert not prepared(text, skip_totals=False).excluded


def test_eight_rows_train_and_seven_say_how_many_are_needed(trained, frame):
    assert trained(frame[:8], {"preset": "auto"}).report["rows"]["train"] == 6
    with pytest.raises(InputError, match=r"at least 8 rows\. Rows kept: 7 of 7"):
        trained(frame[:7])


def test_weights(prepared, frame):
    frame["w"] = [0, 2] + [1] * 198
    dataset = prepared(frame, {"split.method": "ordered"}, weight="w")
    assert (dataset.weights[1], dataset.excluded, "w" in dataset.inputs) == (2, {"a weight of 0": 1}, False)
    with pytest.raises(InputError, match="'-1' on row 1"):
        prepared(frame.assign(w=frame.w - 1), {"split.method": "ordered"}, weight="w")
