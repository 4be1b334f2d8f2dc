"""One table of every kind gives the same predictions from every format, and from ONNX."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import onnxruntime
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import tui_nn
from tui_nn.settings import InputError
from tui_nn.table import KINDS
from tui_nn.table.columns.clock import write_durations

QUICK = {"ensemble.members": 2, "stopping.max_epochs": 3, "split.detect": False}
WORDS = ["good", "poor", "late", "très", "быстро", "box", "lid", "was", "the", "it's", "50%", "a,b"]


def typed_table(seed, rows=80):
    """A column of each kind, named after it, in the types that a frame would have, with some blanks."""
    random = np.random.default_rng(seed)
    minutes = pd.to_timedelta(random.integers(0, 500_000, rows), "min")
    frame = pd.DataFrame(
        {
            "number": random.normal(size=rows).round(3),
            "category": random.choice(["red", "green", "dark blue"], rows),
            "text": [" ".join(random.choice(WORDS, 6)) for _ in range(rows)],
            "tags": [
                [tag for tag in ("pool", "WiFi", "lift", "view") if random.random() < 0.5]
                for _ in range(rows)
            ],
            "date": pd.Timestamp("2024-01-01") + minutes,
            "duration": pd.to_timedelta(random.integers(0, 200_000, rows), "s"),
            "time": (pd.Timestamp("2024-01-01") + minutes[::-1]).time,
            "flag": random.random(rows) < 0.5,
        }
    )
    y = frame.number + 3 * frame.text.str.count("good") + frame.duration.dt.days + random.normal(size=rows)
    blanks = pd.DataFrame(random.random(frame.shape) < 0.05, columns=frame.columns).assign(
        flag=False, tags=False
    )
    return frame.mask(blanks).assign(y=y.round(3))


def as_written(frame):
    """With text for all but numbers, as a file without types has them."""
    return frame.assign(
        tags=frame.tags.map("; ".join),
        date=frame.date.dt.strftime("%Y-%m-%d %H:%M"),
        duration=write_durations(frame.duration.dt.total_seconds()),
        time=frame.time.map(str, na_action="ignore"),
        flag=frame.flag.map(str),
    )


def write_workbook(frame, path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        forms = {"date": "yyyy-mm-dd hh:mm", "duration": "[h]:mm:ss", "time": "hh:mm"}
        for index, (name, column) in enumerate(frame.assign(tags=frame.tags.map(";".join)).items()):
            sheet.write(0, index, name)
            style = book.add_format({"num_format": forms.get(name, "General")})
            for row, cell in column.dropna().items():
                sheet.write(row + 1, index, cell, style)


def write_sqlite(frame, path):
    with closing(sqlite3.connect(path)) as database:
        as_written(frame).to_sql("rows", database, index=False)


def write_arff(frame, path):
    header = [f"@attribute {name} {'numeric' if name in ('number', 'y') else 'string'}" for name in frame]
    cells = as_written(frame).astype(object).fillna("?").to_numpy()
    rows = [",".join(json.dumps(cell, ensure_ascii=False) for cell in row) for row in cells]
    path.write_text("\n".join([*header, "@data", *rows]), encoding="utf-8")


def write_parts(frame, path):
    path.mkdir()
    frame[:30].to_parquet(path / "part-0.parquet")
    frame[30:].to_parquet(path / "part-1.parquet")


def write_labelled(write):
    def in_format(frame, path):
        written = as_written(frame).assign(date=frame.date)
        write(written.fillna(dict.fromkeys(["category", "text", "time"], "")), path)

    return in_format


def records(frame):
    return as_written(frame).assign(tags=frame.tags, flag=frame.flag)


WRITERS = {
    "t.csv": lambda frame, path: as_written(frame).to_csv(path, index=False),
    "t.txt.gz": lambda frame, path: as_written(frame).to_csv(path, index=False, sep=";", decimal=","),
    "t.xlsx": write_workbook,
    "t.parquet": pd.DataFrame.to_parquet,
    "parts": write_parts,
    "t.json": lambda frame, path: records(frame).to_json(path),
    "t.jsonl": lambda frame, path: records(frame).to_json(path, orient="records", lines=True),
    "t.sqlite": write_sqlite,
    "t.arff": write_arff,
    "t.sav": write_labelled(pyreadstat.write_sav),
    "t.dta": write_labelled(pyreadstat.write_dta),
}


@settings(max_examples=2, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 1000))
def test_every_format_trains_and_predicts_alike(tmp_path_factory, seed):
    frame, folder = typed_table(seed), tmp_path_factory.mktemp("formats")
    model = tui_nn.train(frame, "y", QUICK, jobs=1)
    assert model.report["inputs"] == {kind: kind for kind in KINDS} | {"flag": "category"}
    expected = model.predict(frame)
    for name, write in WRITERS.items():
        write(frame, folder / name)
        pd.testing.assert_frame_equal(model.predict(folder / name), expected, obj=name)
        again = tui_nn.train(folder / name, "y", QUICK, jobs=1)
        pd.testing.assert_frame_equal(again.predict(frame), expected, obj=f"trained on {name}")


def run_onnx(model, rows, path):
    tui_nn.export(model, path)
    session = onnxruntime.InferenceSession(path)
    types = {"tensor(float)": "float32", "tensor(double)": "float64"}
    feed = {
        column.name: rows[column.name].to_numpy(types[column.type])
        if column.type in types
        else rows[column.name].fillna("").to_numpy(object)
        for column in session.get_inputs()
    }
    return session.run(["y_predicted", "y_high"], feed)


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S+09:00", "%d/%m/%Y", "%m.%d.%Y", "%Y%m%d"]
)
def test_onnx_carries_every_kind_but_text(tmp_path, form):
    frame = typed_table(0, rows=150)
    rows = as_written(frame).assign(
        date=frame.date.dt.strftime(form), y=frame.y + frame.date.dt.month.fillna(0)
    )
    model = tui_nn.train(rows, "y", QUICK | {"data.ignore": "text"}, jobs=1)
    rows.loc[:2, "duration"] = ["-0:00:09", "90", "1:30"]
    for some in (rows, rows[:1].assign(tags="")):
        expected = model.predict(some)[["y_predicted", "y_high"]].T
        np.testing.assert_allclose(run_onnx(model, some, tmp_path / "m.onnx"), expected, atol=1e-3)


def test_onnx_refuses_text_and_stops_at_a_date_that_it_cannot_read(tmp_path):
    rows = as_written(typed_table(0))
    with pytest.raises(InputError, match="'text', which is read as free text"):
        tui_nn.export(tui_nn.train(rows, "y", QUICK, jobs=1), tmp_path / "m.onnx")
    model = tui_nn.train(rows[["date", "y"]], "y", QUICK, jobs=1)
    with pytest.raises(Exception, match="Cast"):
        run_onnx(model, rows.assign(date="3 May 2024"), tmp_path / "m.onnx")
