"""A million rows by 20 columns: the time to read them, training's peak memory, and time per epoch by size.

    python benchmarks/large_table.py [--rows N] [--digits N]

Each measurement runs in a fresh process, so that its peak memory is its own.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

import tui_nn
from tui_nn.project import predict_file
from tui_nn.settings import resolve
from tui_nn.table import Reading, prepare, read_columns, read_table, write_table
from tui_nn.table.columns.kinds import infer_columns

EPOCHS = 2


def write(path, rows, digits):
    """Sixteen numbers, a count, two categories and the target, with blanks in one column."""

    def parts():
        random = np.random.default_rng(0)
        for start in range(0, rows, 50_000):
            size = min(50_000, rows - start)
            frame = pd.DataFrame(random.normal(size=(size, 16))).add_prefix("x")
            frame["count"] = random.poisson(20, size)
            frame["colour"] = random.choice(["red", "green", "blue"], size)
            frame["region"] = random.choice(["north", "south", "east", "west", "centre"], size)
            frame["y"] = np.sin(frame.x0) + frame.x1 * frame.x2 + random.normal(0, 0.1, size)
            frame.loc[random.random(size) < 0.02, "x3"] = np.nan
            yield frame.round(digits)

    write_table(parts(), path)


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def numbers(path, settings):
    """What pandas does: cut the file into cells, and parse the number columns."""
    table = read_table(path, settings.data)
    names = [name for name in table.names if name not in ("colour", "region")]
    return read_columns(table, [Reading(name, "number") for name in names], optional=[])


def values(path, settings):
    """Every column's kind found and its values parsed, as training does it."""
    table = read_table(path, settings.data)
    return list(infer_columns(table, table.names, settings.data, np.arange(len(table))))


def reading(path):
    settings = resolve({"data.targets": "y"})
    tasks = (
        lambda: pd.read_csv(path),
        lambda: numbers(path, settings),
        lambda: values(path, settings),
        lambda: prepare(read_table(path, settings.data), settings),
    )
    return np.min([[seconds(task) for task in tasks] for _ in range(5)], axis=0)


def training(path, model_path):
    """Seconds per epoch of the default preset, and peak memory."""
    events = []
    model = tui_nn.train(path, "y", {"stopping.max_epochs": EPOCHS}, on_progress=events.append)
    model.save(model_path)
    return events[-1].seconds / EPOCHS, peak_gb()


def predicting(path, model_path):
    predict_file(tui_nn.load(model_path), path, path.with_name("predicted.csv"))
    return peak_gb()


def peak_gb():
    return (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--digits", type=int, default=6, help="decimals of each number; 17 is full precision")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        large, small, model = (Path(folder, name) for name in ("large.csv", "small.csv", "model.tuinn"))
        apart(write, large, options.rows, options.digits)
        apart(write, small, options.rows // 10, options.digits)
        print(f"{options.rows:,} rows by 20 columns, {large.stat().st_size / 1e6:.0f} MB of CSV")
        pandas, *ours = apart(reading, large)
        show("pandas.read_csv", pandas, "s", "(goal for reading: 1.5 of it)")
        labels = ("Reading cells and numbers", "With kinds and levels", "With the split and the guards")
        for label, taken in zip(labels, ours, strict=True):
            show(label, taken, "s", f"{taken / pandas:.2f} of pandas")
        (tenth, _), (whole, peak) = (apart(training, path, model) for path in (small, large))
        show("Training's peak memory", peak, "GB", "(goal: 1.2)")
        show("An epoch", whole, "s", f"{whole / tenth:.1f} times that of a tenth of the rows (goal: 12)")
        tenth, whole = (apart(predicting, path, model) for path in (small, large))
        show("Prediction's peak memory", whole, "GB", f"against {tenth:.2f} GB for a tenth of the rows")


def show(label, value, unit, remark):
    print(f"{label:32}{value:6.2f} {unit:4}{remark}", flush=True)


if __name__ == "__main__":
    main()
