"""A new kind of input takes one file and one line in the table of kinds."""

from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.exporting.onnx import to_onnx
from tui_nn.progress import no_progress
from tui_nn.settings import InputError
from tui_nn.table import KINDS

ColourInput = run_path(str(Path(__file__).with_name("colour_kind.py")))["ColourInput"]
QUICK = {"ensemble.members": 2, "stopping.max_epochs": 40}


@pytest.fixture
def paints(monkeypatch):
    monkeypatch.setitem(KINDS, "colour", ColourInput)
    random = np.random.default_rng(0)
    channels = random.integers(0, 256, (300, 3))
    colours = ["#{:02x}{:02x}{:02x}".format(*row) for row in channels]
    return pd.DataFrame({"paint": colours, "x": random.random(300), "y": channels[:, 1] + random.random(300)})


def test_a_new_kind_trains_saves_predicts_and_explains(paints, tmp_path):
    model = tui_nn.train(paints, "y", QUICK)
    assert model.report["inputs"] == {"paint": "colour", "x": "number"}
    model.save(tmp_path / "model.tuinn")
    loaded = tui_nn.load(tmp_path / "model.tuinn")
    assert loaded.predict(paints).equals(model.predict(paints))
    assert (loaded.predict(paints).y_predicted - paints.y).std() < 0.3 * paints.y.std()
    explainer = tui_nn.explain(model, paints)
    assert explainer.importance().shares["paint"] > 0.9
    assert explainer.what_if(0, {"paint": "#00f000"})["y"].predicted[0] > 200


def test_onnx_refuses_a_kind_that_it_does_not_know(paints, trained):
    with pytest.raises(InputError, match="'paint', which is read as a colour"):
        to_onnx(trained(paints), no_progress)


def test_each_kind_is_listed_under_its_own_name():
    assert all(kind.kind == name and kind.help for name, kind in KINDS.items())
