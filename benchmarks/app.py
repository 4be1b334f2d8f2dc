"""The app on a real pseudo-terminal: how soon it paints and answers, and what it costs a training and a link.

    python benchmarks/app.py [--size 80x24] [--rows N] [--only start|rows|training]
    python benchmarks/app.py TABLE.csv ...      only the time to open each screen, predicting the last column

Times run from a key's first byte to the bytes that show its answer.
"""

import argparse
import os
import select
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from tui_nn.project import Project

LOG_IN = "import os; os.login_tty(os.dup(0)); from tui_nn.cli import main; main()"
PATIENCE_SECONDS = 120
QUIET_SECONDS = 0.05
REPEATS = 5
DOWN, UP, RIGHT, LEFT, PAGE_DOWN = "\x1b[B", "\x1b[A", "\x1b[C", "\x1b[D", "\x1b[6~"

# Each screen's key, and text that shows once it is ready.
SCREENS = {
    "Advanced": ("2", "Random seed"),
    "Split": ("3", "by sample"),
    "Train": ("4", "shows the results"),
    "Browse": ("5", "predicted"),
    "Results": ("6", "predicted"),
    "Series": ("7", "In view"),
    "Explain": ("8", "Importance"),
    "Runs": ("9", " by "),
}


class Terminal:
    def __init__(self, master):
        self.master = master

    def read(self, seconds):
        return os.read(self.master, 1 << 16) if select.select([self.master], [], [], seconds)[0] else b""

    def answer(self, keys, text=""):
        """Seconds until the text shows; with no text, until the last byte of what the keys drew."""
        start, shown = time.perf_counter(), b""
        os.write(self.master, keys.encode())
        while not (shown and text.encode() in shown):
            if time.perf_counter() - start > PATIENCE_SECONDS:
                raise TimeoutError(f"{keys!r} did not show {text!r}.")
            shown += self.read(1)
        end = time.perf_counter()
        while self.read(QUIET_SECONDS):
            end = end if text else time.perf_counter()
        return end - start

    def bytes_in(self, seconds):
        count, end = 0, time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            count += len(self.read(left))
        return count

    def settle(self):
        """Work in the background turns a spinner, so silence means that there is none."""
        while self.bytes_in(1):
            pass


@contextmanager
def app(size, *arguments):
    master, slave = os.openpty()
    termios.tcsetwinsize(slave, size[::-1])
    environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
    process = subprocess.Popen(
        [sys.executable, "-c", LOG_IN, *map(str, arguments)], stdin=slave, env=environment
    )
    os.close(slave)
    try:
        yield Terminal(master)
    finally:
        process.kill()
        process.wait()
        os.close(master)


