from pathlib import Path

import pytest
from xlsxwriter import Workbook

from tui_nn.settings import InputError


def test_a_name_that_starts_with_a_tilde(read, saved, tmp_path, monkeypatch):
    saved("a,y\n1,2\n3,4\n", "~data.csv")
    monkeypatch.chdir(tmp_path)
    assert read(Path("~data.csv")).names == ["a", "y"]


def test_a_long_text_shared_by_many_cells_is_refused_before_it_is_copied(read, tmp_path):
    def shared_by(rows):
        path, text = tmp_path / f"{rows}.xlsx", "x" * 32_000
        with Workbook(path) as book:
            book.add_worksheet().write_column(0, 0, ["remark", *[text] * rows])
        return path

    assert len(read(shared_by(20), header=True)) == 20
    with pytest.raises(InputError, match=r"repeats long texts.* 0\.3 GB"):
        read(shared_by(10_000))


def test_asnn_rows_without_names_keep_their_first_input(prepared):
    rows = "".join(f"{row / 7:.2f} {row % 5 / 3:.2f} {row % 2} {1 - row % 2}\n" for row in range(20))
    dataset = prepared("15 5\n" + rows, targets=[], outputs=2, one_hot=True)
    assert list(dataset.inputs) == ["column_1", "column_2"]
