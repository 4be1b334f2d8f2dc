"""A project written in format 1, from a generated table. Every later version must use it unchanged."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tui_nn.project import Project


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "shop"))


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
