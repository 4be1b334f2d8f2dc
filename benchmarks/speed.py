"""Training speed on identical work: tui_nn.train beside scikit-learn, and beside torch stacked by hand."""

import argparse
import os
import time
import warnings
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from joblib import Parallel, delayed
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import tui_nn

# Members, hidden layers, batch, epochs.
CASES = [
    (100, [8], 32, 20),
    (16, [32], 64, 100),
    (8, [128, 128], 256, 60),
    (1, [100], 200, 200),
    (1, [10], 1, 10),
]
WIDE = CASES[2]
CORES = os.cpu_count()


def ours(frame, members, hidden, batch, epochs):
    settings = {"preset": "plain", "split.test": 0, "ensemble.members": members, "mlp.hidden": hidden}
    settings |= {"mlp.batch": batch, "stopping.max_epochs": epochs}
    report = tui_nn.train(frame, frame.columns[-1], settings).report
    return report["targets"][frame.columns[-1]]["train"]["rms"]


def one_sklearn(x, y, seed, hidden, batch, epochs):
    warnings.simplefilter("ignore")
    options = {"batch_size": batch, "max_iter": epochs, "n_iter_no_change": epochs, "random_state": seed}
    return MLPRegressor(hidden_layer_sizes=hidden, alpha=0, **options).fit(x, y).predict(x)


def sklearn(frame, members, *case, processes=1):
    """One member after another, with a BLAS thread for each core."""
    x, y, rms = standardised(frame)
    fits = (delayed(one_sklearn)(x, y, seed, *case) for seed in range(members))
    return rms(np.mean(Parallel(min(members, processes))(fits), axis=0))


def pooled_sklearn(*arguments):
    """The members spread over a process for each core."""
    return sklearn(*arguments, processes=CORES)


def stacked_torch(frame, members, hidden, batch, epochs):
    x, y, rms = standardised(frame)
    x, y = torch.from_numpy(x), torch.from_numpy(y)
    torch.manual_seed(0)
    layers = [
        [torch.empty(members, rows, above).uniform_(-bound, bound).requires_grad_() for rows in (below, 1)]
        for below, above in pairwise([x.shape[1], *hidden, 1])
        for bound in [(6 / (below + above)) ** 0.5]
    ]
    adam = torch.optim.Adam([array for layer in layers for array in layer], fused=True)

    def forward(signal):
        for weights, biases in layers[:-1]:
            signal = torch.baddbmm(biases, signal, weights).relu()
        return torch.baddbmm(layers[-1][1], signal, layers[-1][0])[..., 0]

    for _ in range(epochs):
        for rows in torch.stack([torch.randperm(len(x)) for _ in range(members)]).split(batch, dim=1):
            adam.zero_grad()
            ((forward(x[rows]) - y[rows]).square().mean(dim=1).sum() / 2).backward()
            adam.step()
    with torch.no_grad():
        return rms(forward(x.expand(members, -1, -1)).mean(dim=0).numpy())


def standardised(frame):
    table = pd.get_dummies(frame.iloc[:, :-1]).astype(float)
    x, y = ((part - part.mean()) / part.std() for part in (table, frame.iloc[:, -1]))

    def rms(predicted):
        return float(np.sqrt(np.mean((predicted - y) ** 2)) * frame.iloc[:, -1].std())

    return x.fillna(0).to_numpy(np.float32, copy=True), y.to_numpy(np.float32, copy=True), rms


def timed(function, *arguments, repeats=1, **options):
    """The least time, and the result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = function(*arguments, **options)
        times.append(time.perf_counter() - started)
    return min(times), result


LEARNERS = (ours, sklearn, pooled_sklearn, stacked_torch)


def side_by_side(frame, repeats):
    print("| Members × hidden, batch, epochs | Ours | scikit-learn | in processes | torch | Error ratios |")
    print("|---" * 6 + "|")
    for learner in LEARNERS:  # imports and worker processes are not timed
        learner(frame, CORES, [4], 64, 1)
    for case in CASES:
        (own, error), *peers = (timed(f, frame, *case, repeats=repeats) for f in LEARNERS)
        members, hidden, batch, epochs = case
        cells = [f"{members} × {'+'.join(map(str, hidden))}, {batch}, {epochs}", f"{own:.2f} s"]
        cells += [f"{seconds / own:.1f}×" for seconds, _ in peers]
        print(
            "|",
            " | ".join([*cells, ", ".join(f"{error / other:.2f}" for _, other in peers)]),
            "|",
            flush=True,
        )
        if case == WIDE:
            sizes = [standardised(frame)[0].shape[1], *hidden, 1]
            products = 3 * sum(a * b for a, b in pairwise(sizes)) - sizes[0] * sizes[1]
            flops = 2 * products * members * epochs * len(frame) / own
    square = np.ones((2000, 2000), np.float32)
    with threadpool_limits(CORES):
        peak = 2 * len(square) ** 3 / timed(np.matmul, square, square, repeats=5)[0]
    print(f"\nThe wide case: {flops / 1e9:.0f} GFLOP/s, {flops / peak:.0%} of a peak of {peak / 1e9:.0f}.")


def two_cores(frame, target, repeats):
    (one, first), (two, second) = (
        timed(tui_nn.train, frame, target, jobs=j, repeats=repeats) for j in (1, 2)
    )
    same = first.predict(frame).equals(second.predict(frame))
    print(f"Defaults: {one:.1f} s on one core, {two:.1f} on two, {one / two:.2f}×; alike: {same}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of CSV tables")
    parser.add_argument("--table", default="abalone", help="its last column is the target, a number")
    parser.add_argument(
        "--large", nargs=2, default=["california", "median_house_value"], metavar=("TABLE", "TARGET")
    )
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    side_by_side(pd.read_csv(arguments.folder / f"{arguments.table}.csv"), arguments.repeats)
    name, column = arguments.large
    two_cores(pd.read_csv(arguments.folder / f"{name}.csv"), column, arguments.repeats)
