import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from tui_nn.settings import Data
from tui_nn.table.formats import parquet as parquet_format
from tui_nn.table.read import read_chunks


def test_a_frame_and_its_parquet_file_keep_their_types(prepared, frame, tmp_path):
    frame["code"] = pd.Categorical([1, 2, 30, None] * 50)
    frame["flag"] = frame.a > 1
    frame["count"] = pd.array([1, None, 3, 9] * 50, "Int64")
    frame["day"] = pd.to_datetime(["2024-01-02 10:30", None, "2024-03-01 00:00", "2023-05-01 00:00"] * 50)
    frame["flag"] = frame["flag"].astype("boolean")
    frame.to_parquet(tmp_path / "table.parquet")
    dataset = prepared(frame)
    kinds = {name: dataset.inputs[name] for name in ("code", "flag", "count", "day")}
    assert kinds == {"code": "category", "flag": "category", "count": "number", "day": "date"}
    assert dataset.values["day"].equals(frame["day"].astype("datetime64[us]"))
    pd.testing.assert_frame_equal(
        prepared(tmp_path / "table.parquet", categories="code").values, dataset.values
    )


def test_mixed_cells_and_names_that_are_not_text(read):
    table = read(pd.DataFrame({0: [1, "x", None], 1: [[1], [2], [3]]}))
    assert [table.text(name, slice(3)) for name in ("0", "1")] == [["1", "x", ""], ["1", "2", "3"]]


def test_parquet_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_format, "BATCH_CELLS", 1000)
    pd.DataFrame({"a": range(2500)}).to_parquet(tmp_path / "table.parquet")
    assert list(map(len, read_chunks(tmp_path / "table.parquet", Data()))) == [1000, 1000, 500]


def test_nan_in_a_parquet_file_is_a_blank_and_no_level(prepared, frame, tmp_path):
    codes = pa.array([1.0, 2.0, float("nan"), None] * 50)
    parquet.write_table(pa.table(frame).add_column(0, "code", codes), tmp_path / "table.parquet")
    values = prepared(tmp_path / "table.parquet", categories="code").values["code"]
    assert (list(values.cat.categories), values.isna().sum()) == (["1", "2"], 100)
