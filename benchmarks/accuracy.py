"""The default model's test error and time beside other learners at their defaults."""

import argparse
import json
import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import peers
from tables import Task, tasks
from threadpoolctl import threadpool_limits

import tui_nn

OURS = "tui-nn"
SPLITS_OF_A_SMALL_TABLE = 3
MIN_BRIER = 0.02


def ours(x, y, test, threads):
    classes = not pd.api.types.is_numeric_dtype(y)
    settings = {"split.test": 0, "data.categories" if classes else "data.numbers": [y.name]}
    model = tui_nn.train(x.join(y), target=y.name, settings=settings, jobs=threads)
    columns = [f"{y.name}_p_{name}" for name in np.unique(y)] if classes else f"{y.name}_predicted"
    return model.predict(test)[columns].to_numpy(float)


def error(task: Task, y, predicted) -> float:
    """RMS, or the root of the Brier score."""
    if not task.classes:
        return float(np.sqrt(np.mean((y.to_numpy(float) - np.ravel(predicted)) ** 2)))
    actual = y.to_numpy()[:, None] == np.unique(task.frame[task.target])
    return max(float(np.sqrt(np.mean(np.sum((actual - predicted) ** 2, axis=1)))), MIN_BRIER)


def trial(name, learner, task: Task, seed: int, threads: int) -> dict:
    train, test = task.split(seed)
    x, test_x = (part.drop(columns=task.target) for part in (train, test))
    if name != OURS:
        x, test_x = peers.blanks_as_level(x), peers.blanks_as_level(test_x)
    wall, cpu = time.perf_counter(), time.process_time()
    with threadpool_limits(threads):
        predicted = learner(x, train[task.target], test_x, threads)
    return {
        "seconds": time.perf_counter() - wall,
        "cpu": time.process_time() - cpu,
        "error": error(task, test[task.target], predicted),
    }


def trials(arguments):
    """Every learner on every split. A peer's cached result has no wall time: that holds within a run only."""
    cache = json.loads(arguments.cache.read_text()) if arguments.cache and arguments.cache.exists() else {}
    learners = {OURS: ours} | peers.QUICK | (peers.SLOW if arguments.slow else {})
    for task in tasks(arguments.folder):
        for seed in range(SPLITS_OF_A_SMALL_TABLE if task.small else 1):
            for name in arguments.learners or learners:
                if name in peers.SLOW and (seed or not task.small):
                    continue
                key = f"{name} {task.name} {seed}"
                result = cache.get(key) or trial(name, learners[name], task, seed, arguments.threads)
                if name != OURS and arguments.cache:
                    cache[key] = {"error": result["error"], "cpu": result["cpu"]}
                    arguments.cache.write_text(json.dumps(cache, indent=1))
                print(key, result, file=sys.stderr, flush=True)
                yield {"learner": name, "table": task.name, "seed": seed, "aside": task.aside} | result


def summarise(results: pd.DataFrame) -> None:
    by_split = results.pivot(index=["aside", "table", "seed"], columns="learner")
    ratios = np.log(by_split["error"].rdiv(by_split["error"][OURS], axis=0).drop(columns=OURS))
    by_table = ratios.groupby(["aside", "table"]).mean()
    print("Our error, and as a share of each peer's on the same splits")
    table = np.exp(by_table).round(3)
    table.insert(0, OURS, by_split["error"][OURS].groupby(["aside", "table"]).mean().map("{:.4g}".format))
    print(table.to_string(na_rep=""))
    print("\nGeometric mean over tables")
    means = by_table.groupby("aside").mean().rename({False: "used in tuning", True: "kept aside"})
    means.loc["all"] = by_table.mean()
    print(np.exp(means).round(3).to_string())
    for clock in ("seconds", "cpu"):
        print(f"\nTotal {clock}: ours, the peer's, and the ratio")
        times = by_split[clock]
        for peer in times.drop(columns=OURS).dropna(axis=1, how="all"):
            own, other = times[[OURS, peer]].dropna().sum()
            print(f"{peer:10} {own:8.1f} {other:8.1f} {own / other:6.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of CSV tables")
    parser.add_argument("--slow", action="store_true", help="add RealMLP and TabM, on the small tables")
    parser.add_argument("--cache", type=Path, help="a JSON file that keeps the peers' results between runs")
    parser.add_argument("--learners", nargs="+", help="run only these, to fill the cache")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    warnings.simplefilter("ignore")
    measured = pd.DataFrame(trials(parser.parse_args()))
    if OURS in set(measured["learner"]):
        summarise(measured)
