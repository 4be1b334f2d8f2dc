"""A model's weights as one long table, for people and spreadsheets."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from tui_nn.analysis.rules import node_classes
from tui_nn.engine.mlp.networks import Networks
from tui_nn.engine.sfam_group import Panel
from tui_nn.model import Model
from tui_nn.table import CategoryInput, Encoder, Input, NumberInput, NumberTarget


def weight_frames(model: Model) -> Iterator[pd.DataFrame]:
    """Parts of a table with the columns member, layer, to, from and weight."""
    features = [name for part in model.encoder.inputs for name in _feature_names(part)]
    for part in (*model.encoder.inputs, *model.encoder.targets):
        if isinstance(part, NumberInput | NumberTarget):
            scale = np.array([[part.scale.center, part.scale.spread]])
            yield _long(0, "scaling", [part.name], ["(center)", "(spread)"], scale)
    members = ((stack, index) for stack in model.stacks for index in range(len(stack)))
    for number, (stack, index) in enumerate(members, 1):
        yield _long(number, "ensemble", ["(mean)"], ["(member)"], model.combiner.weights[number - 1 : number])
        if isinstance(stack, Panel):
            low, high, labels = stack.voters.boxes(index)
            nodes = [
                f"node {node}: {name}" for node, name in enumerate(node_classes(model, stack, labels), 1)
            ]
            yield from (
                _long(number, "low", nodes, features, low),
                _long(number, "high", nodes, features, high),
            )
        else:
            yield from _network(number, stack, index, features, _output_names(model.encoder))


def _network(
    number: int, stack: Networks, index: int, features: list[str], outputs: list[str]
) -> Iterator[pd.DataFrame]:
    shape, weights = stack.shape, stack.weights[index : index + 1]
    waves = [
        f"{features[place]} ({shape.embedding} {wave + 1})"
        for wave in range(shape.width)
        for place in shape.embedded
    ]
    if waves:
        both = np.column_stack([part.ravel() for part in shape.scale_and_shift(weights)])
        yield _long(number, "embedding", waves, ["(scale)", "(shift)"], both)
    below = [*waves, *features]
    for depth, layer in enumerate(shape.layers(weights), 1):
        hidden = depth <= len(shape.hidden)
        units = [f"unit {depth}.{unit + 1}" for unit in range(layer.shape[1])] if hidden else outputs
        yield _long(number, f"hidden {depth}" if hidden else "output", units, [*below, "(bias)"], layer)
        below = units


def _long(
    member: int, layer: str, to: Sequence[str], sources: Sequence[str], weights: np.ndarray
) -> pd.DataFrame:
    names = {"to": np.repeat(to, len(sources)), "from": np.tile(sources, len(to))}
    return pd.DataFrame({"member": member, "layer": layer, **names, "weight": weights.ravel()})


def _feature_names(part: Input) -> list[str]:
    if isinstance(part, NumberInput):
        return [part.name, f"{part.name} (blank)"][: part.width]
    if isinstance(part, CategoryInput):
        levels = part.levels[1:] if len(part.levels) == 2 else part.levels[: part.indicators.shape[1]]
        means = [f"{part.name} (level mean {place + 1})" for place in range(part.means.shape[1])]
        return [*(f"{part.name} = {level or '(blank)'}" for level in levels), *means]
    seasons = [
        f"{part.name} ({wave} of {days:g} days)" for wave in ("sine", "cosine") for days in part.periods
    ]
    return seasons + (_feature_names(part.trend) if part.trend else [])


def _output_names(encoder: Encoder) -> list[str]:
    return [
        name
        for target in encoder.targets
        for name in (
            [target.name]
            if isinstance(target, NumberTarget)
            else [f"{target.name} = {c}" for c in target.classes]
        )
    ]
