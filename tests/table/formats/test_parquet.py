import pandas as pd
import pytest

from tui_nn.settings import InputError
from tui_nn.table import source_files


def test_a_folders_parts_may_differ_in_type_and_subfolders_give_columns(read, tmp_path):
    for year, y in ((2023, [1, 2]), (2024, [2.5])):
        (tmp_path / f"year={year}").mkdir()
        pd.DataFrame({"y": y}).to_parquet(tmp_path / f"year={year}" / "part.parquet")
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / ".part.parquet").touch()
    assert read(tmp_path).frame().to_dict("list") == {"year": [2023, 2023, 2024], "y": [1, 2, 2.5]}
    assert read(tmp_path).names == ["year", "y"]
    assert [file.parent.name for file in source_files(tmp_path)] == ["year=2023", "year=2024"]


def test_a_folder_without_parts_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="folder with no Parquet files"):
        read(tmp_path)


def test_typed_columns_are_written_back_in_their_types(read, tmp_path):
    frame = pd.DataFrame({"took": pd.to_timedelta([1, 2], "h"), "ok": [True, False], "tags": [["a"], []]})
    frame.to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").take([1]).frame().iloc[0].tolist() == [
        pd.Timedelta(hours=2),
        False,
        [],
    ]
