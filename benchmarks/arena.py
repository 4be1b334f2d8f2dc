"""Error, place and time on a folder of TabArena's tables, for each effort.

The folder holds `tasks.json` (each table's target and kind), `published.csv` (TabArena's errors) and one
`NAME.csv.gz` for each table, with a column `sample` that says `train` or `test`.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score, root_mean_squared_error

import tui_nn

REFERENCE = "CAT (default)"


def cpu_seconds() -> float:
    """Of this process, and of the worker processes that have ended."""
    return sum(os.times()[:4])


def error(actual: pd.Series, predictions: pd.DataFrame, kind: str) -> float:
    """TabArena's metrics: RMS for a number, 1 − AUC for two classes, and log loss for more."""
    if kind == "number":
        return root_mean_squared_error(actual, predictions[f"{actual.name}_predicted"])
    probabilities = predictions.filter(like=f"{actual.name}_p_")
    classes = probabilities.columns.str.removeprefix(f"{actual.name}_p_")
    codes = classes.get_indexer(actual)
    if len(classes) == 2:
        return 1 - roc_auc_score(codes, probabilities.iloc[:, 1])
    return log_loss(codes, probabilities, labels=range(len(classes)))


def trial(path: Path, task: dict, effort: str, jobs: int) -> dict:
    target, kind = task["target"], task["kind"]
    types = {target: float if kind == "number" else str}
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
    sample = table.pop("sample")
    train, test = table[sample == "train"], table[sample == "test"]
    settings = {"split.test": 0, "data.numbers" if kind == "number" else "data.categories": [target]}
    settings["effort"] = effort if effort.isalpha() else float(effort)

    wall, cpu = time.perf_counter(), cpu_seconds()
    model = tui_nn.train(train, target=target, settings=settings, jobs=jobs)
    trained, cpu = time.perf_counter(), cpu_seconds() - cpu
    predictions = model.predict(test.drop(columns=target))
    predict_seconds = time.perf_counter() - trained
    return {
        "error": error(test[target], predictions, kind),
        "seconds": trained - wall,
        "cpu": cpu,
        "predict_seconds": predict_seconds,
    }


def trials(arguments):
    tasks = json.loads((arguments.folder / "tasks.json").read_text())
    for name in arguments.tables or tasks:
        for effort in arguments.effort:
            result = trial(arguments.folder / f"{name}.csv.gz", tasks[name], effort, arguments.jobs)
            print(name, effort, result, file=sys.stderr, flush=True)
            yield {"table": name, "effort": effort} | result


def place(errors: pd.Series, published: pd.DataFrame) -> int:
    """By mean rank over the tables, among the published methods and us."""
    mean_ranks = published.assign(ours=errors).rank(axis=1).mean()
    return int(mean_ranks.rank(method="min")["ours"])


def summarise(results: pd.DataFrame, published: pd.DataFrame) -> None:
    errors = results.pivot(index="table", columns="effort", values="error")
    published = published.pivot(index="dataset", columns="method", values="metric_error").loc[errors.index]
    ratios = errors.div(published[REFERENCE], axis=0)
    print(f"Error as a share of that of {REFERENCE}")
    print(ratios.round(3).to_string())
    summary = results.groupby("effort", sort=False)[["seconds", "cpu", "predict_seconds"]].sum().round(2)
    summary.insert(0, "error", np.exp(np.log(ratios).mean()).round(3))
    summary.insert(1, f"place of {published.shape[1] + 1}", errors.apply(place, published=published))
    print(f"\nOver {len(errors)} tables")
    print(summary.to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of TabArena's tables")
    parser.add_argument("--effort", nargs="+", default=["standard"], help="quick, standard, best or a number")
    parser.add_argument("--tables", nargs="+", help="run only these")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    given = parser.parse_args()
    summarise(pd.DataFrame(trials(given)), pd.read_csv(given.folder / "published.csv"))
