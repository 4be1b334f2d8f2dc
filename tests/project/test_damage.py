"""A damaged file in a run gives one line, or does no harm."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tui_nn.model import Model
from tui_nn.project import Project
from tui_nn.settings import InputError

MLP, SFAM, MEMORY, SERIES, PAUSED = (Path(f"runs/000{number}") for number in range(1, 6))
ONE_STEP_SERIES = Path(__file__).with_name("format_2") / SERIES


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format_3"), tmp_path / "shop"))


def spoilt(text, how):
    content = json.loads(text)
    return {
        "empty": "{}",
        "a list": "[]",
        "null": "null",
        "lists": json.dumps({key: [[1]] for key in content}),
        "words": json.dumps(dict.fromkeys(content, "x") | {"format": "x"}),
    }[how]


HOW = pytest.mark.parametrize("how", ["empty", "a list", "null", "lists", "words"])


@HOW
@pytest.mark.parametrize("name", ["origin.json", "resolved.json", "report.json"])
def test_a_damaged_json_file_is_named(command, name, how):
    (MLP / name).write_text(spoilt((MLP / name).read_text(), how))
    assert "damaged" in command("runs", ".").out
    error = command("train", ".", "--resume", "--run", 1, status=2).err
    assert f"{name} is missing or damaged" in error.splitlines()[-1]
    command("predict", ".", "new.csv", "--run", 2)


def test_a_wrong_type_deep_in_the_report_is_named(command):
    report = json.loads((MLP / "report.json").read_text())
    report["targets"]["sales"]["test"] = "x"
    (MLP / "report.json").write_text(json.dumps(report))
    assert "report.json is missing or damaged" in command("report", ".", "--run", 1, status=2).err


@HOW
def test_a_damaged_pin_is_named(command, how):
    Path("runs/pinned.json").write_text(spoilt('{"run": 1}', how))
    assert "pinned.json is damaged" in command("predict", ".", "new.csv", status=2).err
    command("runs", ".", "--unpin")


@HOW
def test_a_damaged_line_of_history_is_passed_over(how):
    events, file = Project.open(Path()).run(5).history(), PAUSED / "history.jsonl"
    text = file.read_text()
    file.write_text(f"{spoilt(text.splitlines()[0], how)}\n{text}")
    assert Project.open(Path()).run(5).history() == events != []


def test_a_run_in_a_newer_format_is_refused(command):
    origin = json.loads((PAUSED / "origin.json").read_text())
    (PAUSED / "origin.json").write_text(json.dumps(origin | {"format": 99}))
    assert "Upgrade tui-nn" in command("train", ".", "--resume", status=2).err


def records(value, name):
    if isinstance(value, dict) and value.get("class") == name:
        yield value["dict"]
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from records(part, name)


def rewritten(run, record, field, change):
    """The run's model with one field changed, under good checksums."""
    with zipfile.ZipFile(run / "model.tuinn") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(files["contents.json"])
    fields = next(records(document, record))
    if callable(change):
        name = f"{fields[field]['array']}.npy"
        np.save(changed := io.BytesIO(), change(np.load(io.BytesIO(files[name]))))
        files[name] = changed.getvalue()
    else:
        fields[field] = change
    with zipfile.ZipFile("changed.tuinn", "w") as archive:
        for name, content in (files | {"contents.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    return "changed.tuinn"


def test_a_model_that_is_rewritten_unchanged_opens():
    assert Model.load(rewritten(MLP, "Networks", "weights", np.copy)).members


@pytest.mark.parametrize(
    ("run", "record", "field", "change"),
    [
        (MLP, "Networks", "weights", lambda weights: weights[:, 1:]),
        (MLP, "Networks", "weights", lambda weights: weights[1:]),
        (MLP, "Networks", "weights", np.ravel),
        (MLP, "Networks", "weights", lambda weights: weights * np.nan),
        (MLP, "Networks", "weights", lambda weights: np.full_like(weights, np.inf)),
        (MLP, "Networks", "weights", lambda weights: weights.astype(str)),
        (MLP, "Networks", "weights", None),
        (MLP, "Shape", "hidden", {"tuple": [10**9]}),
        (MLP, "Shape", "activation", "none of them"),
        (MLP, "Combiner", "weights", lambda weights: weights * 0),
        (MLP, "Scale", "center", {"float": "nan"}),
        (MLP, "Scale", "spread", "wide"),
        (MLP, "Intervals", "quantile", {"float": "nan"}),
        (MLP, "Intervals", "slopes", lambda slopes: slopes[1:]),
        (MLP, "ClassTarget", "classes", ["only"]),
        (MLP, "Model", "report", {"dict": {}}),
        (MLP, "Model", "stacks", []),
        (MLP, "Model", "encoder", 7),
        (SFAM, "Panel", "outcomes", lambda outcomes: outcomes[:1]),
        (MEMORY, "Memory", "residuals", lambda residuals: residuals[:2]),
        (MEMORY, "Memory", "ranks", lambda ranks: ranks[:, 1:]),
        (SERIES, "SeriesSet", "lags", 10**9),
        (SERIES, "SeriesSet", "lags", -1),
        (SERIES, "SeriesSet", "season", 10**9),
        (ONE_STEP_SERIES, "Series", "lags", 10**9),
        (ONE_STEP_SERIES, "Series", "lags", 1e9),
        (ONE_STEP_SERIES, "Series", "lags", -1),
        (SERIES, "Calendar", "step", 0),
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(run, record, field, change):
    with pytest.raises(InputError, match=r"changed\.tuinn is damaged"):
        Model.load(rewritten(run, record, field, change))


def test_the_list_of_runs_calls_a_damaged_one_damaged(command):
    (PAUSED / "origin.json").write_text("null")
    states = dict(line.split()[:2] for line in command("runs", ".").out.splitlines() if len(line.split()) > 1)
    assert (states["1"].rstrip(","), states["5"]) == ("finished", "damaged")
