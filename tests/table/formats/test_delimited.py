import gzip
import io
import sys
from pathlib import Path

import pytest

from tui_nn.settings import Data, InputError
from tui_nn.table.columns.numbers import read_numbers
from tui_nn.table.formats import delimited, records
from tui_nn.table.read import read_chunks

CLEAN = "size,town,y\n1.5,Oslo,10\n2.25,Bern,20\n3.0,Rome,30\n"
FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'size,town,y\n"1,5",Oslo,10\n"2,25",Bern,20\n"3,0",Rome,30\n',
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": "  size  town    y\n  1.5   Oslo   10\n  2.25  Bern   20 \n  3.0   Rome   30\n",
    "a space after each comma": CLEAN.replace(",", ", "),
    "spaces before quotes": 'size, "town", y\n1.5, "Oslo", 10\n2.25, "Bern", 20\n3.0, "Rome", 30\n',
    "every field quoted": '"' + CLEAN.strip().replace(",", '","').replace("\n", '"\n"') + '"',
    "a sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a byte-order mark": "\ufeff" + CLEAN,
    "a title": "Sales by town, 2026\n\n" + CLEAN,
    "a title as wide as the table": "Sales, by town, in euros\n\n" + CLEAN,
    "details as wide as the table": "Report,Sales,2026\n" + CLEAN,
    "export details": "Report,,\nExported:,2026-01-02,\nBy,finance,\n,,\n" + CLEAN,
    "comments": "# made on Monday, by hand, twice, in a hurry\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n") + "  \n",
    "a trailing separator": CLEAN.replace("\n", ",\n"),
    "a trailing separator on rows only": CLEAN.replace("0\n", "0,\n"),
    "rows of bare separators": CLEAN.replace("20\n", "20\n,,\n") + ",,\n,\n",
    "a row of units": CLEAN.replace("y\n", "y\nm²,,EUR\n"),
}


def check_clean(table):
    assert table.names == ["size", "town", "y"]
    numbers = [read_numbers(table.columns[name], table.decimal, name)[0].tolist() for name in ("size", "y")]
    assert numbers == [[1.5, 2.25, 3], [10, 20, 30]]
    assert [town.strip() for town in table.text("town", slice(None))] == ["Oslo", "Bern", "Rome"]


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_table(read, form):
    check_clean(read(FORMS[form]))


def test_gzip_capitals_and_standard_input(read, saved, monkeypatch):
    check_clean(read(saved(gzip.compress(CLEAN.encode()), "table.csv.gz")))
    check_clean(read(saved(CLEAN, "TABLE.CSV")))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    check_clean(read(Path("-")))


def test_guesses_are_noted_with_the_setting_that_overrides_them(read):
    notes = " ".join(read("Title\n" + FORMS["semicolons and decimal commas"]).notes)
    assert all(key in notes for key in ("data.header", "data.separator", "data.decimal"))
    assert read(CLEAN).notes == []


def test_overrides(read):
    check_clean(read(CLEAN.replace(",", "~"), separator="~"))
    check_clean(read("a,b,c\nd,e,f\n" + CLEAN, header=3))
    assert len(read(CLEAN, header=False)) == 4
    assert read("1,5,2\n3,4,5\n", header=True).names == ["1", "5", "2"]


@pytest.mark.parametrize(
    "text", ["M,0.45,15\nF,0.35,7\nM,0.5,9\n", "p,x,s\ne,x,s\np,b,y\n", "1,2,3\n4,5,6\n7,8,9\n"]
)
def test_with_no_header_the_first_row_is_data(read, text):
    table = read(text)
    assert (table.names, len(table)) == (["column_1", "column_2", "column_3"], 3)


def test_numbered_and_unnamed_columns(read):
    assert read("0,1,2\n0.5,0.1,7\n0.2,0.9,3\n").names == ["0", "1", "2"]
    assert read("2020,2021,y\n1.5,2.5,a\n3.5,4.5,b\n").names == ["2020", "2021", "y"]
    assert read(",a,b\n0,1.5,2\n1,2.5,3\n").names == ["column_1", "a", "b"]
    assert read('"a" "b"\n"1" 1.5 2\n"2" 2.5 3\n"3" 1.5 3\n').names == ["column_1", "a", "b"]


def test_a_row_of_words_after_a_gap_is_data(read):
    assert len(read("kind,size\n\nred,1\n\nblue,unknown\n\nred,2\n")) == 3


def test_repeated_names_are_all_kept_and_addressable(read):
    table = read("x,x,X,x_2\n1,2,3,4\n")
    cells = {name: table.text(table.find(name, ""), slice(1))[0] for name in table.names}
    assert cells == {"x": "1", "x_3": "2", "X": "3", "x_2": "4"}


def test_one_column(read):
    assert read("New town\nNew York\nOslo\nSan Luis Obispo\n").names == ["New town"]
    assert read("y\n1.5\n2.5\n").text("y", slice(None)) == ["1.5", "2.5"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b,c\n", "line 1, but no rows"),
        (CLEAN + "\n4,Riga\n", "Line 6 has 2 cells"),
        (CLEAN + "4,Riga,40,50\n", "Line 5 has 4 cells"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n1,2\n1,2\n", "Line 2 has 3 cells"),
        (CLEAN + '4,Riga,"40\n5,Bonn,50\n', "line 5 is never closed"),
        (CLEAN * 100 + '4,Riga,"40\n', "line 401 is never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b"\0\1\2\3", "binary"),
        ("town,y\nKöln,1\n".encode("cp1252"), "data.encoding"),
    ],
)
def test_a_broken_file_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(read, encoding):
    assert read("town,y\nKöln,1\n".encode(encoding), encoding=encoding).text("town", slice(1)) == ["Köln"]


def test_a_missing_file_offers_the_nearest(read, saved):
    with pytest.raises(InputError, match=r"Did you mean .*houses\.csv"):
        read(saved(CLEAN, "houses.csv").with_name("huoses.csv"))


def test_blocks_keep_cells_and_line_numbers_whole(read, saved, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 200)
    monkeypatch.setattr(records, "PART_CELLS", 60)
    notes = [f"two\nlines, {row}" if row % 7 == 0 else f"{row}" for row in range(300)]
    path = saved("n,note\n" + "".join(f'{row},"{note}"\n' for row, note in enumerate(notes)))
    assert max(map(len, read_chunks(path, Data()))) < 40
    table = read(path)
    assert table.text("note", slice(None)) == notes
    assert table.text("note", [299, 0, 150]) == [notes[299], notes[0], notes[150]]
    assert table.take([]).frame().shape == (0, 2)
    assert table.place(299) == f"line {len(path.read_text().splitlines())}"
