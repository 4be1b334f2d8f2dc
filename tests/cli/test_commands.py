import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import tui_nn
from tui_nn.project import Project

QUICK = ["--set=mlp.hidden=[8]", "--set=ensemble.members=5", "--set=stopping.max_epochs=5"]
PROJECT = "projects/homes"


@pytest.fixture
def train(homes, command):
    def run(*more, target="price", **options):
        return command("train", homes, "--target", target, *QUICK, *more, **options)

    return run


def printed(result):
    return pd.read_csv(io.StringIO(result.out))


def test_train_prints_results_on_one_stream_and_messages_on_the_other(train, command):
    result = train("--json")
    assert json.loads(result.out) == json.loads(Path(PROJECT, "runs/0001/report.json").read_text())
    assert result.err.startswith("Run 1 of projects/homes.\n")
    assert "\x1b" not in result.err
    assert command("report", PROJECT, "--json").out == result.out
    assert "Actual RMS" in command("report", PROJECT).out


def test_the_command_and_python_give_the_same_model(train, homes, quick):
    train("--seed", 3, "--jobs", 1)
    expected = tui_nn.train(homes, settings=quick | {"seed": 3}).predict(homes)
    assert_frame_equal(tui_nn.load(PROJECT).predict(homes), expected, check_exact=True)


def test_training_the_project_again_repeats_it(train, command, homes):
    train("--seed", 3)
    assert "seed=3" in command("train", PROJECT).err
    assert_frame_equal(*(tui_nn.load(PROJECT, run).predict(homes) for run in (1, 2)), check_exact=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["train", "hones.csv"], "Did you mean 'homes.csv'?"),
        (["train", "homes.csv", "--target", "prize"], "Did you mean 'price'?"),
        (["train", "homes.csv", "--set", "ensemble.membres=3"], "Did you mean 'ensemble.members'?"),
        (["train", "homes.csv", "--set", "ensemble.members=0"], "ensemble.members cannot be 0"),
        (["train", "homes.csv", "--set", "members"], "KEY=VALUE"),
        (["train", "homes.csv", "--preset", "sps"], "Did you mean 'spss'?"),
        (["train", "homes.csv", "--target", "price", "--model", "sfam"], "classes only"),
        (["train", "homes.csv", "--resume"], "no run yet"),
        (["train", "homes.csv", "--from-run", "1"], "no run yet"),
        (["train", "homes.csv", "--run", "1"], "--from-run"),
        (["train", "homes.csv", "--project", "homes.csv"], "homes.csv"),
        (["train", "-"], "Save the table as a file"),
        (["train", "."], "has no project.toml"),
        (["predict", "homes.csv", "homes.csv"], "no run yet"),
        (["predict", "lost.tuinn", "homes.csv"], "lost.tuinn"),
    ],
)
def test_bad_input_gets_one_plain_line_and_leaves_nothing(homes, command, arguments, words):
    result = command(*arguments, status=2)
    assert words in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert list(Path().iterdir()) == [homes]


def test_a_mistyped_command_gets_the_nearest(command):
    assert "'train'" in command("trian", "homes.csv", status=2).err


def test_users_text_cannot_steer_the_terminal(homes, command):
    homes.write_text(homes.read_text().replace("price", "\x1b[31m[red]price"))
    out = command("train", homes, *QUICK).out
    assert "[31m[red]price" in out
    assert "\x1b" not in out


def test_resume_keeps_a_runs_settings_and_leaves_a_finished_one_alone(train, command, homes, quick):
    Project.open(homes).start(quick)
    assert "another seed" in train("--resume", "--seed", 1, status=2).err
    assert "Resuming run 1" in train("--resume").err
    assert "already finished" in command("train", PROJECT, "--resume").err
    assert len(Project.open(homes).runs()) == 1


def test_from_run_trains_a_child_with_the_parents_settings(train, command, homes):
    train("--seed", 3, "--set", "mlp.skip=false"), train("--seed", 4)
    command("train", PROJECT, "--from-run", 1, "--set", "stopping.max_epochs=50")
    parent, _, child = Project.open(homes).runs()
    assert (child.parent, child.chosen["seed"]) == (1, 3)
    before, after = (run.report["targets"]["price"]["train"]["rms"] for run in (parent, child))
    assert after < before


