import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.project import Project

QUICK = ["--set", "mlp.hidden=[8]", "--set", "ensemble.members=2", "--set", "stopping.max_epochs=5"]


def compared(command, *arguments):
    return json.loads(command("compare", "homes", *arguments, "--json").out)


def test_the_run_with_the_telling_input_is_better_and_its_twin_is_not(homes, command):
    command("train", homes, "--target", "price", *QUICK, "--set", "data.ignore=area")
    command("train", "homes", "--set", "data.ignore=[]")
    command("train", "homes")
    result = compared(command, 1, 2)
    runs = [Project.open(homes).run(number) for number in (1, 2)]
    rms = [run.report["targets"]["price"]["test"]["rms"] for run in runs]
    assert (result["better"], result["rows"]) == (2, 40)
    assert [run["scores"]["rms"] for run in result["runs"]] == pytest.approx(rms, rel=1e-4)
    difference = result["runs"][1]["differences"]["rms"]
    assert difference["difference"] == pytest.approx(rms[1] - rms[0], rel=1e-4)
    assert 0 < difference["uncertainty"] < -difference["difference"]
    assert compared(command)["better"] is compared(command, 1, 2, 3)["better"] is None
    assert tui_nn.compare("homes", 1, 2) == result
    assert tui_nn.compare([run.model() for run in runs], data=homes)["runs"] == result["runs"]
    assert "Run 2 is better" in command("compare", "homes", 1, 2).out


def test_runs_with_other_test_rows_are_marked_and_compared_on_the_shared_ones(homes, command):
    command("train", homes, "--target", "sold", *QUICK, "--set", "split.test=0.4")
    command("train", homes, "--model", "sfam", "--seed", 7)
    first, second = Project.open(homes).runs()
    shared = np.intersect1d(first.test_rows(), second.test_rows())
    result = compared(command, 1, 2)
    assert (result["rows"], result["judged_by"]) == (len(shared), "error")
    predicted = [run.model().predict(homes).sold_predicted[shared] for run in (first, second)]
    assert result["disagreements"] == (shared[predicted[0] != predicted[1]] + 1).tolist()
    assert "other test rows" in command("runs", "homes").out.splitlines()[2]


def test_a_later_file_is_added_and_no_learnt_row_is_compared(homes, command):
    everything = pd.read_csv(homes)
    everything[:120].to_csv(homes, index=False)
    Path("later").mkdir()
    everything[120:].to_csv("later/homes.csv", index=False)
    command("train", homes, "--target", "price", *QUICK)
    command("train", "homes", "--set", 'data.path=["homes.csv", "later/homes.csv"]')
    project = Project.open(homes)
    first, second = project.runs()
    assert (len(second.table()), second.snapshot(), len(project.data_path)) == (200, None, 2)
    unlearnt = np.setdiff1d(second.test_rows(), first.results().samples["train"])
    assert compared(command)["rows"] == len(unlearnt)
    assert "other data" in command("runs", "homes").out
    assert "overwritten" in command("predict", "homes", homes, "-o", "later/homes.csv", status=2).err


def test_a_run_of_several_files_keeps_its_copy_when_one_changes(homes, quick):
    Path("parts").mkdir()
    pd.read_csv(homes)[:50].to_parquet("parts/0.parquet")
    pd.read_csv(homes)[50:90].to_parquet("parts/1.parquet")
    project = Project.open(homes)
    run = project.start(project.with_file(quick, Path("parts")))
    Path("parts/1.parquet").unlink()
    run.train(lambda event: None)
    assert len(run.table()) == 290
    assert Project.open(Path("parts")).data_path == Path("parts").resolve()


def test_a_final_run_needs_new_rows(homes, command):
    command("train", homes, "--target", "price", *QUICK, "--final")
    assert "none of these runs learnt" in command("compare", "homes", status=2).err
    pd.read_csv(homes).eval("area = area + 1").to_csv("new.csv", index=False)
    assert compared(command, "--data", "new.csv")["rows"] == 200


def test_runs_keep_a_note_and_their_settings_cross_validation(homes, command):
    command("train", homes, "--target", "price", *QUICK)
    mean = json.loads(command("validate", "homes", "--folds", 2, "--json").out)["targets"]["price"]["mean"]
    command("train", "homes", "--seed", 3)
    _, _, first, second, *_ = command("runs", "homes", "--run", 1, "--note", "first\ntry").out.splitlines()
    assert "first try" in first
    assert f"2-fold RMS {mean['rms']:.4g}" in first
    assert "2-fold" not in second
