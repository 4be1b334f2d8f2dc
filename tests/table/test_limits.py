"""Each refusal for size, by the real command under a cap on its memory and its processor time."""

import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from xlsxwriter import Workbook

CAPPED = """
import resource, runpy
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
runpy.run_module("tui_nn", run_name="__main__")
"""


def too_many_columns(folder):
    names = ",".join(f"x{place}" for place in range(10_000))
    (folder / "table.csv").write_text(f"{names},y\n" + ("1," * 10_000 + "1\n") * 20)


def too_many_classes(folder):
    pd.DataFrame({"x": np.sin(range(3003)), "y": [f"c{row % 1001}" for row in range(3003)]}).to_csv(
        folder / "table.csv"
    )


def a_huge_file(folder):
    with (folder / "table.csv").open("wb") as file:
        file.truncate(10**9)


def a_huge_file_in_gzip(folder):
    rows = gzip.compress((b"1," + b"2" * 1000 + b"\n") * 10_000)
    (folder / "table.csv.gz").write_bytes(gzip.compress(b"x,y\n") + rows * 500)


def huge_parquet(folder):
    part = pa.table({f"x{place}": pa.nulls(10**6, pa.float64()) for place in range(100)})
    pyarrow.parquet.write_table(part, folder / "table.parquet")


def a_sheet_with_a_far_corner(folder):
    with Workbook(folder / "table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "y")
        sheet.write("ZZ1000000", 1)


def too_many_encoded_values(folder):
    classes = [f"c{row % 1000}" for row in range(200_000)]
    pd.DataFrame({"x": np.sin(range(200_000)), "y": classes}).to_parquet(folder / "table.parquet")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (too_many_columns, "limit is 10,000"),
        (too_many_classes, "limit is 1,000"),
        (a_huge_file, "limit here is 2.0 GB"),
        (a_huge_file_in_gzip, "limit here is 2.0 GB"),
        (huge_parquet, "limit here is 2.0 GB"),
        (a_sheet_with_a_far_corner, "limit here is 2.0 GB"),
        (too_many_encoded_values, "limit here is 2.0 GB"),
    ],
)
def test_a_refusal_names_its_limit(tmp_path, monkeypatch, write, limit):
    write(tmp_path)
    # Each thread's stack and buffers count against the cap, and there would be some for every core.
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    command = [sys.executable, "-c", CAPPED, "train", next(tmp_path.iterdir()), "--target", "y"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert limit in done.stderr
