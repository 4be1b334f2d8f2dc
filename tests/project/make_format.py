"""Write format_N, the stored project for the current format: python tests/project/make_format.py

Run it again as a format grows, and never once that format has been released.
"""

import os
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

import tui_nn
from tui_nn.model.storage.archive import FORMAT
from tui_nn.project import Project, predict_file
from tui_nn.training import Control, coordinator

ROWS = 64
SMALL = {"mlp.hidden": [4], "ensemble.members": 5, "stopping.max_epochs": 30}
SALES = {"data.targets": ["sales"]}
SEALED = [
    SMALL | {"data.targets": ["sales", "busy"], "data.derive.dear": "price > 7", "mlp.hidden": "auto"},
    {"model": "sfam", "data.targets": ["busy"], "ensemble.members": 5},
    SALES | {"preset": "asnn", "ensemble.members": 32, "stopping.max_epochs": 30},
    SALES | SMALL | {"data.order": "month", "data.lags": 3, "data.target_transform": "log"},
]
PAUSED = SALES | SMALL | {"mlp.embedding": "none", "stopping.max_epochs": 400}


def write_tables():
    """A shop's months, and the three that follow."""
    random, count = np.random.default_rng(3), ROWS + 3
    price, sky = random.uniform(4, 9, count).round(2), random.choice(["sun", "rain", "snow"], count)
    sales = 120 + 2 * np.arange(count) - 9 * price + 25 * (sky == "sun") + random.normal(0, 5, count)
    busy = np.where(price - 2 * (sky == "sun") + random.normal(0, 0.5, count) < 6, "yes", "no")
    month = pd.date_range("2015-01-01", periods=count, freq="MS")
    frame = pd.DataFrame({"month": month, "price": price, "sky": sky, "busy": busy, "sales": sales.round()})
    # One column of each further kind.
    words = ["quiet", "street", "works", "market", "day", "late", "delivery", "new", "window"]
    frame["remark"] = [" ".join(random.choice(words, 7)) for _ in range(count)]
    frame["offers"] = [
        "; ".join(random.choice(["tea", "cake", "soup", "ice"], 2, False)) for _ in range(count)
    ]
    frame["opens"] = [
        f"{hour:02}:{minute:02}" for hour, minute in random.integers([6, 0], [11, 60], (count, 2))
    ]
    frame["hours"] = [
        f"{hours}:{minutes:02}:00" for hours, minutes in random.integers([90, 0], [240, 60], (count, 2))
    ]
    frame.loc[ROWS + 1, "price"] = np.nan
    frame[:ROWS].to_csv("shop.csv", index=False)
    frame[ROWS:].to_csv("new.csv", index=False)


def finish(run):
    assert run.train(lambda event: None)
    predict_file(run.model(), Path("new.csv"), Path(f"expected/{run.number}.csv"))


def write_runs():
    project = Project.open(Path("shop.csv"), Path())
    Path("expected").mkdir()
    for chosen in SEALED:
        finish(project.start(chosen))
    forecast = tui_nn.forecast(project.run(4).model(), 3, "new.csv")
    forecast.to_csv("expected/forecast.csv", index=False)

    coordinator.EVENT_SECONDS = 0
    run = project.start(PAUSED)
    assert not run.train(lambda event: run.send(Control("stop")))
    # A copy is finished, to show how the paused run should end.
    shutil.copytree(run.folder, "paused")
    finish(run)
    shutil.rmtree(run.folder)
    Path("paused").rename(run.folder)
    for lock in Path().glob("runs/*/lock"):
        lock.unlink()


if __name__ == "__main__":
    folder = Path(__file__).resolve().with_name(f"format_{FORMAT}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as state, chdir(folder):
        os.environ["XDG_STATE_HOME"] = state  # Keeps it out of the recent projects.
        write_tables()
        write_runs()
