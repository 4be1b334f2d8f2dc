"""Training on one and on two one-thread Dask workers, and what a round costs there.

    python benchmarks/cluster.py [--epochs N]

The scheduler and the workers are processes on this machine's loopback, and talk over TLS as the recipes' do.
"""

import argparse
import os
import pickle
import tempfile
import time
from dataclasses import replace

import dask
import numpy as np
from distributed import LocalCluster, Security
from features import generate

from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table
from tui_nn.training import Training, coordinate, open_workers
from tui_nn.training.parallel.cluster_keys import make_keys

ROWS, MANY = 50_000, 32
WIDE = {"preset": "plain", "ensemble.members": 8, "mlp.hidden": [128, 128], "mlp.batch": 256}


class Counted:
    def __init__(self, workers):
        self.workers, self.share, self.tasks = workers, workers.share, 0

    def submit(self, *task):
        self.tasks += 1
        return self.workers.submit(*task)


def train(dataset, settings, **where):
    """The seconds, the number of rounds, the predictions, and the groups as they ended."""
    training = Training(dataset, settings)
    with open_workers(**where) as workers:
        start = time.perf_counter()
        coordinate(training, counted := Counted(workers))
        seconds = time.perf_counter() - start
    groups = training.stage.groups
    return seconds, counted.tasks / len(groups), training.finalize()[1].predictions["y"].predicted, groups


def empty_round(address, groups):
    """The seconds to send the groups to the workers and get them back, with no work done."""
    times = []
    with open_workers(cluster=address) as workers:
        for _ in range(15):
            start = time.perf_counter()
            for future in [workers.submit(tuple, [group]) for group in groups]:
                future.result()
            times.append(time.perf_counter() - start)
    return float(np.median(times))


def compare(name, chosen, cluster):
    settings = resolve(chosen)
    dataset = prepare(read_table(generate(ROWS, 20), settings.data), settings)
    here, rounds, expected, groups = train(dataset, settings, jobs=1)
    seconds, same = {}, True
    for count in (1, 2):
        cluster.scale(count)
        while len(cluster.scheduler.workers) != count:
            time.sleep(0.1)
        empty_round(cluster.scheduler_address, groups)  # A new worker imports the engine.
        seconds[count], _, predicted, _ = train(dataset, settings, cluster=cluster.scheduler_address)
        same &= np.array_equal(predicted, expected)
    overhead = empty_round(cluster.scheduler_address, groups)
    # With a group each, MANY workers run at half their worth once a group's work equals the round's overhead.
    many = empty_round(cluster.scheduler_address, (groups * MANY)[:MANY])
    state = len(pickle.dumps([replace(group) for group in groups])) / len(groups) / 1e6
    print(f"\n{name}: {len(groups)} groups of {state:.1f} MB, {rounds:.0f} rounds of {here / rounds:.2f} s")
    print(f"  one local thread {here:.1f} s, one worker {seconds[1]:.1f} s, two workers {seconds[2]:.1f} s")
    print(f"  two workers give {seconds[1] / seconds[2]:.2f} times one; the same bits: {same}")
    print(f"  overhead per round: {1000 * overhead:.0f} ms; with {MANY} such groups, {1000 * many:.0f} ms")
    print(f"  so {MANY} workers give {MANY // 2} times one from {MANY * many:.0f} s of work a round")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--epochs", type=int, default=150, help="of the first training; auto takes a fifteenth"
    )
    epochs = parser.parse_args().epochs
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home  # The user's own keys are left alone.
        dask.config.refresh(paths=[str(make_keys())])
        with LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            security=Security(),
        ) as cluster:
            compare("8 × 128+128", WIDE | {"stopping.max_epochs": epochs}, cluster)
            compare("auto", {"stopping.max_epochs": max(1, epochs // 15)}, cluster)
