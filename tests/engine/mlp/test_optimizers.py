"""Each optimizer against updates worked out by hand."""

import numpy as np
import pytest

from tui_nn.engine.data import Head
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.full_batch import Point
from tui_nn.engine.mlp.optimizer_table import initial_state, optimizer_for
from tui_nn.engine.mlp.recipe import Recipe

ONE_OUTPUT = (Head(0, 1, False),), ("identity",)
TWO_WEIGHTS = Architecture(1, (), "relu", *ONE_OUTPUT)


def made(name, start, batch, architecture=TWO_WEIGHTS, **options):
    kind = optimizer_for(name, batch)
    recipe = Recipe(architecture, name, batch, **{"rate": kind.RATE} | options)
    weights = np.array([start], np.float32)
    return kind(recipe, weights, initial_state(recipe, 1)), np.full((1, 1), recipe.rate, np.float32)


def after(name, gradients, start=(0, 0), batch=1, **options):
    optimizer, rate = made(name, start, batch, **options)
    for t, gradient in enumerate(gradients, 1):
        optimizer.update(np.array([gradient], np.float32), rate, t)
    return optimizer.weights[0].tolist()


def test_momentum():
    # Steps: −0.1, then 0.9 · −0.1 − 0.2; and +0.2, then 0.9 · 0.2 − 0.1.
    assert after("momentum", [(1, -2), (2, 1)], rate=0.1) == pytest.approx([-0.39, 0.28])


def test_adam():
    mean, square = (0.09 * 1 + 0.1 * 3) / 0.19, (0.000999 * 1 + 0.001 * 9) / 0.001999
    expected = [-0.001 - 0.001 * mean / square**0.5, 0.002]
    assert after("adam", [(1, -2), (3, -2)]) == pytest.approx(expected, rel=1e-5)


def test_weight_decay_is_decoupled():
    assert after("adam", [(0, 5)], (2, 2), rate=0.1, weight_decay=0.5) == pytest.approx([1.9, 1.8])


def test_muon_evens_out_the_singular_values_and_leaves_the_rest_to_adam():
    architecture = Architecture(1, (2,), "relu", *ONE_OUTPUT)
    optimizer, _ = made("muon", [0] * 7, 1, architecture)
    singular = np.array([0.6, 0.8])  # of the gradient diag(3, 4), at unit length
    for _ in range(3):
        singular = 3.4445 * singular - 4.7750 * singular**3 + 2.0315 * singular**5
    head = 0.02 * optimizer.ADAM_RATE_FRACTION
    expected = [-0.02 * singular[0], 0, 0, -0.02 * singular[1], -head, head, -head]
    assert after(
        "muon", [(3, 0, 0, 4, 1, -9, 2)], [0] * 7, architecture=architecture, rate=0.02
    ) == pytest.approx(expected, abs=1e-6)


def test_supersab():
    # A kept sign: rate 0.21, with momentum. A changed one: rate 0.1, without.
    expected = [-0.2 + (0.9 * -0.2 - 0.21 * 2), -0.2 + 0.1]
    assert after("supersab", [(1, 1), (2, -1)], batch=None) == pytest.approx(expected)


def test_supersab_rates_stop_at_ten():
    before, last = (after("supersab", [(1, 1)] * steps, batch=None, momentum=0)[0] for steps in (200, 201))
    assert last - before == pytest.approx(-10, rel=1e-3)


def test_rprop():
    # A kept sign: 1, 1.2 and 1.44 times the first step. A changed one: a rest, then half.
    expected = [-3.64e-4, -1e-4 + 0.5e-4]
    assert after("rprop", [(5, 1), (0.1, -1), (7, -1)], batch=None) == pytest.approx(expected)


def test_quickprop():
    first, second = 0.5 - 0.55e-4, 0.9 - 0.55e-4  # the second gradients, with the decay of the weights −0.55
    by_parabola = first / (1 - first) * -0.55 - 0.55 * first
    at_most = 1.75 * -0.55 - 0.55 * second
    assert after("quickprop", [(1, 1), (0.5, 0.9)], batch=None) == pytest.approx(
        [-0.55 + by_parabola, -0.55 + at_most]
    )


class Bowl:
    """The error (a² + 4b²) / 2."""

    def error_and_gradient(self, weights):
        return (weights.astype(float) ** 2 @ [1, 4]) / 2, weights * np.float32([1, 4])

    def curvature(self, weights):
        return np.diag([1.0, 4.0])[None]


def descended(name, steps, start=(1, 1), **options):
    optimizer, rate = made(name, start, None, **options)
    here = Point(*Bowl().error_and_gradient(optimizer.weights))
    stuck = [optimizer.descend(Bowl(), here, rate, t + 1, np.array([True]))[0] for t in range(steps)]
    return optimizer.weights[0].tolist(), any(stuck)


def test_full_batch_momentum_halves_the_rate_until_the_error_falls():
    # Rates 2 and 1 give errors 98.5 and 18; rate 0.5 gives 2.125, which is under 2.5.
    assert descended("momentum", 1, rate=2) == ([0.5, -1], False)


def test_scg_takes_the_exact_step_and_solves_a_bowl_in_two():
    step = 17 / 65  # g·g / g·Hg for g = (1, 4)
    assert descended("scg", 1)[0] == pytest.approx([1 - step, 1 - 4 * step], abs=5e-3)
    assert descended("scg", 2)[0] == pytest.approx([0, 0], abs=1e-2)


def test_lm():
    # Damping 1, then 0.1: each weight keeps the share damping / (curvature + damping).
    assert descended("lm", 2, rate=1)[0] == pytest.approx([1 / 2 / 11, 1 / 5 / 41], rel=1e-5)


@pytest.mark.parametrize("name", ["momentum", "scg", "lm"])
def test_at_the_bottom_no_step_is_found(name):
    with np.errstate(all="ignore"):
        assert descended(name, 1, start=(0, 0)) == ([0, 0], True)
