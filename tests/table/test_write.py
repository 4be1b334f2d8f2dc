import gzip
import io
import os
import stat
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from python_calamine import CalamineWorkbook

from tui_nn.atomic import atomic_write
from tui_nn.settings import InputError
from tui_nn.table import write_table

PLAIN = [
    "007",
    "1.10",
    "+",
    "-1",
    "-1e3",
    "+ve",
    "-$5",
    "[red]",
    'say "a, b"',
    "two\nlines",
    "12345678901234567890",
]
FORMULAS = ["=1+1", "+A1", "-1+1", "@SUM(1)", " =cmd|x"]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.csv.gz", "out.xlsx", "out.parquet"])
def test_parts_are_written_as_one_table_that_reads_back(read, tmp_path, name):
    frame = pd.DataFrame({"text": PLAIN, "y": [np.nan] + [0.1] * (len(PLAIN) - 1)})
    write_table([frame[:1], frame[1:]], tmp_path / name)
    table = read(tmp_path / name)
    assert table.text("text", slice(None)) == PLAIN
    assert table.text("y", slice(2)) == ["", "0.1"]


def test_a_formula_stays_text_in_a_spreadsheet(read, tmp_path):
    frame = pd.DataFrame({"=name": FORMULAS, "n": 1})
    write_table([frame], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "'=name,n",
        *(f"'{text},1" for text in FORMULAS),
    ]
    write_table([frame], tmp_path / "out.xlsx")
    assert read(tmp_path / "out.xlsx").text("=name", slice(None)) == FORMULAS
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_an_escape_code_does_not_reach_the_terminal(capsys):
    write_table([pd.DataFrame({"\x1b[2J": ["\x1b]0;x\x07"]})], None)
    assert capsys.readouterr().out == '\\x1b[2J\n"\\x1b]0;x\\x07"\n'


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_failure_leaves_the_old_file_and_nothing_else(saved, frame, name):
    def parts():
        yield frame
        raise InputError("a bad row")

    path = saved("old", name)
    with pytest.raises(InputError):
        write_table(parts(), path)
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


def test_what_cannot_be_written_is_refused(frame, tmp_path):
    with pytest.raises(InputError, match=r"\.xlsx"):
        write_table([frame], tmp_path / "out.xls")
    with pytest.raises(InputError, match="32,767 characters"):
        write_table([pd.DataFrame({"text": ["x" * 40_000]})], tmp_path / "out.xlsx")


def test_a_private_file_stays_private_and_a_pipe_stays_a_pipe(saved, tmp_path):
    path = saved("old")
    path.chmod(0o600)
    with atomic_write(path) as partial:
        partial.write_text("new")
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)
    os.mkfifo(tmp_path / "pipe")
    with atomic_write(tmp_path / "pipe") as partial:
        assert partial.is_fifo()


def test_standard_output_is_utf8_in_any_locale(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    write_table([pd.DataFrame({"name": ["Zoë"]})], None)
    assert written.getvalue() == "name\nZoë\n".encode()


MIXED = {
    "amount": ["1.10", "NA", "3"],
    "code": ["007", "12", ""],
    "long": ["1234567890123456789", "1", "2"],
    "day": ["2024-01-31", "", "2024-02-01"],
    "either day": ["01/02/2024", "03/04/2024", ""],
    "y": [0.5, np.nan, np.inf],
}


def test_each_column_of_a_workbook_has_one_type(tmp_path):
    frame = pd.DataFrame(MIXED)
    write_table([frame[:1], frame[1:]], tmp_path / "out.xlsx")
    header, *rows = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python()
    assert dict(zip(header, map(list, zip(*rows, strict=True)), strict=True)) == MIXED | {
        "amount": [1.1, "", 3],
        "day": [date(2024, 1, 31), "", date(2024, 2, 1)],
        "y": [0.5, "", ""],
    }


def test_a_gzipped_tsv_has_tabs(tmp_path):
    write_table([pd.DataFrame({"a": [1], "b": [2]})], tmp_path / "out.tsv.gz")
    assert gzip.decompress((tmp_path / "out.tsv.gz").read_bytes()) == b"a\tb\n1\t2\n"


def test_a_sav_file_keeps_its_labels_and_gets_legal_names(read, tmp_path):
    labels = {"sex": {1.0: "female", 2.0: "male"}}
    pyreadstat.write_sav(
        pd.DataFrame({"sex": [1.0, 2.0, 9.0]}),
        tmp_path / "in.sav",
        column_labels={"sex": "Sex at birth"},
        variable_value_labels=labels,
        missing_ranges={"sex": [9]},
    )
    table = read(tmp_path / "in.sav")
    frame = table.frame().assign(**{"y p <=50K": 0.5, "Y p >=50K": 0.5, "to": "text"})
    write_table([frame], tmp_path / "out.sav", source=lambda: table)
    found, meta = pyreadstat.read_sav(tmp_path / "out.sav", user_missing=True)
    assert found.iloc[2].tolist() == [9, 0.5, 0.5, "text"]
    assert meta.column_labels == ["Sex at birth", "y p <=50K", "Y p >=50K", "to"]
    assert (meta.variable_value_labels, meta.missing_ranges) == (labels, {"sex": [{"lo": 9, "hi": 9}]})


def test_text_that_looks_like_a_workbook_s_own_markup_stays_text(read, tmp_path):
    texts = ["<r><t>a</t></r>", "<r>&</r>"]
    write_table([pd.DataFrame({"text": texts, "n": 1})], tmp_path / "out.xlsx")
    assert read(tmp_path / "out.xlsx").text("text", slice(None)) == texts
