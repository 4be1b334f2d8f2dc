import numpy as np
import pytest
from threadpoolctl import threadpool_info

from tui_nn.blas import one_blas_thread
from tui_nn.engine.data import Head
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.propagation import Propagation

HEADS = (Head(0, 1, False), Head(1, 4, True))
ROWS = 7


def case(shape, dropout=False):
    random = np.random.default_rng(1)
    weights = random.normal(0, 0.7, (2, shape.count))
    inputs = np.concatenate([random.normal(size=(2, shape.features, ROWS)), np.ones((2, 1, ROWS))], axis=1)
    classes = np.eye(3)[random.integers(3, size=(2, ROWS))].mT
    targets = np.concatenate([random.random((2, 1, ROWS)), classes], axis=1)[:, : shape.sizes[-1]]
    propagation = Propagation(shape, weights, ROWS)
    for layer in propagation.hidden if dropout else []:
        layer.mask = (random.random(layer.signal.shape) < 0.8) / 0.8
    return weights, inputs, targets, random.random((2, 1, ROWS)), propagation


@pytest.mark.parametrize("dropout", [False, True])
@pytest.mark.parametrize(
    "shape",
    [
        Architecture(3, (), "relu", HEADS, ("identity", "softmax")),
        Architecture(3, (5,), "relu", HEADS[:1], ("identity",)),
        Architecture(3, (5, 4), "tanh", HEADS, ("identity", "softmax")),
        Architecture(3, (4, 3), "elu", HEADS, ("identity", "softmax")),
        Architecture(3, (5, 1, 3), "sigmoid", HEADS, ("tanh", "sigmoid")),
        Architecture(3, (5, 4), "relu", HEADS, ("identity", "softmax"), "cosine", (0, 2), 3),
        Architecture(3, (5,), "relu", HEADS, ("identity", "softmax"), "bins", (1,), 4),
    ],
)
def test_analytic_gradients_equal_numeric_ones(shape, dropout):
    weights, inputs, targets, shares, propagation = case(shape, dropout)
    outputs = np.empty_like(targets)

    def error():
        propagation.forward(inputs, outputs)
        return (shape.errors(outputs, targets) * shares[:, 0]).sum(axis=1)

    learnt = shape.ends[-1] if shape.embedding == "bins" else shape.count
    numeric = np.zeros_like(weights)
    for index in range(learnt):
        weights[:, index] += 1e-6
        above = error()
        weights[:, index] -= 2e-6
        numeric[:, index] = (above - error()) / 2e-6
        weights[:, index] += 1e-6
    error()
    np.testing.assert_allclose(propagation.backward(outputs, targets, shares), numeric, atol=1e-6)


def test_the_rows_own_gradients_sum_to_the_gradient():
    shape = Architecture(3, (5, 4), "tanh", HEADS, ("identity", "softmax"), "cosine", (0, 2), 3)
    _, inputs, targets, shares, propagation = case(shape)
    outputs = np.empty_like(targets)
    propagation.forward(inputs, outputs)
    gradient = propagation.backward(outputs, targets, shares).copy()
    np.testing.assert_allclose(propagation.jacobian((outputs - targets) * shares).sum(axis=2), gradient)


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize(("name", "unit"), [("tanh", np.tanh), ("relu", lambda z: z.clip(0))])
def test_outputs_equal_the_textbook_formula(monkeypatch, members, name, unit):
    monkeypatch.setattr("tui_nn.engine.mlp.ensemble.SIGNALS", 5000)  # so that a lone network takes two calls
    shape = Architecture(3, (5,), name, HEADS, ("identity", "softmax"))
    random = np.random.default_rng(0)
    networks = MlpEnsemble(shape, random.normal(size=(members, shape.count)).astype(np.float32))
    x = random.normal(size=(700, 3)).astype(np.float32)
    for member, (first, second) in enumerate(zip(*shape.layers(networks.weights), strict=True)):
        z = unit(x @ first[:, :-1].T + first[:, -1]) @ second[:, :-1].T + second[:, -1]
        z[:, 1:] = np.exp(z[:, 1:]) / np.exp(z[:, 1:]).sum(axis=1, keepdims=True)
        np.testing.assert_allclose(networks.outputs(x)[member], z, atol=1e-5)


@pytest.mark.skipif(
    not {blas.get("architecture") for blas in threadpool_info()} & {"Haswell", "Zen"},
    reason="The order of sums is known for OpenBLAS's AVX2 kernels only.",
)
@pytest.mark.parametrize(("members", "embedding"), [(2, ("cosine", (0, 2), 3)), (1, ()), (12, ())])
@one_blas_thread()
def test_a_rows_bits_do_not_depend_on_the_other_rows(members, embedding):
    shape = Architecture(9, (40, 40), "relu", HEADS, ("identity", "softmax"), *embedding)
    random = np.random.default_rng(0)
    networks = MlpEnsemble(shape, random.normal(size=(members, shape.count)).astype(np.float32))
    x = random.normal(size=(600, 9)).astype(np.float32)
    some = random.permutation(600)[:37]
    assert np.array_equal(networks.outputs(x[some]), networks.outputs(x)[:, some])
