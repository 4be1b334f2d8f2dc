"""Do default models' intervals cover what they claim, and does importance tell a cause from noise?

python benchmarks/trust.py FOLDER

FOLDER holds the CSV files named in TABLES. Intervals are pooled over the test rows of all the splits.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from tui_nn.analysis.explain.explainer import Explainer
from tui_nn.model import taken
from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table
from tui_nn.training import Training, fit

TABLES = {"abalone": "rings", "concrete": "strength_mpa", "california": "median_house_value"}


def trained(frame, target, seed):
    settings = resolve({"data.targets": [target], "seed": seed})
    table = read_table(frame, settings.data)
    return *fit(Training(prepare(table, settings), settings)), table


def coverage(frame, target, splits):
    """The share of test rows inside their interval: of all, and of each fifth by prediction."""
    predicted, inside = [], []
    for seed in range(splits):
        _, results, _ = trained(frame, target, seed)
        test = results.samples["test"]
        estimate, actual = taken(results.predictions[target], test), results.actual[target][test]
        predicted += estimate.predicted.tolist()
        inside += ((estimate.low <= actual) & (actual <= estimate.high)).tolist()
    return np.mean(inside), [
        fifth.mean() for fifth in np.array_split(np.take(inside, np.argsort(predicted)), 5)
    ]


def importances(frame, target):
    """The share of an added noise column; and, in another model, the place of a planted cause."""
    added = np.random.default_rng(0).normal(size=len(frame))
    noise = Explainer(*trained(frame.assign(added=added), target, 0)).importance().shares["added"]
    caused = frame.assign(added=added, **{target: frame[target] + 2 * frame[target].std() * added})
    return noise, list(Explainer(*trained(caused, target, 0)).importance().shares).index("added") + 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--splits", type=int, default=10)
    arguments = parser.parse_args()

    print("| Table | 90% intervals cover | By fifth of prediction | Noise's share | Planted cause's place |")
    print("|---|---|---|---|---|")
    for name in arguments.tables:
        frame, target = pd.read_csv(arguments.folder / f"{name}.csv"), TABLES[name]
        covered, fifths = coverage(frame, target, arguments.splits)
        noise, place = importances(frame, target)
        each = ", ".join(f"{fifth:.1%}" for fifth in fifths)
        print(f"| {name} | {covered:.1%} | {each} | {noise:.2%} | {place} |", flush=True)


if __name__ == "__main__":
    main()