def test_final_trains_an_ordinary_run_first_unless_there_is_one(train, homes):
    final = json.loads(train("--final", "--json").out)
    train("--final"), train("--final", "--seed", 1)
    runs = Project.open(homes).runs()
    assert [run.parent for run in runs] == [None, 1, 1, None, 4]
    assert (final["rows"]["train"], final["rows"]["test"]) == (200, 0)
    assert final["estimate"]["price"] == runs[0].report["targets"]["price"]["test"]


def test_a_sample_trains_by_its_name(homes, command):
    assert "species" in command("train", "penguins", *QUICK).out


def test_predict_writes_every_cell_and_then_the_predictions(train, command):
    train()
    Path("new.csv").write_text("id,town,age,area,sold\n007,Hay,1.10,90,no\n008,Ely,5,9000,no\n")
    result = command("predict", PROJECT, "new.csv")
    header, first, second = result.out.splitlines()
    assert header == "id,town,age,area,sold,price_predicted,price_low,price_high,unfamiliar"
    assert first.startswith("007,Hay,1.10,90,no,")
    assert (first.split(",")[-1], second.split(",")[-1]) == ("town", "area")
    assert "Using run 1" in result.err
    assert "town: outside what training saw in 1 of 2 rows." in result.err


def test_predict_reads_standard_input_and_writes_each_format(train, command, homes, monkeypatch):
    train()
    expected = printed(command("predict", PROJECT, homes))["price_predicted"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(homes.read_bytes())))
    assert printed(command("predict", PROJECT, "-", "-o", "-"))["price_predicted"].equals(expected)
    for name, read in {"a.csv": pd.read_csv, "a.parquet": pd.read_parquet}.items():
        assert command("predict", PROJECT, homes, "-o", name).out == ""
        assert read(name)["price_predicted"].tolist() == pytest.approx(expected)


def test_predicting_a_file_again_keeps_its_old_predictions(train, command, homes):
    train()
    command("predict", PROJECT, homes, "-o", "old.csv")
    train("--seed", 1)
    again = printed(command("predict", PROJECT, "old.csv"))
    assert again["price_predicted_2"].tolist() == pytest.approx(pd.read_csv("old.csv")["price_predicted"])
    expected = tui_nn.load(PROJECT).predict(homes)["price_predicted"]
    assert again["price_predicted"].tolist() == pytest.approx(expected)


def test_new_rows_take_settings_for_reading_only(train, command, homes):
    train()
    Path("wide.csv").write_text(homes.read_text(), encoding="utf-16")
    assert "data.encoding" in command("predict", PROJECT, "wide.csv", status=2).err
    assert len(printed(command("predict", PROJECT, "wide.csv", "--set", "data.encoding=utf-16"))) == 200
    assert "fixed by training" in command("predict", PROJECT, homes, "--set", "seed=1", status=2).err


@pytest.mark.parametrize("output", ["new.csv", "link.csv", "homes.csv", f"{PROJECT}/runs/0001/model.tuinn"])
def test_no_output_overwrites_what_the_command_rests_on(train, command, homes, output):
    train()
    Path("link.csv").symlink_to(shutil.copy(homes, "new.csv"))
    before = Path(output).read_bytes()
    assert "would be overwritten" in command("predict", PROJECT, "new.csv", "-o", output, status=2).err
    assert Path(output).read_bytes() == before


def test_a_prediction_that_fails_keeps_the_old_output(train, command):
    train()
    Path("new.csv").write_text("town,age\nEly,3\n")
    Path("out.csv").write_text("kept")
    assert "'area'" in command("predict", PROJECT, "new.csv", "-o", "out.csv", status=2).err
    assert Path("out.csv").read_text() == "kept"


def test_a_model_file_serves_without_its_project(train, command, homes):
    train()
    expected = [command(*line).out for line in (["predict", PROJECT, homes], ["report", PROJECT])]
    command("export", PROJECT, "-o", "homes.tuinn")
    shutil.rmtree("projects")
    assert [command("predict", "homes.tuinn", homes).out, command("report", "homes.tuinn").out] == expected
    assert "--data" in command("explain", "homes.tuinn", status=2).err


def test_a_damaged_file_is_named_and_the_other_runs_still_open(train, command, homes):
    train(), train()
    for name in ("model.tuinn", "report.json"):
        file = Path(PROJECT, "runs/0002", name)
        file.write_bytes(file.read_bytes()[:100])
    assert "model.tuinn is damaged" in command("predict", PROJECT, homes, status=2).err
    assert "report.json is missing or damaged" in command("report", PROJECT, status=2).err
    assert "damaged" in command("runs", PROJECT, "--pin", 1).out
    assert "run 1 of projects/homes (pinned)" in command("predict", PROJECT, homes).err

    Path(PROJECT, "project.toml").write_text("[data\n")
    assert "project.toml" in command("train", PROJECT, status=2).err


