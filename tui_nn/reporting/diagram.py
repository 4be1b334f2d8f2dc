"""A diagram of a network's layers as SVG, for documents."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.model import Model
from tui_nn.reporting.formatting import percent
from tui_nn.reporting.svg import COLOURS, WIDTH, picture, text_element

MAX_DIAGRAMS = 6
MAX_UNITS = 6  # A wider layer is drawn with this many, and its label gives the true number.
MARGIN = 45
MIDDLE = 95
UNIT_GAP = 20
HEIGHT = 200


@dataclass(frozen=True)
class Diagram:
    """Layers from left to right, each as its number of units and what they are."""

    title: str
    layers: list[tuple[int, str]]

    def svg(self) -> str:
        """The diagram as an svg element."""
        xs = np.linspace(MARGIN, WIDTH - MARGIN, len(self.layers))
        columns = [_centres(x, units) for x, (units, _) in zip(xs, self.layers, strict=True)]
        links = "".join(
            f"M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}"
            for below, above in pairwise(columns)
            for start, end in product(below, above)
        )
        parts = [f'<path d="{links}" stroke="#ccd3d9" stroke-width=".7"/>']
        for x, centres, (units, name) in zip(xs, columns, self.layers, strict=True):
            parts += [f'<circle cx="{x:.0f}" cy="{y:.0f}" r="6" fill="{COLOURS[0]}"/>' for _, y in centres]
            parts += [text_element(x, HEIGHT - 28, f"{units:,}"), text_element(x, HEIGHT - 13, name)]
        return picture(self.title, parts, HEIGHT)


def network_diagrams(model: Model) -> list[Diagram]:
    """One for each architecture, those with most weight in the ensemble first."""
    members: Counter[Architecture] = Counter()
    weights: dict[Architecture, float] = {}
    by_stack = np.split(model.combiner.weights, np.cumsum([len(stack) for stack in model.stacks])[:-1])
    for stack, own in zip(model.stacks, by_stack, strict=True):
        if isinstance(stack, MlpEnsemble):
            members[stack.architecture] += len(stack)
            weights[stack.architecture] = weights.get(stack.architecture, 0) + own.sum()
    heaviest = sorted(weights, key=lambda architecture: -weights[architecture])[:MAX_DIAGRAMS]
    return [
        Diagram(f"{members[each]} × this network, {percent(weights[each])} of the ensemble", _layers(each))
        for each in heaviest
    ]


def _layers(architecture: Architecture) -> list[tuple[int, str]]:
    layers = [(architecture.features, "features")]
    if architecture.embedded:
        layers.append((architecture.sizes[0], architecture.embedding))
    layers += [(units, architecture.activation) for units in architecture.hidden]
    return [*layers, (architecture.sizes[-1], "out")]


def _centres(x: float, units: int) -> list[tuple[float, float]]:
    shown = min(units, MAX_UNITS)
    return [(x, MIDDLE + (index - (shown - 1) / 2) * UNIT_GAP) for index in range(shown)]
