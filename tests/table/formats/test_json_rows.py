import pandas as pd
import pytest

from tui_nn.settings import InputError

FRAME = pd.DataFrame({"code": ["007", "b"], "y": [1.5, 2.0]})


def cells(table):
    return {name: table.text(name, slice(None)) for name in table.names}


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_each_of_pandas_layouts(read, saved, orient):
    table = read(saved(FRAME.to_json(orient=orient), "t.json")).only(["code", "y"])
    assert cells(table) == {"code": ["007", "b"], "y": ["1.5", "2"]}


@pytest.mark.parametrize("name", ["t.jsonl", "t.ndjson", "t.json"])
def test_lines_may_nest_differ_and_hold_long_numbers(read, saved, name):
    lines = '{"id": 9100000000000000001, "home": {"town": "Lyon"}}\n\n{"home": null, "extras": ["a", "b"]}\n'
    assert cells(read(saved(lines, name))) == {
        "id": ["9100000000000000001", ""],
        "home.town": ["Lyon", ""],
        "extras": ["", "a; b"],
    }


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"a": 1}\n{"a": }\n', "t.jsonl", "Line 2 is not valid JSON"),
        ('[{"a": 1},\n{"a"}]', "t.json", "Line 2 is not valid JSON"),
        ("[1, 2]", "t.json", "holds no table"),
        ('{"a": [{"x": 1}], "b": [{"x": 2}]}', "t.json", "several lists"),
        ("[]", "t.json", "no rows"),
        pytest.param("[" * 100_000, "t.json", "nested too deeply", id="deep"),
    ],
)
def test_what_is_no_table_is_named(read, saved, content, name, message):
    with pytest.raises(InputError, match=message):
        read(saved(content, name))