def test_results_open_without_the_table(train, command, homes):
    train()
    homes.rename("houses.csv")
    assert "Actual RMS" in command("report", PROJECT).out
    command("report", PROJECT, "-o", "report.md")
    assert "Actual RMS" in Path("report.md").read_text()
    assert "has moved" in command("explain", PROJECT, status=2).err
    assert "Set data.path" in command("train", PROJECT, status=2).err
    command("train", PROJECT, "--set", "data.path=houses.csv")
    command("explain", PROJECT, "--run", 1)


def test_report_scores_a_labelled_file(train, command, homes):
    train()
    new = pd.read_csv(homes).head(50).assign(area=lambda frame: frame["area"] + 1)
    new.to_csv("new.csv", index=False)
    scores = json.loads(command("report", PROJECT, "--data", "new.csv", "--json").out)["targets"]["price"]
    misses = tui_nn.load(PROJECT).predict(new)["price_predicted"] - new["price"]
    assert scores["test"]["rms"] == pytest.approx((misses**2).mean() ** 0.5)


def test_validate_adds_no_run(homes, command):
    assert sum(json.loads(command("validate", homes, *QUICK, "--folds", 3, "--json").out)["rows"]) == 200
    assert not Path("projects").exists()


def test_validate_takes_an_effort(homes, command, monkeypatch):
    def stop(data, settings, **options):
        raise tui_nn.InputError(f"The effort is {settings['effort']}.")

    monkeypatch.setattr(tui_nn, "validate", stop)
    assert "The effort is quick." in command("validate", homes, "--effort", "quick", status=2).err


def test_the_help_names_the_formats_of_an_output(command):
    assert ".sav" in command("predict", "--help").out


def test_remember_makes_a_child_run(train, command, homes):
    train("--set=ensemble.correction=on")
    Path("new.csv").write_text("town,age,area,sold,price\nEly,70,150,no,5000\n")
    assert "Run 2" in command("remember", PROJECT, "new.csv").err
    said = command("remember", PROJECT, "new.csv", "--run", 1, "-o", "more.tuinn").err
    assert "The file holds the errors of the training rows and any remembered rows" in said
    before, child, file = (
        printed(command("predict", *model, "new.csv"))["price_predicted"][0]
        for model in (["--run", 1, PROJECT], [PROJECT], ["more.tuinn"])
    )
    assert before < child == file
    assert [run.parent for run in Project.open(homes).runs()] == [None, 1]


def test_forecast_goes_on_from_the_last_date(homes, command):
    command("train", "sunspots", *QUICK)
    frame = printed(command("forecast", "sunspots", "--steps", 3))
    last = pd.read_csv("projects/sunspots/sunspots.csv")["year"].max()
    assert frame["year"].tolist() == [last + 1, last + 2, last + 3]


def test_explain_gives_importance_a_response_and_a_what_if(train, command):
    train("--set=stopping.max_epochs=60")

    def explained(*more):
        assert command("explain", PROJECT, *more).out
        return json.loads(command("explain", PROJECT, *more, "--json").out)

    importance = explained()["importance"]
    assert (next(iter(importance)), sum(importance.values())) == ("area", pytest.approx(1))
    curve = explained("--response", "area")["response"]["curves"]["price"]
    assert curve[0] < curve[-1]
    row = explained("--row", 2, "--change", "area=190")["row"]
    assert row["changed"]["price_predicted"] > row["prediction"]["price_predicted"]
    assert len(row["nearest"]) == 5
    assert "200 rows" in command("explain", PROJECT, "--row", 201, status=2).err


def test_explain_reads_sfams_nodes_as_rules(train, command):
    train("--model", "sfam", target="sold")
    rules = json.loads(command("explain", PROJECT, "--json").out)["rules"]
    assert {rule["label"] for rule in rules} == {"yes", "no"}


def test_stop_finishes_a_paused_run(homes, quick, command):
    Project.open(homes).start(quick)
    assert "Run 1 is paused" in command("stop", PROJECT).err
    assert "Run 1 is finished" in command("stop", PROJECT, "--finish").err
