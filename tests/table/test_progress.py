import gzip
from threading import Event

import pandas as pd
import pyreadstat
import pytest

from tui_nn.settings import Data, resolve
from tui_nn.table import prepare, profile, read_table, write_table
from tui_nn.table import write as writing
from tui_nn.table.formats import delimited, labelled, parquet, records, workbook, xlsx

ARFF = "@attribute a real\n@attribute y real\n@data\n"
SAVERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "csv.gz": lambda frame, path: path.write_bytes(gzip.compress(frame.to_csv(index=False).encode(), 0)),
    "arff": lambda frame, path: path.write_text(ARFF + frame.to_csv(index=False, header=False)),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: write_table([frame], path),
    "sav": lambda frame, path: pyreadstat.write_sav(frame, path, row_compress=True),
}


class Cancelled(Exception):
    pass


def cancel(_):
    raise Cancelled


def rises_in_steps(shares):
    return shares == sorted(shares) and len(set(shares)) > 2 and 0 <= shares[0] < 0.8 < shares[-1] <= 1


@pytest.mark.parametrize("suffix", SAVERS)
def test_reading_tells_its_share(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(delimited, "BLOCK", 5000)
    for module, size in ((records, "PART_CELLS"), (labelled, "PART_CELLS"), (parquet, "BATCH_CELLS")):
        monkeypatch.setattr(module, size, 2000)
    frame = pd.DataFrame({"a": range(10**12, 10**12 + 12_000), "y": 0.123456789012345})
    SAVERS[suffix](frame, path := tmp_path / f"table.{suffix}")
    shares = []
    table = read_table(path, Data(), on_progress=shares.append)
    assert rises_in_steps(shares)
    assert table.frame()["a"].astype(float).tolist() == frame.a.tolist()
    with pytest.raises(Cancelled):
        read_table(path, Data(), on_progress=cancel)


def test_a_workbook_can_be_cancelled_while_its_sheet_loads(tmp_path, monkeypatch):
    given_up = Event()
    monkeypatch.setattr(workbook, "_choose_sheet", lambda *_: given_up.wait(60))
    write_table([pd.DataFrame({"a": [1]})], path := tmp_path / "table.xlsx")
    with pytest.raises(Cancelled):
        read_table(path, Data(), on_progress=cancel)
    given_up.set()


@pytest.mark.parametrize("work", [prepare, profile])
def test_preparing_tells_its_share(read, frame, work):
    table, settings, shares = read(frame), resolve({"data.targets": "y"}), []
    work(table, settings, on_progress=shares.append)
    assert rises_in_steps(shares)
    with pytest.raises(Cancelled):
        work(table, settings, on_progress=cancel)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_one_frame_is_written_in_steps_and_a_cancelled_one_not_at_all(
    tmp_path, monkeypatch, frame, read, name
):
    monkeypatch.setattr(writing, "PART_CELLS", 99)
    monkeypatch.setattr(xlsx, "BATCH_CELLS", 99)
    with pytest.raises(Cancelled):
        write_table([frame], tmp_path / name, cancel)
    assert not list(tmp_path.iterdir())
    rows = []
    write_table([frame], tmp_path / name, rows.append)
    assert rows == list(range(25, 201, 25))
    assert read(tmp_path / name).text("colour", slice(None)) == frame.colour.tolist()
