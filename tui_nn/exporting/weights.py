"""A model's weights as one long table, for people and spreadsheets."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.analysis.explain.rules import node_classes
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.ranks import Ranks
from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.engine.stack import Stack
from tui_nn.model import Model
from tui_nn.progress import OnProgress
from tui_nn.settings import InputError
from tui_nn.table import Encoder, NumberInput, NumberTarget
from tui_nn.table.encoding.skip import Skip

BLOCK_WEIGHTS = 100_000


class Layer(NamedTuple):
    """A named matrix of weights, with names for its rows and columns."""

    name: str
    to: Sequence[str]
    sources: Sequence[str]
    weights: np.ndarray  # [to, sources]


def weight_frames(model: Model, on_progress: OnProgress) -> Iterator[pd.DataFrame]:
    """Parts of a table with the columns member, layer, to, from and weight."""
    layers: list[tuple[int, Layer]] = []
    first = 0
    for predictor in model.predictors:
        layers += [(first + number, layer) for number, layer in _layers(predictor)]
        first += predictor.members + 1
    done, total = 0, sum(layer.weights.size for _, layer in layers)
    waiting: list[pa.Table] = []  # Writing has a cost for each part, and most layers are small.
    for block in _blocks(layers):
        waiting.append(block)
        done += len(block)
        if done == total or sum(map(len, waiting)) >= BLOCK_WEIGHTS:
            yield pa.concat_tables(waiting).to_pandas()
            waiting.clear()
        on_progress(done / total)


def _blocks(layers: list[tuple[int, Layer]]) -> Iterator[pa.Table]:
    """The table's rows for each layer, or for some of a large layer's units."""
    for member, (name, to, sources, weights) in layers:
        step = BLOCK_WEIGHTS // len(sources) + 1
        for start in range(0, len(to), step):
            block = weights[start : start + step]
            unit, source = np.indices(block.shape).reshape(2, -1)
            columns = {
                "member": np.full(block.size, member),
                "layer": pa.repeat(name, block.size),
                "to": pa.array(to[start : start + step]).take(unit),
                "from": pa.array(sources).take(source),
                # By way of text, a float32 weight gains no digits that it never had.
                "weight": pa.array(block.ravel()).cast(pa.string()).cast(pa.float64()),
            }
            yield pa.table(columns)


def _layers(model: Model) -> Iterator[tuple[int, Layer]]:
    """Every layer, with its member's number. The scaling belongs to no member, and has 0."""
    encoder = model.encoder
    scaled = [
        part for part in (*encoder.inputs, *encoder.targets) if isinstance(part, NumberInput | NumberTarget)
    ]
    scales = np.array([[part.scale.center, part.scale.spread] for part in scaled])
    yield 0, Layer("scaling", [part.name for part in scaled], ["(center)", "(spread)"], scales)
    for target in encoder.targets:
        if isinstance(target, NumberTarget) and target.skip:
            yield 0, _skip(target.name, target.skip)
    features = [name for part in encoder.inputs for name in part.feature_names]
    members = ((stack, index) for stack in model.stacks for index in range(len(stack)))
    for number, ((stack, index), weight) in enumerate(zip(members, model.combiner.weights, strict=True), 1):
        yield number, Layer("ensemble", ["(mean)"], ["(member)"], np.array([[weight]]))
        if type(stack) not in MEMBER_LAYERS:
            raise InputError("This kind of model cannot be exported as weights. Export it as .tuinn.")
        yield from zip(repeat(number), MEMBER_LAYERS[type(stack)](model, stack, index, features))


def _skip(target: str, skip: Skip) -> Layer:
    weights = {
        f"log({term.name})" if term.logged else term.name: slope
        for term, slope in zip(skip.terms, skip.slopes, strict=True)
    }
    for category in skip.categories:
        for level, effect in zip(category.input.levels, category.effects, strict=False):
            weights[f"{category.input.name} = {level or '(blank)'}"] = effect
    return Layer("skip", [target], [*weights, "(bias)"], np.array([[*weights.values(), skip.intercept]]))


def _voter(model: Model, ensemble: SfamEnsemble, index: int, features: list[str]) -> Iterator[Layer]:
    low, high, labels = ensemble.voters.boxes(index)
    nodes = [f"node {node}: {name}" for node, name in enumerate(node_classes(model, ensemble, labels), 1)]
    yield Layer("low", nodes, features, low)
    yield Layer("high", nodes, features, high)


def _network(model: Model, stack: MlpEnsemble, index: int, features: list[str]) -> Iterator[Layer]:
    outputs = _output_names(model.encoder)
    architecture, weights = stack.architecture, stack.weights[index : index + 1]
    if ranks := architecture.ranks:
        features = features + [
            f"{features[first]} {'-' if sign > 0 else '+'} {features[second]}"
            for first, second, sign in zip(*ranks.pairs, ranks.signs, strict=True)
        ]
        yield from _ranks(ranks, features)
    waves = [
        f"{features[place]} ({architecture.embedding} {wave + 1})"
        for wave in range(architecture.width)
        for place in architecture.embedded
    ]
    if waves:
        both = np.column_stack([part.ravel() for part in architecture.scale_and_shift(weights)])
        yield Layer("embedding", waves, ["(scale)", "(shift)"], both)
    below = [*waves, *features]
    for depth, layer in enumerate(architecture.layers(weights), 1):
        hidden = depth <= len(architecture.hidden)
        units = [f"unit {depth}.{unit + 1}" for unit in range(layer.shape[1])] if hidden else outputs
        yield Layer(f"hidden {depth}" if hidden else "output", units, [*below, "(bias)"], layer[0])
        below = units


def _ranks(ranks: Ranks, features: list[str]) -> Iterator[Layer]:
    standardizing = np.column_stack([ranks.center, ranks.scale])
    yield Layer("rescaling", features[: len(standardizing)], ["(center)", "(scale)"], standardizing)
    ranked = [features[position] for position in ranks.ranked]
    corners = [f"knot {knot + 1}" for knot in range(ranks.knots.shape[1])]
    yield Layer("rank knots", ranked, corners, ranks.knots)
    yield Layer("rank scores", ranked, corners, ranks.scores)


MEMBER_LAYERS: dict[type[Stack], Callable[[Model, Any, int, list[str]], Iterator[Layer]]] = {
    MlpEnsemble: _network,
    SfamEnsemble: _voter,
}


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
