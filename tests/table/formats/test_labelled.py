import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tui_nn.settings import InputError, resolve
from tui_nn.table import profile


@pytest.fixture
def survey(tmp_path):
    """Age is user-missing in rows 1 and 2, and the answer in rows 2 to 4. Age is blank in row 5."""
    frame = pd.DataFrame(
        {"age": np.arange(40) * 7 % 50 + 18.0, "answer": [1.0, 2] * 20, "y": np.sin(range(40))}
    )
    frame.loc[[0, 1, 4], "age"] = 950, -1, np.nan
    frame.loc[1:3, "answer"] = 9
    pyreadstat.write_sav(
        frame,
        tmp_path / "survey.sav",
        column_labels={"age": "Age in years"},
        variable_value_labels={"answer": {1: "yes", 2: "no", 9: "refused"}},
        missing_ranges={"age": [{"lo": 900, "hi": 999}, -1], "answer": [9]},
        variable_measure={"age": "scale", "answer": "nominal"},
    )
    return tmp_path / "survey.sav"


def test_what_the_file_declares_is_used_and_shown(read, survey):
    age, answer, _ = profile(read(survey), resolve({"data.targets": "y"}))
    assert (age.kind, age.description, age.codes) == ("number", "Age in years", {"900..999": 1, "-1": 1})
    assert (answer.kind, set(answer.levels), answer.codes) == ("category", {"yes", "no"}, {"9": 3})


def test_user_missing_values_are_excluded_or_included(prepared, survey):
    assert prepared(survey, missing="drop").excluded == {"a user-missing input": 4, "a blank input": 1}
    included = prepared(survey, missing="drop", user_missing="include")
    assert included.excluded == {"a user-missing input": 2, "a blank input": 1}
    assert included.values["answer"][2] == "refused"


def test_codes_are_replaced_or_cleared_per_column(prepared, survey):
    values = prepared(survey, missing_codes={"age": [-1], "answer": []}).values
    assert (values["age"][0], values["answer"][2]) == (950, "refused")
    assert np.isnan(values["age"][1])


def test_too_few_rows_are_still_summarised(prepared, survey):
    with pytest.raises(InputError, match=r"at least 8 rows. Rows kept: 2 of 40.* 4 \(a user-missing input\)"):
        prepared(survey, missing="drop", exclude_rows="8-")


def test_new_rows_may_give_codes_or_labels(trained, survey):
    model = trained(survey)
    by_code = model.predict(pd.DataFrame({"age": [30, 999, 40], "answer": [1, 2, 9]}))
    by_label = model.predict(pd.DataFrame({"age": [30, None, 40], "answer": ["yes", "no", "refused"]}))
    pd.testing.assert_frame_equal(by_code, by_label)


def test_a_stata_file_keeps_its_labels(prepared, frame, tmp_path):
    labels = {"variable_value_labels": {"c": {1: "low", 2: "high"}}, "column_labels": {"a": "Age"}}
    pyreadstat.write_dta(frame.assign(c=[1, 2] * 100), tmp_path / "t.dta", **labels)
    dataset = prepared(tmp_path / "t.dta")
    assert (dataset.values.c[:2].tolist(), dataset.table.descriptions) == (["low", "high"], {"a": "Age"})
