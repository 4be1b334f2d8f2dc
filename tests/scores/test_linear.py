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


def test_logistic_regression_reaches_the_penalised_optimum():
    rng = np.random.default_rng(2)
    x = rng.random((300, 4))
    y = np.eye(3)[(x @ rng.normal(0, 4, (4, 3)) + rng.gumbel(size=(300, 3))).argmax(axis=1)]

    def logits(w):
        return x @ w[:12].reshape(4, 3) + w[12:]

    best = minimize(lambda w: w[:12] @ w[:12] / 2 - (y * log_softmax(logits(w), axis=1)).sum(), np.zeros(15))
    np.testing.assert_allclose(linear_outputs(x, y, x, True), softmax(logits(best.x), axis=1), atol=0.02)


@pytest.mark.parametrize("classes", [False, True])
def test_constant_inputs_give_the_mean(classes):
    y = np.eye(2)[[0, 0, 0, 1]]
    outputs = linear_outputs(np.ones((4, 2), np.float32), y, np.ones((1, 2), np.float32), classes)
    np.testing.assert_allclose(outputs, [[0.75, 0.25]], atol=0.02)
