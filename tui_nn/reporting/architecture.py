"""A model's architecture in words."""

from collections import Counter

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.model import Model


def shape(model: Model) -> list[str]:
    """A line for each architecture. Other kinds than networks and voters are told by their size."""
    networks: Counter[Architecture] = Counter()
    nodes: list[int] = []
    others: list[str] = []
    for stack in model.stacks:
        if isinstance(stack, MlpEnsemble):
            networks[stack.architecture] += len(stack)
        elif isinstance(stack, SfamEnsemble):
            nodes += stack.voters.nodes.tolist()
        else:
            others.append(f"{len(stack)} × {model.settings.model}, {stack.weight_count:,} weights in all")
    lines = [
        f"{count} × ({_layers(kind)}), {kind.weight_count:,} weights each" for kind, count in networks.items()
    ]
    if nodes:
        features = model.encoder.edges[-1]
        lines.append(f"{len(nodes)} × ({features:,} features → {np.mean(nodes):,.0f} nodes on average)")
    return lines + others


def _layers(kind: Architecture) -> str:
    layers = [f"{kind.features:,} {'ranked ' if kind.ranks else ''}features"]
    if kind.embedded:
        layers.append(f"{kind.sizes[0]:,} with {kind.embedding}")
    layers += [f"{units} {kind.activation}" for units in kind.hidden]
    outputs = zip(kind.heads, kind.output_units, strict=True)
    return " → ".join([*layers, " + ".join(f"{head.stop - head.start} {unit}" for head, unit in outputs)])
