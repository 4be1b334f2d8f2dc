"""A stack of members in ONNX: from features [rows, features] to outputs [members, rows, outputs]."""

from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import GraphProto, helper

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.ranks import Ranks
from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.engine.sfam.overlap import grid
from tui_nn.engine.stack import Stack
from tui_nn.exporting.onnx.graph import DOUBLE, Graph, Tensor
from tui_nn.settings import InputError

ACTIVATIONS = {
    "identity": "Identity",
    "softmax": "Softmax",
    "relu": "Relu",
    "elu": "Elu",
    "tanh": "Tanh",
    "sigmoid": "Sigmoid",
}
WAVES: dict[str, Callable[[Graph, Tensor], Tensor]] = {
    "bins": lambda graph, z: graph.op("Clip", z, np.float32(-1), np.float32(1)),
    "cosine": lambda graph, z: graph.op("Cos", z),
}


def outputs(graph: Graph, stack: Stack, x: Tensor) -> Tensor:
    """Add a stack's forward pass to the graph, or refuse a kind of member that has no translation."""
    if type(stack) not in TRANSLATIONS:
        raise InputError("This kind of model cannot be exported to ONNX. Export it as .tuinn.")
    return TRANSLATIONS[type(stack)](graph, stack, x)


def _networks(graph: Graph, stack: MlpEnsemble, x: Tensor) -> Tensor:
    op, architecture = graph.op, stack.architecture
    if architecture.ranks:
        x = _ranks(graph, architecture.ranks, x)
    # Each layer is [members, inputs + 1, units]. The first reads the embedding, the features and the bias.
    first, *others = (layer.mT for layer in architecture.layers(stack.weights))
    z = op("Add", op("MatMul", x, first[:, -architecture.features - 1 : -1]), first[:, -1:])
    if architecture.embedded:
        scale, shift = (
            part.reshape(len(stack), 1, -1) for part in architecture.scale_and_shift(stack.weights)
        )
        numbers = op("Gather", x, np.tile(architecture.embedded, architecture.width), axis=1)
        waves = WAVES[architecture.embedding](graph, op("Add", op("Mul", numbers, scale), shift))
        z = op("Add", z, op("MatMul", waves, first[:, : -architecture.features - 1]))
    for layer in others:
        z = op("Add", op("MatMul", op(ACTIVATIONS[architecture.activation], z), layer[:, :-1]), layer[:, -1:])
    heads = zip(architecture.heads, architecture.output_units, strict=True)
    return op(
        "Concat",
        *(op(ACTIVATIONS[unit], op("Slice", z, [h.start], [h.stop], [2])) for h, unit in heads),
        axis=2,
    )


def _ranks(graph: Graph, ranks: Ranks, x: Tensor) -> Tensor:
    """A piecewise linear function is the sum of one ramp for each of its pieces."""
    op = graph.op
    made = op("Mul", op("Sub", x, ranks.center), ranks.scale)
    if len(ranks.signs):
        first, second = (op("Gather", x, positions, axis=1) for positions in ranks.pairs)
        made = op("Concat", made, op("Sub", first, op("Mul", second, ranks.signs)), axis=1)
    if not len(ranks.ranked):
        return made
    gaps = np.diff(ranks.knots)
    beyond_knots = op("Sub", graph.column(op("Gather", made, ranks.ranked, axis=1)), ranks.knots[:, :-1])
    ramps = op("Clip", op("Div", beyond_knots, np.where(gaps > 0, gaps, 1)), np.float32(0), np.float32(1))
    scores = op("Add", graph.total(op("Mul", ramps, np.diff(ranks.scores)), 2), ranks.scores[:, 0])
    # The indicators stay where they are, and each ranked feature gives way to its score.
    sources = np.arange(ranks.feature_count)
    sources[ranks.ranked] = ranks.feature_count + np.arange(len(ranks.ranked))
    return op("Gather", op("Concat", made, scores, axis=1), sources, axis=1)


def _voters(graph: Graph, ensemble: SfamEnsemble, x: Tensor) -> Tensor:
    op, voters = graph.op, ensemble.voters
    kind = helper.np_dtype_to_tensor_dtype(voters.weights[0].dtype)
    steps = np.float32(grid(len(voters.weights[0]) // 2))
    a = op("Div", op("Round", op("Mul", op("Clip", x, np.float32(0), np.float32(1)), steps)), steps)
    coded = graph.cast(op("Concat", a, op("Sub", np.float32(1), a), axis=1), kind)
    by_feature = graph.column(op("Transpose", coded))
    ballots = []
    for w, labels in zip(voters.weights, voters.labels, strict=True):
        # Feature by feature, so that no rows × features × nodes tensor is made.
        zeros = op("Mul", op("Gather", by_feature, 0), np.zeros_like(w[0]))
        overlap = op("Scan", zeros, by_feature, w, body=_add_overlap(graph, kind), num_scan_inputs=2)
        choice = op("Div", graph.cast(overlap, DOUBLE), voters.choice + w.sum(axis=0, dtype=float))
        label = op("Gather", labels, op("ArgMax", choice, axis=1, keepdims=0))
        ballots.append(op("Unsqueeze", label, [0]))
    return op("Gather", ensemble.outcomes, op("Concat", *ballots, axis=0))


def _add_overlap(graph: Graph, kind: int) -> GraphProto:
    """The body of a Scan that adds one feature's min(I, w) to the overlaps."""
    before, coded, w, minimum, after = (graph.name() for _ in range(5))
    nodes = [
        helper.make_node("Min", [coded, w], [minimum]),
        helper.make_node("Add", [before, minimum], [after]),
    ]
    *inputs, output = (helper.make_tensor_value_info(name, kind, None) for name in (before, coded, w, after))
    return helper.make_graph(nodes, "overlap", inputs, [output])


TRANSLATIONS: dict[type[Stack], Callable[[Graph, Any, Tensor], Tensor]] = {
    MlpEnsemble: _networks,
    SfamEnsemble: _voters,
}
