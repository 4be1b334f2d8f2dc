import numpy as np
import pandas as pd
import pytest

PLAIN = [str(number) for number in range(500, 520)]


@pytest.mark.parametrize(
    ("cells", "others", "expected"),
    [
        (["1.20 kg", "2 lbs", "450g"], [f"{text} g" for text in PLAIN], [1200, 907.18474, 450]),
        (["2 TB", "512 MB"], [f"{text} GB" for text in PLAIN], [2000, 0.512]),
        (["1.3K", "2.5M", "$4bn", "1.1B"], PLAIN, [1300, 2.5e6, 4e9, 1.1e9]),
        (["$1.5m", "$900k"], [f"${text}k" for text in PLAIN], [1.5e6, 9e5]),
        (["300 K"], [f"{text} K" for text in PLAIN], [300]),
        (["5m", "1.2km"], [f"{text}m" for text in PLAIN], [5, 1200]),
        (["<0.5", "> 100", "≤2"], PLAIN, [0.5, 100, 2]),
        (["12%", "-0.5 %"], [f"{text}%" for text in PLAIN], [0.12, -0.005]),
    ],
)
def test_units_suffixes_limits_and_percentages(values, cells, others, expected):
    kind, found = values(cells + others)
    assert kind == "number"
    assert found[: len(cells)] == pytest.approx(expected)


def test_a_column_that_is_mostly_limits_is_still_a_number(values):
    kind, found = values(["<0.5"] * 30 + [f"{1 + number / 10}" for number in range(20)])
    assert (kind, found[0]) == ("number", 0.5)


@pytest.mark.parametrize("cells", [["3M", "6M", "12M"], ["<18", "18-25", ">65"], ["1", "2", ">3"]])
def test_a_few_bands_stay_levels(values, cells):
    assert values(cells) == ("category", cells)


def test_a_target_below_a_limit_counts_as_the_limit(prepared, frame):
    dataset = prepared(frame.assign(y=[f"{y:.2f}" if y > -1 else "<-1" for y in frame.y]))
    assert dataset.targets == {"y": "number"}
    assert np.allclose(dataset.values.y, frame.y.round(2).clip(lower=-1), atol=0.011)


def test_a_percentage_predicts_alike_as_a_fraction_and_as_text(trained, frame, saved):
    model = trained(frame.assign(a=frame.a / 10))
    new = model.predict(saved("a,b,colour\n12%,0,red\n0.12,0,red\n"))
    assert new.y_predicted[0] == pytest.approx(new.y_predicted[1])


def test_the_first_version_of_the_rules_reads_as_it_did(values, trained, frame):
    assert values([f"{text}%" for text in PLAIN], reading_version=1)[1][0] == 500
    assert values(["03:25", "13:29"], reading_version=1)[0] == "category"
    model = trained(frame, {"data.reading_version": 1})
    assert model.read(pd.DataFrame({"a": ["12%"], "b": ["1.3K"], "colour": "red"})).iloc[0][
        ["a", "b"]
    ].fillna(0).tolist() == [12, 0]
