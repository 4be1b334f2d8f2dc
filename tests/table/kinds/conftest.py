import numpy as np
import pytest

import tui_nn

QUICK = {"ensemble.members": 4, "stopping.max_epochs": 60, "split.detect": False}


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def values(prepared, frame):
    """The kind and the values that these cells get, when they fill the column c."""

    def values(cells, **data):
        cells = list(cells)
        dataset = prepared(frame.assign(c=(cells * 200)[:200]), **data)
        return dataset.inputs.get("c") or dataset.ignored["c"], dataset.values.get("c", frame.a)[
            : len(cells)
        ].tolist()

    return values


@pytest.fixture
def learnt():
    """A small model of y with the default recipes."""
    return lambda source, **chosen: tui_nn.train(source, "y", QUICK | chosen, jobs=1)