def generated(rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    frame["y"] = frame.x0 + np.sin(frame.x1) + frame.x2 * frame.x3 + random.normal(0, 0.3, rows)
    frame.round(3).to_csv(path := Path(f"rows{rows}.csv"), index=False)
    return path


def trained(path, settings):
    project = Project.open(path)
    run = project.start({"data.outputs": 1} | settings)
    run.train(lambda event: None)
    return run


def say(what, figure):
    print(f"{what:<52}{figure}", flush=True)


def say_keys(what, seconds):
    half, most = 1000 * np.percentile(seconds, [50, 95])
    say(what, f"median {half:.0f} ms, 95th percentile {most:.0f} ms")


def start(options):
    def importing():
        begun = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import textual.app"], check=True)
        return time.perf_counter() - begun

    def showing(text, *arguments):
        with app(options.size, *arguments) as terminal:
            return terminal.answer("", text)

    path = generated(1000)
    trials = {
        "import textual.app": importing,
        "first paint, Start": lambda: showing("penguins"),
        "first paint, with a file": lambda: showing("Configure", path),
        "its columns on show": lambda: showing(" inputs", path),
    }
    times = np.median([[trial() for trial in trials.values()] for _ in range(REPEATS)], axis=0)
    for what, seconds in zip(trials, times, strict=True):
        say(what, f"{seconds:.2f} s, {seconds / times[0]:.1f} times the import")


def rows(options):
    run = trained(generated(options.rows), {"preset": "plain", "mlp.hidden": [8], "stopping.max_epochs": 1})
    moves = [RIGHT, RIGHT, "L", "H", LEFT, LEFT]
    plotting = [*moves, "+", *moves, "+", "+", *[RIGHT] * 10, "-", "-", "-", *[LEFT] * 4, "0"]
    with app(options.size, run.project_folder) as terminal:
        terminal.answer("", " inputs")
        terminal.settle()
        terminal.answer("5SG\r", f"of {options.rows:,} rows")
        for what, screen, keys in [
            ("Browse", "", [DOWN, DOWN, PAGE_DOWN, RIGHT, LEFT, "G", UP, "g"] * 10),
            ("scatter", "6", plotting * 3),
            ("series", "7", plotting * 3),
        ]:
            if screen:
                terminal.answer(screen, "In view")
            terminal.settle()
            say_keys(f"keys in {what}, {options.rows:,} rows", [terminal.answer(key) for key in keys])
        terminal.settle()
        say("bytes from an idle app in 5 s", terminal.bytes_in(5))


def training(options):
    path, settings = generated(4000), {"stopping.max_epochs": 100}
    alone, watched, rates = [], [], []
    for _ in range(3):
        run = trained(path, settings)
        alone.append(run.report["training"]["seconds"])
        with app(options.size, run.project_folder) as terminal:
            terminal.answer("", " inputs")
            terminal.settle()
            terminal.answer("t", "members active")
            run, count, begun = Project.open(path).runs()[-1], 0, time.perf_counter()
            while run.status != "finished":
                count += terminal.bytes_in(0.25)
            rates.append(count / (time.perf_counter() - begun))
            watched.append(run.report["training"]["seconds"])
    cost = median(watched) / median(alone) - 1
    say("training with Train open", f"{median(watched):.1f} s against {median(alone):.1f} s: {cost:+.0%}")
    say("sent by the Train screen", f"{median(rates) / 1000:.1f} kB a second")

    # If the benchmark is killed, the app detaches this training, so it must end by itself.
    long_run = {"stopping.max_epochs": 100_000, "stopping.max_minutes": 2, "mlp.verify_rate": 1}
    Project.open(path).save({"data.outputs": 1} | long_run)
    with app(options.size, path) as terminal:
        terminal.answer("", " inputs")
        terminal.answer("t", "members active")
        say_keys(
            "keys on Train, while training", [terminal.answer("x", text) for text in ["(log)", "RMS"] * 30]
        )
        terminal.answer(*SCREENS["Advanced"])
        terminal.answer("/Random seed\r", "Fixes the split")
        steps = [(DOWN, "How many networks"), (UP, "Fixes the split")] * 30
        say_keys("keys on Advanced, while training", [terminal.answer(*step) for step in steps])


def screens(paths, size):
    print(f"{'seconds to open':<24}" + "".join(f"{name:>10}" for name in ["Configure", *SCREENS]))
    for path in paths:
        run = trained(path, {"stopping.max_epochs": 2})
        with app(size, run.project_folder) as terminal:
            times = [terminal.answer("", " input")]
            terminal.settle()
            times += [terminal.answer(*screen) for screen in SCREENS.values()]
        print(f"{path.name:<24}" + "".join(f"{seconds:10.2f}" for seconds in times), flush=True)


def main():
    parts = {"start": start, "rows": rows, "training": training}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", type=lambda name: Path(name).resolve())
    parser.add_argument("--size", default="80x24", type=lambda text: tuple(map(int, text.split("x"))))
    parser.add_argument("--rows", default=1_000_000, type=int)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["XDG_STATE_HOME"] = scratch
        if options.tables:
            return screens(options.tables, options.size)
        for part in [parts[options.only]] if options.only else parts.values():
            part(options)
        return None if options.only else screens([generated(4000)], options.size)


if __name__ == "__main__":
    main()
