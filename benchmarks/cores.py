"""What more cores give: measured on this machine's, and projected to 32 from a profile on one.

The profile is in CPU seconds, so it holds on a busy machine too. The measured speed-up needs an idle one.
"""

import argparse
import os
import time
from concurrent.futures import Future

import numpy as np
import pandas as pd

import tui_nn
from tui_nn.progress import no_progress
from tui_nn.settings import resolve
from tui_nn.table import read_dataset
from tui_nn.training import Training, coordinate
from tui_nn.training.parallel.workers import limit_jobs

CASES = {"best": 1000, "standard": 4000}
MANY_CORES = 32


def table(rows: int) -> pd.DataFrame:
    """Friedman's first function of five numbers, beside seven that tell nothing."""
    random = np.random.default_rng(0)
    x = random.uniform(size=(12, rows))
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return pd.DataFrame(x.T).add_prefix("x").assign(y=y + random.normal(size=rows))


class Profiler:
    """Workers that run each task at once, and keep its CPU seconds by round."""

    def __init__(self) -> None:
        self.rounds: list[list[float]] = []

    def new_round(self) -> tuple:
        """It stands in for the controls, which the coordinator asks for before each round."""
        self.rounds.append([])
        return ()

    def share(self, data):
        return data

    def submit(self, function, *arguments) -> Future:
        future, started = Future(), time.process_time()
        future.set_result(function(*arguments))
        self.rounds[-1].append(time.process_time() - started)
        return future

    def seconds_on(self, cores: int) -> float:
        """Each task goes to the first free core, and a round lasts until its last task ends."""
        total = 0.0
        for tasks in self.rounds:
            busy = np.zeros(cores)
            for seconds in tasks:
                busy[busy.argmin()] += seconds
            total += busy.max()
        return total


def profiled(frame: pd.DataFrame, chosen: dict, cores: int) -> tuple[float, float]:
    """The seconds that cannot be spread and those of the rounds, if there were so many cores."""
    profiler, settings, started = Profiler(), resolve(chosen), time.process_time()
    with limit_jobs(cores):  # The members are grouped for that many.
        training = Training(read_dataset(frame, settings, no_progress), settings)
        coordinate(training, profiler, controls=profiler.new_round)
        training.finalize()
    return time.process_time() - started - profiler.seconds_on(1), profiler.seconds_on(cores)


def profile(frame: pd.DataFrame, chosen: dict) -> str:
    serial, rounds = profiled(frame, chosen, 1)
    total = serial + rounds
    return (
        f"{total:.1f} CPU seconds, of which {serial / total:.1%} cannot be spread. With free transfers, "
        f"{MANY_CORES} cores give {total / sum(profiled(frame, chosen, MANY_CORES)):.1f} times one."
    )


def measure(frame: pd.DataFrame, chosen: dict, jobs: int) -> str:
    seconds, predictions = [], []
    for count in (1, jobs):
        started = time.perf_counter()
        model = tui_nn.train(frame, settings=chosen, jobs=count)
        seconds.append(time.perf_counter() - started)
        predictions.append(model.predict(frame))
    expected = tui_nn.expected_seconds(frame, settings=chosen, jobs=jobs)
    return (
        f"{seconds[0]:.1f} s on one core and {seconds[1]:.1f} s on {jobs} (expected: {expected:.1f} s): "
        f"{seconds[0] / seconds[1]:.2f} times. The same model: {predictions[0].equals(predictions[1])}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="with 1, only the profile is made")
    given = parser.parse_args()
    tui_nn.train(table(100), "y", effort="quick")  # Imports are not to be timed.
    for effort in given.effort:
        rows = table(CASES[effort])
        choices = {"data.targets": ["y"], "split.test": 0, "effort": effort}
        print(f"{effort} on {len(rows):,} rows\n  {profile(rows, choices)}")
        if given.jobs > 1:
            print(f"  {measure(rows, choices, given.jobs)}")
