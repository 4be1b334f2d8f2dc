import numpy as np
import pytest

from tui_nn.engine.data import Head
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.propagation import Propagation

HEADS = (Head(0, 1, False), Head(1, 4, True))
ROWS = 7


def case(architecture, dropout=False):
    random = np.random.default_rng(1)
    weights = random.normal(0, 0.7, (2, architecture.weight_count))
    inputs = np.concatenate(
        [random.normal(size=(2, architecture.features, ROWS)), np.ones((2, 1, ROWS))], axis=1
    )
    classes = np.eye(3)[random.integers(3, size=(2, ROWS))].mT
    targets = np.concatenate([random.random((2, 1, ROWS)), classes], axis=1)[:, : architecture.sizes[-1]]
    propagation = Propagation(architecture, weights, ROWS)
    for layer in propagation.hidden if dropout else []:
        layer.mask = (random.random(layer.signal.shape) < 0.8) / 0.8
    return weights, inputs, targets, random.random((2, 1, ROWS)), propagation


@pytest.mark.parametrize("dropout", [False, True])
@pytest.mark.parametrize(
    "architecture",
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
def test_analytic_gradients_equal_numeric_ones(architecture, dropout):
    weights, inputs, targets, loss_weights, propagation = case(architecture, dropout)
    outputs = np.empty_like(targets)

    def error():
        propagation.forward(inputs, outputs)
        return (architecture.errors(outputs, targets) * loss_weights[:, 0]).sum(axis=1)

    learnt = architecture.ends[-1] if architecture.embedding == "bins" else architecture.weight_count
    numeric = np.zeros_like(weights)
    for index in range(learnt):
        weights[:, index] += 1e-6
        above = error()
        weights[:, index] -= 2e-6
        numeric[:, index] = (above - error()) / 2e-6
        weights[:, index] += 1e-6
    error()
    np.testing.assert_allclose(propagation.backward(outputs, targets, loss_weights), numeric, atol=1e-6)


def test_the_rows_own_gradients_sum_to_the_gradient():
    architecture = Architecture(3, (5, 4), "tanh", HEADS, ("identity", "softmax"), "cosine", (0, 2), 3)
    _, inputs, targets, loss_weights, propagation = case(architecture)
    outputs = np.empty_like(targets)
    propagation.forward(inputs, outputs)
    gradient = propagation.backward(outputs, targets, loss_weights).copy()
    np.testing.assert_allclose(propagation.jacobian((outputs - targets) * loss_weights).sum(axis=2), gradient)


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize(("name", "unit"), [("tanh", np.tanh), ("relu", lambda z: z.clip(0))])
def test_outputs_equal_the_textbook_formula(monkeypatch, members, name, unit):
    monkeypatch.setattr("tui_nn.engine.mlp.ensemble.ACTIVATIONS_PER_BLOCK", 1)  # for several blocks
    architecture = Architecture(3, (5,), name, HEADS, ("identity", "softmax"))
    random = np.random.default_rng(0)
    networks = MlpEnsemble(
        architecture, random.normal(size=(members, architecture.weight_count)).astype(np.float32)
    )
    x = random.normal(size=(700, 3)).astype(np.float32)
    for member, (first, second) in enumerate(zip(*architecture.layers(networks.weights), strict=True)):
        z = unit(x @ first[:, :-1].T + first[:, -1]) @ second[:, :-1].T + second[:, -1]
        z[:, 1:] = np.exp(z[:, 1:]) / np.exp(z[:, 1:]).sum(axis=1, keepdims=True)
        np.testing.assert_allclose(networks.outputs(x)[member], z, atol=1e-5)


@pytest.mark.parametrize(("members", "embedding"), [(2, ("cosine", (0, 2), 3)), (1, ()), (12, ())])
def test_a_rows_outputs_do_not_depend_on_the_other_rows(members, embedding):
    architecture = Architecture(9, (40, 40), "relu", HEADS, ("identity", "softmax"), *embedding)
    random = np.random.default_rng(0)
    networks = MlpEnsemble(
        architecture, random.normal(0, 0.1, (members, architecture.weight_count)).astype(np.float32)
    )
    x = random.normal(size=(600, 9)).astype(np.float32)
    some = random.permutation(600)[:37]
    np.testing.assert_allclose(networks.outputs(x[some]), networks.outputs(x)[:, some], atol=1e-6)
