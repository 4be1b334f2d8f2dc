"""Time every feature from Python, as a command and in the app, on three shapes of table and ten times each.

    python benchmarks/features.py [PART]...

The parts are small, tall, wide, start, checkpoints, bulk and screens; by default all. Trainings are cut to a
few epochs, so that their times show how the cost of an epoch and of all that surrounds it grows.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import app
import numpy as np
import pandas as pd

import tui_nn
from tui_nn.project import Project, predict_file
from tui_nn.project.lines import answer
from tui_nn.settings import resolve
from tui_nn.sklearn import Regressor
from tui_nn.table import prepare, profile, read_table
from tui_nn.training import Training, coordinate, coordinator, open_workers

SHAPES = {
    "small": [(100, 8), (1_000, 8)],
    "tall": [(3_000, 8), (30_000, 8)],
    "wide": [(300, 100), (300, 1_000)],
}
BRIEF = {"stopping.max_epochs": 2}
TRAININGS = {preset: {"preset": preset} for preset in ("auto", "plain", "neunet", "spss", "asnn")} | {
    "sfam": {"model": "sfam", "data.targets": "grade", "data.ignore": "y"}
}
SERIES = {"data.order": "period", "data.lags": 3}
STEPS = 12
RESULTS = "next view"  # Text that the Results screen shows, and Train does not.
DERIVED = {"data.derive.product": "x1 * x2", "data.filter": "x0 > -2"}


def generate(rows, columns):
    """Numbers with a few blanks, a category, a class and, last, a number that depends on some of them."""
    random = np.random.default_rng(rows + columns)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    signal = np.sin(2 * frame.x0) + frame.x1 * frame.x2
    frame.loc[random.random(rows) < 0.02, "x3"] = np.nan
    return frame.assign(
        region=random.choice(["north", "south", "east", "west"], rows),
        grade=np.where(signal + random.normal(size=rows) > 0, "high", "low"),
        y=signal + random.normal(0, 0.3, rows),
    ).round(4)


def table(rows, columns):
    path = Path(f"{rows}x{columns}.csv")
    if not path.exists():
        generate(rows, columns).to_csv(path, index=False)
    return path


def seconds(task, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        task()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments):
    ended = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    if ended.returncode:
        sys.exit(ended.stderr)


def command(*arguments):
    return partial(python, "-m", "tui_nn", *arguments)


def flags(chosen):
    return [f"--set={key}={value}" for key, value in chosen.items()]


def in_app(project, *steps):
    """Each step is keys, and the text that answers them. The last is timed."""

    def timed():
        with app.app((80, 24), project) as terminal:
            opening = terminal.answer("", "rows · ")
            terminal.settle()
            return [opening, *(terminal.answer(*step) for step in steps)][-1]

    return timed


def run_action(project, keys, answer, text="Wrote"):
    return in_app(project, app.SCREENS["Runs"], (keys, "Enter accepts"), (f"{answer}\r", text))


def tasks(path):
    """Each feature as a call, a command and keys in the app. Later ones use what earlier ones leave."""
    settings, name = resolve({}), path.stem
    cells = read_table(path, settings.data)
    yield "open", partial(read_table, path, settings.data), None, None
    yield "profile columns", partial(profile, cells, settings), None, None
    yield "open, split and profile", None, None, in_app(path)
    resplit = ("3jjjj", "split.validation"), ("\r", "Enter accepts"), ("0.25\r", "25%")
    yield "split", partial(prepare, cells, settings), None, in_app(path, *resplit)
    for label, chosen in TRAININGS.items():
        train = command("train", path, "--project", project := f"{name}/{label}", *flags(BRIEF | chosen))
        keys = in_app(project, ("t", RESULTS))
        yield f"train {label}", partial(tui_nn.train, path, None, BRIEF | chosen), train, keys
    yield from uses(path, f"{name}/auto")
    yield from workbench(path, f"{name}/auto")
    asnn = f"{name}/asnn"
    remember = partial(tui_nn.remember, tui_nn.load(asnn), path)
    yield "remember", remember, command("remember", asnn, path), run_action(asnn, "m", path, "in its memory")
    yield from forecasts(path, f"{name}/series")


def uses(path, auto):
    model, written = tui_nn.load(auto), f"{path.stem}-app"
    yield (
        "predict",
        partial(predict_file, model, path, Path("out.csv")),
        command("predict", auto, path),
        run_action(auto, f"f{path}\r", f"{written}.predicted.csv"),
    )
    yield (
        "report on a file",
        partial(tui_nn.report, model, path),
        command("report", auto, "--data", path),
        run_action(auto, "s", path, RESULTS),
    )
    yield (
        "report as HTML",
        partial(tui_nn.report, model, path, "a.html"),
        command("report", auto, "-o", "a.html"),
        run_action(auto, "w", f"{written}.html"),
    )
    views = [("8", "Importance"), ("v", "The mean predicted"), ("v", "Nearest trained")]
    questions = {
        "importance": (lambda explainer: explainer.importance(), []),
        "response": (lambda explainer: explainer.response("x0"), ["--response", "x0"]),
        "nearest rows": (lambda explainer: explainer.nearest(0), ["--row", 1]),
    }
    for count, (label, (ask, options)) in enumerate(questions.items(), 1):
        yield (
            f"explain, {label}",
            lambda ask=ask: ask(tui_nn.explain(model, path)),
            command("explain", auto, *options),
            in_app(auto, *views[:count]),
        )
    yield (
        "validate, 2 folds",
        partial(tui_nn.validate, path, None, BRIEF, folds=2),
        command("validate", auto, "--folds", 2),
        run_action(auto, "c", 2, "Esc closes"),
    )
    for suffix in (".tuinn", ".onnx", ".csv"):
        yield (
            f"export {suffix}",
            partial(tui_nn.export, model, f"a{suffix}"),
            command("export", auto, "-o", f"a{suffix}"),
            run_action(auto, "e", written + suffix),
        )


def workbench(path, auto):
    """What follows a first model."""
    model, voters, frame = tui_nn.load(auto), f"{path.stem}/sfam", pd.read_csv(path).copy()
    frame.head(20).to_csv(few := Path("few.csv"), index=False)
    frame.assign(
        note=frame.region + " of " + frame.index.astype(str) + " by the " + frame.grade + " road"
    ).to_json(texts := Path(f"{path.stem}-texts.jsonl"), orient="records", lines=True)
    explainer = partial(tui_nn.explain, model, path)
    derived = ["--project", auto, *flags(DERIVED)]
    timed = {
        "contributions, one row": (lambda: explainer().contributions([0]), ["explain", auto, "--row", 1]),
        "reasons for 20 rows": (
            partial(predict_file, model, few, Path("out.csv"), reasons=3),
            ["predict", auto, few, "--reasons", 3],
        ),
        "segments": (lambda: explainer().segments(), ["explain", auto, "--segments"]),
        "drift": (partial(tui_nn.drift, model, path), ["drift", auto, path]),
        "threshold": (partial(tui_nn.threshold, voters, recall=0.9), ["threshold", voters, "--recall", 0.9]),
        "predict to .xlsx": (
            partial(predict_file, model, path, Path("out.xlsx")),
            ["predict", auto, path, "-o", "out.xlsx"],
        ),
        "table with samples, .sav": (None, ["export", auto, "--table", "-o", "out.sav"]),
        "train on JSON with text": (
            partial(tui_nn.train, texts, "y", BRIEF),
            ["train", texts, "--project", texts.stem, "--target", "y", *flags(BRIEF)],
        ),
        "scikit-learn's fit": (
            partial(Regressor(settings=BRIEF).fit, frame.drop(columns="y"), frame.y),
            None,
        ),
        "derive, filter and train": (
            partial(tui_nn.train, path, "y", BRIEF | DERIVED),
            ["train", path, *derived],
        ),
    }
    keys = {
        "contributions, one row": in_app(auto, ("5", "predicted"), ("\r", "usual y")),
        "segments": in_app(auto, ("6", RESULTS), ("W", "all rows")),
        "drift": run_action(auto, "d", path, "Esc closes"),
        "threshold": in_app(
            voters, app.SCREENS["Runs"], ("Dj", "recall"), ("\r", "Enter accepts"), ("90%", "makes a run")
        ),
        "predict to .xlsx": run_action(auto, f"f{path}\r", f"{path.stem}-app.xlsx"),
        "train on JSON with text": in_app(texts.stem, ("t", RESULTS)),
        "derive, filter and train": in_app(auto, ("t", RESULTS)),
    }
    for label, (call, arguments) in timed.items():
        yield label, call, arguments and command(*arguments), keys.get(label)
    runs = [1, Project.open(Path(auto)).run().number]
    yield (
        "compare",
        partial(tui_nn.compare, auto, *runs),
        command("compare", auto, *runs),
        in_app(auto, app.SCREENS["Runs"], ("C", "Esc closes")),
    )


def forecasts(path, project):
    frame, past = pd.read_csv(path).copy().rename_axis("period").reset_index(), f"{path.stem}-past.csv"
    frame.head(-STEPS).to_csv(past, index=False)
    frame.tail(STEPS).to_csv("future.csv", index=False)
    command("train", past, "--project", project, *flags(BRIEF | SERIES))()
    yield (
        "forecast",
        partial(tui_nn.forecast, tui_nn.load(project), STEPS, "future.csv"),
        command("forecast", project, "--steps", STEPS, "--future", "future.csv"),
        in_app(project, ("7Ffuture.csv\r", "periods ahead"), (f"{STEPS}\r", "Backtest")),
    )
    yield (
        "backtest, 10 origins",
        partial(tui_nn.validate, past, None, BRIEF | SERIES, steps=2),
        command("validate", project, "--steps", 2),
        run_action(project, "b", 2, "Esc closes"),
    )


def measured(size):
    for name, call, run, keys in tasks(table(*size)):
        yield name, (call and seconds(call), run and seconds(run), keys and keys())


def features(shape):
    for _, call, run, _ in tasks(table(60, 4)):  # So that no time below includes an import.
        call and call(), run and run()
    sizes = SHAPES[shape]
    title = f"{shape}: {' and '.join(f'{rows:,} × {columns:,}' for rows, columns in sizes)}"
    heading(title, "Python, s", "on ten times", "command, s", "on ten times", "app, s", "on ten times")
    for (name, small), (_, large) in zip(list(measured(sizes[0])), measured(sizes[1]), strict=True):
        line(name, *(cell for pair in zip(small, large, strict=True) for cell in growth(*pair)))


def growth(small, large):
    return (f"{small:.3f}", f"{large:.3f} ({large / small:.1f}×)") if small else ("", "")


def start():
    path = table(*SHAPES["small"][1])
    command("train", path, "--project", "start", *flags(BRIEF))()
    pd.read_csv(path).head(1).to_csv("one.csv", index=False)
    heading("start", "seconds", "beside", "seconds", "ratio")
    for name, task, module in [
        ("--help", command("--help"), "textual.app"),
        ("predict, one row", command("predict", "start", "one.csv"), "pandas"),
    ]:
        ours, theirs = seconds(task, 7), seconds(partial(python, "-c", f"import {module}"), 7)
        line(name, f"{ours:.2f}", f"import {module}", f"{theirs:.2f}", f"{ours / theirs:.2f}")
    model, row = tui_nn.load("start"), pd.read_csv("one.csv").iloc[0].to_json().encode()
    line("predict --lines, a row", f"{seconds(partial(answer, model, row), 50):.4f}", "", "", "")
    frame = pd.read_csv(path)
    fit = partial(Regressor().fit, frame.drop(columns="y"), frame.y)
    ours, theirs = seconds(fit, 3), seconds(partial(tui_nn.train, frame, "y", {"split.test": 0}), 3)
    line("scikit-learn's fit", f"{ours:.2f}", "tui_nn.train", f"{theirs:.2f}", f"{ours / theirs:.2f}")


def checkpoints():
    heading("checkpoint", "megabytes", "seconds", f"share, one in {coordinator.CHECKPOINT_SECONDS:g} s")
    for shape, (_, size) in SHAPES.items():
        for preset in ("auto", "asnn"):
            settings = resolve(BRIEF | {"preset": preset})
            training = Training(prepare(read_table(table(*size), settings.data), settings), settings)
            with open_workers() as workers:
                coordinate(training, workers)
            cost = seconds(partial(training.save, file := Path("checkpoint")))
            share = f"{cost / coordinator.CHECKPOINT_SECONDS:.2%}"
            line(f"{shape}, {preset}", f"{file.stat().st_size / 1e6:.1f}", f"{cost:.3f}", share)


def bulk():
    print(flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name("bulk.py")], check=True)


def screens():
    print(flush=True)
    paths = [table(*size) for sizes in SHAPES.values() for size in sizes]
    subprocess.run([sys.executable, Path(__file__).with_name("app.py"), *paths], check=True)


def heading(*names):
    print()
    line(*names)
    line(*["---"] * len(names))


def line(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parts = {shape: partial(features, shape) for shape in SHAPES}
    parts |= {part.__name__: part for part in (start, checkpoints, bulk, screens)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["XDG_STATE_HOME"] = scratch
        for name in sys.argv[1:] or parts:
            parts[name]()
