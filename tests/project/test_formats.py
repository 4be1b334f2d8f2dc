"""A project in each released format, from a generated table. Every later version must use them unchanged."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tui_nn.model.storage.archive import FORMAT
from tui_nn.project import Project


@pytest.fixture(autouse=True, params=range(1, FORMAT + 1))
def _in_a_copy(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name(f"format_{request.param}"), tmp_path / "shop"))


def assert_as_expected(result, name):
    # Another processor may round float32 sums differently.
    found, expected = pd.read_csv(io.StringIO(result.out)), pd.read_csv(f"expected/{name}.csv")
    assert_frame_equal(found, expected, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("number", [1, 2, 3, 4], ids=["two targets", "sfam", "memory", "series"])
def test_a_run_opens_and_predicts_as_it_did(command, number):
    assert_as_expected(command("predict", ".", "new.csv", "--run", number), number)
    assert "Test:" in command("report", ".", "--run", number).out
    run = Project.open(Path()).run(number)
    assert run.results().report == run.model().report == run.report
    assert run.history()[-1].active == 0
    assert len(run.table()) == 64


def test_a_series_forecasts_as_it_did(command):
    assert_as_expected(command("forecast", ".", "--steps", 3, "--future", "new.csv"), "forecast")


def test_a_paused_run_ends_as_it_would_have(command):
    assert Project.open(Path()).run(5).status == "paused"
    command("train", ".", "--resume")
    found = pd.read_csv(io.StringIO(command("predict", ".", "new.csv", "--run", 5).out))
    expected = pd.read_csv("expected/5.csv")
    # Intervals are fitted when a run ends, so they follow today's method. These rows lie past the range.
    bounds = [name for name in expected if name.endswith(("_low", "_high"))]
    assert_frame_equal(found.drop(columns=bounds), expected.drop(columns=bounds), rtol=5e-3, atol=1e-5)
    assert (found["sales_low"] < found["sales_predicted"]).all()
    assert (found["sales_predicted"] < found["sales_high"]).all()


@pytest.mark.parametrize("number", [1, 2], ids=["mlp", "sfam"])
@pytest.mark.parametrize("flags", [[], ["--final"]], ids=["further", "final"])
def test_a_run_has_descendants(command, number, flags):
    command("train", ".", "--from-run", number, *flags)
    child = Project.open(Path()).run(6)
    assert (child.status, child.parent, child.final) == ("finished", number, bool(flags))
