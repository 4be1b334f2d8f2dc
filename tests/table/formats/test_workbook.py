import zipfile
from datetime import date

import pytest
import xlwt
from xlsxwriter import Workbook

from tui_nn.settings import Data, InputError
from tui_nn.table import read_table


@pytest.fixture
def book(tmp_path):
    with Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("Cover").write("A1", "Prices")
        sheet = book.add_worksheet("Data")
        sheet.write("B2", "Prices by day")
        sheet.write_row("B4", ["day", "code", "y"])
        for row in range(10):
            sheet.write_row(4 + row, 1, [date(2024, 2, row + 1), "007", row * 1.5])
        book.add_worksheet("New").write_column("A1", ["size", 1, 2])
    return tmp_path / "book.xlsx"


def test_the_table_is_found_among_the_sheets(read, book):
    table = read(book)
    assert table.frame().iloc[1].to_dict() == {"day": "2024-02-02", "code": "007", "y": "1.5"}
    assert table.place(0) == "line 5"
    assert "'Data'" in table.notes[0]


def test_a_sheet_is_chosen_by_name_by_number_or_by_the_models_columns(read, book):
    assert read(book, sheet="New").names == read(book, sheet=4).names == ["size"]
    assert read_table(book, Data(), ["size"]).names == ["size"]
    with pytest.raises(InputError, match="Did you mean 'Data'"):
        read(book, sheet="Dta")
    with pytest.raises(InputError, match="empty"):
        read(book, sheet="Empty")


def test_xls(read, tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Data")
    for line, row in enumerate([["Prices"], [], ["code", "y", "day"], ["007", 1.5], ["Köln", 2]]):
        for place, cell in enumerate(row):
            sheet.write(line, place, cell)
    sheet.write(3, 2, date(2024, 2, 29), xlwt.easyxf(num_format_str="dd/mm/yy"))
    book.save(tmp_path / "book.xls")
    table = read(tmp_path / "book.xls")
    assert table.frame().to_dict("list") == {
        "code": ["007", "Köln"],
        "y": ["1.5", "2"],
        "day": ["2024-02-29", ""],
    }
    assert table.place(0) == "line 4"


def test_ods_with_a_merged_cell(read, tmp_path):
    def row(*cells):
        return f"<table:table-row>{''.join(cells)}</table:table-row>"

    name = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    merged = number(1.5).replace("/>", ' table:number-rows-spanned="2"/>')
    rows = row(name("a"), name("y")) + row(merged, number(2)) + row("<table:covered-table-cell/>", number(3))
    prefixes = ("table", "office", "text")
    spaces = " ".join(f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in prefixes)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table {spaces} table:name="One">{rows}</table:table>')
    assert read(tmp_path / "book.ods").frame().to_dict("list") == {"a": ["1.5", "1.5"], "y": ["2", "3"]}


@pytest.mark.parametrize(("top", "left"), [(0, 0), (2, 1)])
def test_merged_cells_are_filled_and_merged_headers_keep_their_names(read, tmp_path, top, left):
    with Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(top, left, top + 1, left, "region")
        sheet.merge_range(top, left + 1, top, left + 2, "Weather")
        sheet.write_row(top + 1, left + 1, ["rain", "sun"])
        sheet.merge_range(top + 2, left, top + 4, left, "north")
        for row in range(4):
            sheet.write_row(top + 2 + row, left + 1, [row, 2 * row])
    table = read(tmp_path / "book.xlsx")
    assert table.names == ["region", "rain", "sun"]
    assert table.text("region", slice(None)) == ["north", "north", "north", ""]


@pytest.mark.parametrize(("cells", "decimal"), [(["7,707", 1.234], ","), (["7,707", 1.234, "0,5"], "auto")])
def test_text_cells_follow_the_decimal_mark_and_stored_numbers_do_not(
    prepared, trained, saved, tmp_path, cells, decimal
):
    with Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", *cells * 6])
        sheet.write_column(0, 1, ["y", *(row**0.5 for row in range(6 * len(cells)))])
    assert prepared(tmp_path / "book.xlsx", decimal=decimal).values.x[:2].tolist() == [7.707, 1.234]
    model = trained(tmp_path / "book.xlsx", {"data.decimal": decimal})
    assert model.read(tmp_path / "book.xlsx").x[:2].tolist() == [7.707, 1.234]
    assert model.read(saved("x;note\n7,707;a\n")).x[0] == 7.707
