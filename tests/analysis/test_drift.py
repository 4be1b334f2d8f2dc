import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_nn


def customers(seed, rows=600):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"spend": rng.lognormal(3, 1, rows), "age": rng.normal(40, 10, rows)})
    frame["calls"], frame["plan"] = rng.poisson(2, rows), rng.choice(["a", "b", "c"], rows, p=[0.6, 0.3, 0.1])
    frame["score"] = np.where(rng.random(rows) < 0.1, np.nan, rng.random(rows))
    return frame.assign(left=np.where(frame.age + rng.normal(0, 5, rows) > 45, "yes", "no"))


@pytest.fixture(scope="module", params=["mlp", "sfam"])
def model_file(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("drift") / "m.tuinn"
    chosen = {"mlp.hidden": [8], "stopping.max_epochs": 10} if request.param == "mlp" else {"model": "sfam"}
    tui_nn.train(customers(0, 1500), "left", chosen | {"ensemble.members": 3}).save(path)
    return path


SHIFTS = {
    "spend": lambda rows: rows.spend * 1.6,
    "age": lambda rows: 40 + (rows.age - 40) * 1.7,
    "calls": lambda rows: rows.calls + 1,
    "plan": lambda rows: rows.plan.where(rows.index % 6 > 0, "new"),
    "score": lambda rows: rows.score.where(rows.index % 5 > 0),
}


def test_a_planted_shift_names_its_column_alone(model_file):
    model, new = tui_nn.load(model_file), customers(1).drop(columns="left")
    for name, shifted in SHIFTS.items():
        assert tui_nn.drift(model, new.assign(**{name: shifted}))["drifted"] == [name]
    both = tui_nn.drift(model, new.assign(age=new.age + 15, spend=SHIFTS["spend"]))
    assert both["drifted"] == ["age", "spend"]
    assert both["predictions"]["left"]["moved"]


def test_fresh_samples_name_nothing(model_file):
    model = tui_nn.load(model_file)
    results = [tui_nn.drift(model, customers(seed, 30 * seed)) for seed in range(1, 21)]
    assert sum(bool(result["drifted"]) for result in results) <= 1
    assert sum(result["predictions"]["left"]["moved"] for result in results) <= 1


def test_predict_says_so_only_when_a_file_has_clearly_moved(model_file, tmp_path, command):
    customers(1).to_csv(tmp_path / "same.csv", index=False)
    customers(1).eval("age = age + 10").to_csv(tmp_path / "older.csv", index=False)
    assert "drift" not in command("predict", model_file, tmp_path / "same.csv").err.replace(
        str(model_file), ""
    )
    assert (
        "drifted from the training rows in age." in command("predict", model_file, tmp_path / "older.csv").err
    )
    assert json.loads(command("drift", model_file, tmp_path / "older.csv", "--json").out)["drifted"] == [
        "age"
    ]
    assert "Moved in these 600 rows: age." in command("drift", model_file, tmp_path / "older.csv").out


def test_the_summary_holds_no_rows_own_value(model_file):
    spend = customers(0, 1500).spend
    assert not np.isin(tui_nn.load(model_file).summary.inputs["spend"].cuts, spend).any()


def test_later_dates_are_expected_after_a_split_by_time():
    frame = customers(0, 400).assign(day=pd.date_range("2024-01-01", periods=400))
    chosen = {"data.order": "day", "data.keep": ["day"], "ensemble.members": 2, "stopping.max_epochs": 2}
    result = tui_nn.drift(tui_nn.train(frame[:300], "left", chosen), frame[300:])
    assert (result["drifted"], result["expected"]) == ([], ["day"])


def test_an_older_run_is_summarized_from_its_table(tmp_path, command):
    project = shutil.copytree(Path(__file__).parents[1] / "project/format_2", tmp_path / "old")
    assert "No input has moved" in command("drift", project, project / "shop.csv", "--run", 1).out
    assert "_reason_1" in command("predict", project, project / "new.csv", "--run", 1, "--reasons", 1).out
    assert (
        "project" in command("drift", project / "runs/0001/model.tuinn", project / "shop.csv", status=2).err
    )
