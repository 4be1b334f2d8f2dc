import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pyreadstat
import pytest

import tui_nn
from tui_nn.project import predict_file
from tui_nn.settings import InputError


@pytest.fixture
def coded(frame):
    return frame.assign(code=["01", "02", "X", "1.5"] * 50, note="same").rename(columns={"a": "Floor Area"})


@pytest.fixture
def model(trained, coded):
    return trained(coded)


def test_order_case_spacing_extras_and_separator_change_nothing(model, coded, saved):
    other = coded.drop(columns=["y", "note"]).iloc[:, ::-1].assign(extra=1)
    other = other.rename(columns={"Floor Area": " floor_area ", "colour": "COLOUR"})
    path = saved("New rows\n" + other.to_csv(index=False, sep=";", decimal=","))
    pd.testing.assert_frame_equal(model.predict(path), model.predict(coded))


def test_a_saved_model_gives_the_same_bits(model, coded, tmp_path):
    assert "note" in model.report["ignored"]
    model.save(tmp_path / "model.tuinn")
    assert tui_nn.load(tmp_path / "model.tuinn").predict(coded).equals(model.predict(coded))


@pytest.mark.parametrize("code", ["01", "1", "1.0"])
def test_one_row_is_read_by_the_stored_kinds(model, saved, code):
    values = model.read(saved(f"Floor Area,b,colour,code\n0.5,,Red,{code}\n"))
    assert values.loc[0, ["Floor Area", "colour", "code"]].tolist() == [0.5, "red", "01"]
    assert np.isnan(values["b"][0])


def test_one_row_takes_the_trained_decimal_mark_and_date_order(trained, frame, saved):
    frame["day"] = ["25.03.2024", "01.02.2023"] * 100
    model = trained(saved(frame.to_csv(index=False, sep=";", decimal=",")))
    values = model.read(saved("a;b;colour;day\n1,234;2;red;03.04.2024\n"))
    assert (values["a"][0], values["day"][0]) == (1.234, pd.Timestamp("2024-04-03"))


def test_an_absent_input_is_refused_by_name(model, coded):
    with pytest.raises(InputError, match=r"'colour'.*'color'"):
        model.predict(coded.rename(columns={"colour": "color"}))


def test_names_that_differ_by_case_do_not_stand_in_for_each_other(trained, frame):
    with pytest.raises(InputError, match="'A'"):
        trained(frame.rename(columns={"b": "A"})).predict(frame)


def test_unfamiliar_values_are_predicted_and_named(model, coded):
    rows = coded[:4].assign(colour=["red", "mauve", "red", "red"], b=["0", "1e100", "-9", "about 1"])
    predictions = model.predict(rows)
    assert np.isfinite(predictions["y_predicted"]).all()
    assert predictions["unfamiliar"].tolist() == ["", "b; colour", "b", "b"]


def test_cells_are_written_back_as_typed_and_the_input_is_safe(model, saved, tmp_path):
    row = "007,12345678901234567890,NA,1.10,+1,red,01"
    source = saved(f"n,id,land,Floor Area,b,colour,code\n{row}\n")
    predict_file(model, source, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith(row + ",")
    with pytest.raises(InputError):
        predict_file(model, source, source)
    assert source.read_text().endswith(row + "\n")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_an_spss_files_blanks_are_written_back_as_blanks(trained, frame, tmp_path, suffix):
    pyreadstat.write_sav(frame[:3].assign(a=[1, np.nan, 2]), source := tmp_path / "new.sav")
    predict_file(trained(frame), source, output := tmp_path / f"out.{suffix}")
    if suffix == "parquet":
        assert pq.read_table(output)["a"].to_pylist() == [1, None, 2]
    elif suffix == "xlsx":
        with zipfile.ZipFile(output) as book:
            assert re.findall(r'r="A(\d)"', book.read("xl/worksheets/sheet1.xml").decode()) == ["1", "2", "4"]
    else:
        assert [line.split(",")[0] for line in output.read_text().splitlines()] == ["a", "1", "", "2"]
