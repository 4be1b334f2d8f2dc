import numpy as np
import pandas as pd
import pytest

import tui_nn
from tui_nn.settings import resolve
from tui_nn.table import prepare, read_table


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(saved):
    """A table from text, a path or a frame. Keywords are data settings."""

    def read(source, **data):
        source = saved(source) if isinstance(source, str | bytes) else source
        return read_table(source, resolve({"data": data}).data)

    return read


@pytest.fixture
def prepared(read):
    """A dataset for the target y. Keywords are data settings."""

    def prepared(source, chosen=(), **data):
        data = {"targets": "y"} | data
        return prepare(read(source, **data), resolve({"data": data, **dict(chosen)}))

    return prepared


@pytest.fixture
def trained():
    def trained(source, chosen=(), target="y"):
        quick = {"preset": "plain", "mlp.hidden": [4], "stopping.max_epochs": 2}
        return tui_nn.train(source, target, quick | dict(chosen))

    return trained


@pytest.fixture
def frame():
    """Two numbers, a category, and a target that depends on them with some noise."""
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, 200)).round(3)
    colour = random.choice(["red", "green", "blue"], 200)
    return pd.DataFrame({"a": a, "b": b, "colour": colour, "y": (2 * a + b + noise).round(3)})
