"""SFAM's speed beside artlib's C++ FuzzyARTMAP: one voter, one cycle, one core, rows in file order.

python benchmarks/sfam.py TABLE.csv --target COLUMN

A generated table follows, whose features are continuous, since features with few values suit our method.
"""

import argparse
import time

import numpy as np
import pandas as pd
from artlib.optimized.backends.cpp.FuzzyARTMAP import FuzzyARTMAP
from threadpoolctl import threadpool_limits

from tui_nn.engine.sfam.overlap import complement_code
from tui_nn.engine.sfam.voters import Voters

SETTINGS = [(0.001, 0.0), (1.0, 0.0), (1.0, 0.9)]  # alpha, rho
EPSILON = 1e-9


def timed(work, *arguments, **options):
    start = time.process_time()
    result = work(*arguments, **options)
    return time.process_time() - start, result


def ours(x, labels, rows, alpha, rho):
    voters = Voters.start(1, x.shape[1], rho, alpha, 1.0, EPSILON)
    training, _ = timed(voters.learn, x, labels, [np.arange(rows)])
    predicting, classes = timed(voters.classify_rows, 0, x[rows:])
    return (training, predicting), voters.weights[0].T, classes


def artlib(x, labels, rows, alpha, rho):
    coded = complement_code(x).astype(float)  # The very numbers that ours learns, so that ties are the same.
    network = FuzzyARTMAP(rho, alpha, 1.0)
    training, _ = timed(network.fit, coded[:rows], labels[:rows], match_tracking="MT+", epsilon=EPSILON)
    predicting, classes = timed(network.predict, coded[rows:])
    return (training, predicting), np.array(network.module_a.W), classes


def clouds(rows=20_000, features=16, classes=26):
    """Each class is three normal clouds, which overlap those of the others."""
    random = np.random.default_rng(0)
    centres, cloud = random.normal(size=(3 * classes, features)), random.integers(3 * classes, size=rows)
    frame = pd.DataFrame(centres[cloud] + random.normal(size=(rows, features)))
    return frame.assign(label=cloud % classes)


def compare(name, frame, target, repeats):
    labels = frame.pop(target).factorize()[0]
    x = pd.get_dummies(frame).to_numpy(np.float32)
    rows = len(x) * 4 // 5
    x = (x - x[:rows].min(axis=0)) / np.maximum(np.ptp(x[:rows], axis=0), 1e-9)

    print(
        f"\n{name}: {rows:,} rows train, {len(x) - rows:,} test, {x.shape[1]} features; least CPU seconds\n"
    )
    print("| alpha, rho | Nodes | Right | Training: ours, artlib | Prediction: ours, artlib | Same choices |")
    print("|---|---|---|---|---|---|")
    for alpha, rho in SETTINGS:
        trials = [[run(x, labels, rows, alpha, rho) for run in (ours, artlib)] for _ in range(repeats)]
        seconds = np.min([[result[0] for result in trial] for trial in trials], axis=0)
        (_, weights, classes), (_, their_weights, their_classes) = trials[0]
        same = np.array_equal(weights, their_weights) and np.array_equal(classes, their_classes)
        times = " | ".join(f"{our:.3f}, {their:.3f} ({their / our:.1f}×)" for our, their in seconds.T)
        right = np.mean(classes == labels[rows:])
        print(f"| {alpha}, {rho} | {len(weights):,} | {right:.1%} | {times} | {'yes' if same else 'NO'} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--target", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    compare(arguments.table, pd.read_csv(arguments.table).dropna(), arguments.target, arguments.repeats)
    compare("Continuous", clouds(), "label", arguments.repeats)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
