import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from tui_nn.scores import Linear


def linear_outputs(x_train, y_train, x, classes):
    return Linear.fit(x_train, y_train, classes, np.arange(len(x_train))).outputs(x)


@pytest.mark.parametrize(("rows", "copies"), [(200, 1), (30, 20)])
def test_ridge_finds_a_plane_whatever_the_scales_and_repeated_columns(rows, copies):
    x = np.random.default_rng(0).normal(size=(rows + 20, 3)) * [1, 1000, 0] + 5
    y = x @ [[2, 0], [0.001, 0.003], [0, 0]] + [7, -1]
    x = np.tile(x, copies)
    np.testing.assert_allclose(linear_outputs(x[:rows], y[:rows], x[rows:], False), y[rows:], atol=0.01)


def test_ridge_does_not_chase_noise():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(300, 60)), rng.normal(size=(80, 1))
    assert linear_outputs(x[:80], y, x[80:], False).std() < 0.4


def test_logistic_regression_reaches_the_optimum():
    rng = np.random.default_rng(2)
    x = rng.random((900, 4))
    y = np.eye(3)[(x @ rng.normal(0, 4, (4, 3)) + rng.gumbel(size=(900, 3))).argmax(axis=1)]

    def logits(w):
        return x @ w[:12].reshape(4, 3) + w[12:]

    best = minimize(lambda w: -(y * log_softmax(logits(w), axis=1)).sum(), np.zeros(15))
    np.testing.assert_allclose(linear_outputs(x, y, x, True), softmax(logits(best.x), axis=1), atol=0.02)


@pytest.mark.parametrize("classes", [False, True])
def test_constant_inputs_give_the_mean(classes):
    y = np.eye(2)[[0, 0, 0, 1]]
    outputs = linear_outputs(np.ones((4, 2), np.float32), y, np.ones((1, 2), np.float32), classes)
    np.testing.assert_allclose(outputs, [[0.75, 0.25]], atol=0.02)


def awkward_columns(rng, rows):
    """Tiny, long-tailed and nearly collinear columns, and the well-scaled causes behind them."""
    causes = rng.normal(size=(rows, 4))
    causes[:, 1] = rng.lognormal(0, 2, rows)
    causes[0, 1] = 1e6
    x = causes * [1e-5, 1, 1e4, 10]
    x[:, 3] += x[:, 2]
    return x, causes


@pytest.mark.parametrize("seed", range(3))
def test_a_tall_table_gets_weighted_least_squares(seed):
    rng = np.random.default_rng(seed)
    x, causes = awkward_columns(rng, 400)
    y, weights = causes.sum(axis=1, keepdims=True) + rng.normal(size=(400, 1)), rng.integers(0, 4, 400)
    design = np.column_stack([causes, np.ones(400)])
    repeated = np.repeat(np.arange(300), weights[:300])
    expected = design @ np.linalg.lstsq(design[repeated], y[repeated])[0]
    np.testing.assert_allclose(
        Linear.fit(x, y, False, np.arange(300), weights).outputs(x), expected, atol=1e-3
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_logistic_regression_finds_the_truth_in_awkward_columns(seed, classes):
    rng = np.random.default_rng(seed)
    x, causes = awkward_columns(rng, 3000)
    logits = causes @ rng.normal(size=(4, classes))
    y = np.eye(classes)[(logits + rng.gumbel(size=logits.shape)).argmax(axis=1)]
    assert np.abs(linear_outputs(x, y, x, True) - softmax(logits, axis=1)).mean() < 0.02


def test_logistic_regression_obeys_weights():
    x, y = np.ones((4, 1)), np.eye(2)[[0, 0, 0, 1]]
    model = Linear.fit(x, y, True, np.arange(4), np.array([1, 1, 0, 6]))
    np.testing.assert_allclose(model.outputs(x[:1]), [[0.25, 0.75]], atol=0.01)


def test_rare_indicators_are_shrunk_and_a_long_tail_beside_them_is_not():
    rng = np.random.default_rng(3)
    amount = rng.lognormal(0, 3, (600, 1))
    x = np.hstack([amount, np.eye(150)[rng.integers(0, 150, 600)]])
    predicted = linear_outputs(x[:300], 2 * amount[:300] + rng.normal(size=(300, 1)), x[300:], False)
    assert np.sqrt(np.mean((predicted - 2 * amount[300:]) ** 2)) < 0.4


@pytest.mark.parametrize("rows", [40, 150])
def test_a_wide_table_of_nearly_collinear_sizes_is_followed_closely(rows):
    rng = np.random.default_rng(4)
    growth = rng.normal(0.015, 0.01, (300, 1)) + rng.normal(0, 0.0005, (300, 57)).cumsum(axis=1)
    sizes = rng.lognormal(15, 2, (300, 1)) * np.exp(growth.cumsum(axis=1))
    x, y = sizes[:, :-1], sizes[:, -1:]
    assert np.median(np.abs(linear_outputs(x[:rows], y[:rows], x[rows:], False) / y[rows:] - 1)) < 0.01
