import numpy as np
import pytest

from tui_nn.engine.data import EncodedData, Head


@pytest.fixture
def curved_rows():
    """A number and a class that no linear model fits. Member m holds back every fourth row from m on."""

    def make(members=3, count=90):
        x = np.random.default_rng(0).uniform(-1, 1, (count, 2))
        product = x[:, 0] * x[:, 1]
        y = np.stack([3 * product, product > 0, product <= 0], axis=1)
        held = np.arange(count) % 4 == np.arange(members)[:, None] % 4
        heads = (Head(0, 1, False), Head(1, 3, True))
        return EncodedData.of(x, y, np.ones(count), heads, np.ones(2, bool), ~held, held)

    return make
