import json

import pytest

from tui_nn.project.lines import answer


@pytest.fixture
def model(learn):
    return learn("height kind", {"mlp.hidden": [4], "stopping.max_epochs": 3})


def test_a_line_gets_what_predict_gives(model, plants):
    row = plants.iloc[0].to_dict() | {"water": None}
    expected = model.predict(row).iloc[0].to_dict()
    assert json.loads(answer(model, json.dumps(row).encode())) == pytest.approx(expected)


@pytest.mark.parametrize(
    "line", [b"{", b"[1]", b"{}", b'{"light": 1}', b"\xff", b'{"\\ud800": "\\ud800"}', b"[" * 99999]
)
def test_a_bad_line_gets_an_error(model, line):
    assert list(json.loads(answer(model, line))) == ["error"]
