import numpy as np
import pandas as pd
import pytest

from tui_nn.model import Training, coordinate, open_workers
from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table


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
            return training.conclude() if coordinate(training, workers, **hooks) else None

    return to_the_end


@pytest.fixture
def learn(begin, run):
    return lambda *arguments, **options: run(begin(*arguments, **options))[0]
