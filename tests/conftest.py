import select
import socket
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tui_nn.cli import main
from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table
from tui_nn.training import Training, coordinate, open_workers

PATIENCE_SECONDS = 120


@pytest.fixture(autouse=True)
def _own_state_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's recent projects, or another test's."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def homes(tmp_path, monkeypatch):
    """homes.csv in an otherwise empty current folder. Its price is a number, and sold is a class."""
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    area, age, noise = random.uniform(30, 200, 200), random.uniform(0, 80, 200), random.normal(size=200)
    town = random.choice(["Ely", "Rye", "Wem"], 200)
    price = 3 * area - age + 60 * (town == "Rye") + 40 * noise
    sold = np.where(age + random.normal(0, 10, 200) < 40, "yes", "no")
    frame = pd.DataFrame({"area": area, "age": age, "town": town, "sold": sold, "price": price})
    frame.round(1).to_csv("homes.csv", index=False)
    return Path("homes.csv")


@pytest.fixture
def quick():
    """Settings for homes.csv that train in a moment."""
    return {"data.targets": ["price"], "mlp.hidden": [8], "ensemble.members": 5, "stopping.max_epochs": 5}


@pytest.fixture
def stranger():
    """A socket on loopback in a scheduler's place. `called()` tells whether anything has connected."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        yield SimpleNamespace(address=address, called=lambda: bool(select.select([server], [], [], 0)[0]))


@pytest.fixture
def command(capfd):
    """Run a command in this process, and check its exit status."""

    def run(*arguments, status=0):
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        assert ended.value.code == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def until():
    """Wait for a condition, and give its value."""

    def wait(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            assert time.monotonic() < deadline, "The condition never came true."
            time.sleep(0.01)
        return value

    return wait


@pytest.fixture
def plants():
    """Height is a curved function of light and water, and kind a curved boundary. Noise tells nothing."""
    random = np.random.default_rng(0)
    light, water, noise, scatter = random.uniform(-1, 1, (4, 300))
    soil = random.choice(["clay", "loam", "sand"], 300)
    height = 10 + 4 * light * water + 2 * light + (soil == "loam") + 0.3 * scatter
    kind = np.where(light**2 + water**2 < 0.6, "fern", "moss")
    columns = {"light": light, "water": water, "noise": noise, "soil": soil, "height": height, "kind": kind}
    return pd.DataFrame(columns)


@pytest.fixture
def begin(plants):
    """A training of `plants` or another frame, for the targets named. The other target is no input."""

    def start(targets="height", chosen=None, frame=plants, **descent):
        targets = targets.split()
        unused = [name for name in ("height", "kind") if name in frame and name not in targets]
        settings = resolve({"data.targets": targets, "data.ignore": unused} | (chosen or {}))
        return Training(prepare(read_table(frame, settings.data), settings), settings, **descent)

    return start


@pytest.fixture
def run():
    def to_the_end(training, jobs=1, **hooks):
        with open_workers(jobs) as workers:
            return training.finalize() if coordinate(training, workers, **hooks) else None

    return to_the_end


@pytest.fixture
def learn(begin, run):
    return lambda *arguments, **options: run(begin(*arguments, **options))[0]
