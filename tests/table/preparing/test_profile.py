import numpy as np
import pandas as pd

from tui_nn.settings import resolve
from tui_nn.table import matching_rows, profile, sort_keys


def test_columns_are_described(read, frame):
    frame = frame.assign(n=range(200), b=frame.b.where(frame.index >= 5))
    a, b, colour, y, n = profile(read(frame), resolve({"data.targets": "y"}))
    assert [column.role for column in (a, y, n)] == ["input", "target", "ignored"]
    assert (n.reason, n.set_aside, b.missing, sum(b.histogram)) == ("a row number", True, 5, 195)
    assert (a.span, colour.summary) == ((frame.a.min(), frame.a.max()), "3 levels")
    assert a.power > 0.5 > b.power > colour.power == 0


def test_a_table_that_cannot_be_trained_is_still_described(read, frame):
    frame["day"] = "01/02/2024"
    columns = profile(read(frame), resolve({"data.targets": "y"}))
    assert [column.role for column in columns] == ["input", "input", "input", "target", "input"]
    assert "data.date_order" in columns[-1].reason


def test_search_and_sort(read):
    table = read(pd.DataFrame({"n": ["10", "9", ""], "town": ["oslo", "Rome", "Bern"]}))
    assert matching_rows(table, "town", "O").tolist() == [True, True, False]
    assert np.argsort(sort_keys(table, "n")).tolist() == [1, 0, 2]
    assert np.argsort(sort_keys(table, "town")).tolist() == [2, 0, 1]
