import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tui_nn.settings import InputError
from tui_nn.table.columns.numbers import read_numbers


def numbers(texts, decimal="."):
    return read_numbers(pa.chunked_array([texts]), decimal, "x")


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        ("1,234.50", ".", 1234.5),
        ("1,234", ".", 1234),
        ("12%", ".", 12),
        ("$5", ".", 5),
        ("-$5", ".", -5),
        ("1e3", ".", 1000),
        (" +.5 ", ".", 0.5),
        ("(3.5)", ".", -3.5),
        ("3.5-", ".", -3.5),
        ("−2", ".", -2),
        ("1\u00a0234,5 €", ",", 1234.5),
        ("1.234,50", ",", 1234.5),
        ("1.234", ",", 1234),
        ("1,234", ",", 1.234),
        ("0.5", ",", 0.5),
        ("1,5e3", ",", 1500),
    ],
)
def test_a_number_as_people_write_it(text, decimal, value):
    values, unread = numbers([text, "7"], decimal)
    assert values.tolist() == [value, 7]
    assert not unread.any()


@pytest.mark.parametrize(
    "text", ["", "NA", "N/A", "?", ".", "#N/A", "#DIV/0!", "inf", "-inf", "NaN", " null "]
)
def test_a_sign_of_no_value_is_missing(prepared, frame, text):
    frame["a"] = [text if row % 3 else str(value) for row, value in enumerate(frame.a)]
    dataset = prepared(frame)
    assert dataset.inputs["a"] == "number"
    assert dataset.values["a"].isna().sum() == 133
    assert not dataset.warnings


@pytest.mark.parametrize("text", ["12..5", "<0.1", "1,2,3", "2-3", "0x1F", "%", "5²", "５²"])
def test_other_text_is_not_taken_for_a_number(text):
    values, unread = numbers([text, "7"])
    assert np.isnan(values[0])
    assert unread.tolist() == [True, False]


def test_full_width_digits_are_digits(prepared, frame):
    wide = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}
    days = pd.Series(pd.date_range("2024-01-01", periods=200))
    typed = frame.assign(day=days, code=[f"{row % 5:03}" for row in range(200)]).astype("str")
    dataset = prepared(typed.map(lambda text: text.translate(wide)))
    assert dataset.values["a"].tolist() == frame.a.tolist()
    assert dataset.values["day"].tolist() == days.tolist()
    assert dataset.inputs["code"] == "category"
    mixed = frame.assign(colour=frame.colour.where(frame.a < 1, frame.colour.str.translate(wide)))
    assert prepared(mixed).values["colour"].tolist() == frame.colour.tolist()
    assert numbers(["￥１，２００", "１２％", "-３.５"])[0].tolist() == [1200, 12, -3.5]


def test_a_comma_that_could_be_either_mark_is_refused(prepared):
    text = "a;y\n" + "".join(f"{row % 7 + 1},{row}50;{row * row}\n" for row in range(10))
    with pytest.raises(InputError, match=r"'1,050' in column 'a'.*data\.decimal"):
        prepared(text)
    assert prepared(text, decimal=",").values["a"][0] == 1.05
    assert prepared(text, decimal=".").values["a"][0] == 1050
