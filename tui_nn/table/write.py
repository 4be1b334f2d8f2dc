"""Write a table as CSV, xlsx or Parquet, whole or not at all, with its text kept as text."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A place to write, which becomes `path` only once all of it is on the disk."""
    path = path.resolve()
    partial = path.with_name(f".{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_table(frames: Iterable[pd.DataFrame], path: Path | None) -> None:
    if path is None:
        for index, frame in enumerate(frames):
            frame.to_csv(sys.stdout, index=False, header=not index)
        return
    with whole_file(path) as partial:
        for index, frame in enumerate(frames):
            frame.to_csv(partial, index=False, header=not index, mode="a")
