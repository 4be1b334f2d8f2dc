"""The combiner in ONNX: from the members' outputs to the prediction columns."""

import numpy as np

from tui_nn.engine.voting import SIGNIFICANCE, sign_test
from tui_nn.exporting.onnx.encoding import Columns
from tui_nn.exporting.onnx.graph import DOUBLE, STRING, WHOLE, Graph, Tensor
from tui_nn.model import Model
from tui_nn.model.combiner import MIN_PROBABILITY, heads
from tui_nn.model.extrapolation import Overshoot, UnseenLevel
from tui_nn.model.intervals import Intervals
from tui_nn.model.predictions import UNDETERMINED
from tui_nn.settings import InputError
from tui_nn.table import ClassTarget, NumberTarget
from tui_nn.table.encoding.skip import Skip

Outputs = dict[str, tuple[Tensor, int]]
"""The prediction columns by name, each with its ONNX type."""


def combine(columns: Columns, model: Model, x: Tensor, outputs: Tensor) -> Outputs:
    """The prediction columns, from the features `x` and the members' outputs."""
    graph, op = columns.graph, columns.graph.op
    found: Outputs = {}
    for target, head in zip(model.encoder.targets, heads(model.encoder), strict=True):
        own = op("Slice", outputs, [head.start], [head.stop], [2])
        # Member by member in float32, as the model adds them, so that tied classes stay tied.
        weighted = op("Mul", own, model.combiner.weights.astype(np.float32)[:, None, None])
        mean = graph.cast(op("Gather", op("CumSum", weighted, 0), model.members - 1), DOUBLE)
        if isinstance(target, NumberTarget):
            parts = _numbers(columns, model, target, x, graph.total(mean, 1))
        else:
            parts = _classes(graph, model, target, own, mean)
        for part, output in parts.items():
            if (name := f"{target.name}_{part}") in found:
                raise InputError(f"In ONNX, two columns cannot both be named {name!r}. Rename a target.")
            found[name] = output
    return found


def _numbers(columns: Columns, model: Model, target: NumberTarget, x: Tensor, mean: Tensor) -> Outputs:
    graph, op, combiner = columns.graph, columns.graph.op, model.combiner
    spread = target.scale.spread * combiner.shrinkage.get(target.name, 1.0)
    predicted = op("Add", op("Mul", mean, spread), target.scale.center)
    if target.skip:
        predicted = op("Add", predicted, _skip(columns, target.skip))
    if target.logged:
        predicted = op("Sub", op("Exp", op("Min", predicted, 300.0)), target.shift)
    predicted = graph.clip(op("Mul", predicted, combiner.calibration.get(target.name, 1.0)), *target.bounds)
    found: Outputs = {"predicted": (predicted, DOUBLE)}
    if isinstance(intervals := combiner.intervals.get(target.name), Intervals):
        reach = _reach(graph, intervals, x, predicted)
        if intervals.relative:
            reach = op("Mul", reach, predicted)
        for margin in intervals.extrapolation.margins if intervals.extrapolation else ():
            reach = op("Add", reach, _margin(columns, margin))
        found["low"] = graph.clip(op("Sub", predicted, reach), *target.bounds), DOUBLE
        found["high"] = graph.clip(op("Add", predicted, reach), *target.bounds), DOUBLE
    return found


def _skip(columns: Columns, skip: Skip) -> Tensor:
    graph, op = columns.graph, columns.graph.op
    parts = [op("Gather", each.effects, columns.codes(each.input)) for each in skip.categories]
    for term, slope in zip(skip.terms, skip.slopes, strict=True):
        number = columns.number(term.name, term.fill)
        plausible = op("Less", op("Abs", op("Sub", number, term.fill)), term.max_distance)
        feature = graph.clip(op("Where", plausible, number, term.fill), term.low, term.high)
        parts.append(op("Mul", op("Log", feature) if term.logged else feature, slope))
    return op("Add", op("Sum", *parts), skip.intercept)


def _margin(columns: Columns, margin: Overshoot | UnseenLevel) -> Tensor:
    graph, op = columns.graph, columns.graph.op
    if isinstance(margin, UnseenLevel):
        unseen = op("Equal", columns.codes(margin.input), len(margin.input.levels))
        return op("Mul", graph.cast(unseen, DOUBLE), margin.margin)
    number = columns.number(margin.name, margin.low)
    return op("Mul", op("Abs", op("Sub", number, graph.clip(number, margin.low, margin.high))), margin.rate)


def _reach(graph: Graph, intervals: Intervals, x: Tensor, predicted: Tensor) -> Tensor:
    op, scale_features = graph.op, intervals.scale_features
    ramps = graph.clip(
        op(
            "Div",
            op("Sub", graph.column(predicted), scale_features.knots[:-1]),
            np.diff(scale_features.knots),
        ),
        0.0,
        1.0,
    )
    chosen = graph.clip(
        graph.cast(op("Gather", x, scale_features.inputs, axis=1), DOUBLE),
        scale_features.least,
        scale_features.greatest,
    )
    chosen = op("Div", op("Sub", chosen, scale_features.middle), scale_features.spans)
    terms = op("Mul", op("Concat", ramps, chosen, op("Abs", chosen), axis=1), intervals.slopes)
    root = op("Max", op("Add", graph.total(terms, 1), intervals.intercept), intervals.floor)
    return op("Mul", op("Mul", root, root), intervals.quantile)


def _classes(graph: Graph, model: Model, target: ClassTarget, outputs: Tensor, mean: Tensor) -> Outputs:
    op, combiner = graph.op, model.combiner
    scaled = op("Pow", op("Max", mean, MIN_PROBABILITY), combiner.calibration.get(target.name, 1.0))
    probabilities = op("Div", scaled, graph.column(graph.total(scaled, 1)))
    votes, mv, mv95 = _vote(graph, outputs, model.members, target.width)
    support = (
        probabilities if combiner.decision == "mean" else op("Add", votes, op("Mul", probabilities, 1e-6))
    )
    costs = [combiner.costs.get(name, 1.0) for name in target.classes]
    predicted = op("ArgMax", op("Mul", support, costs), axis=1, keepdims=0)
    if combiner.decision == "vote" and not combiner.costs:
        predicted = mv

    names = np.array([*target.classes, UNDETERMINED], object)
    return {
        "predicted": (op("Gather", names, predicted), STRING),
        **{
            f"p_{name}": (op("Gather", probabilities, code, axis=1), DOUBLE)
            for code, name in enumerate(target.classes)
        },
        "mv": (op("Gather", names, mv), STRING),
        "mv95": (op("Gather", names, mv95), STRING),
    }


def _vote(graph: Graph, outputs: Tensor, members: int, classes: int) -> tuple[Tensor, Tensor, Tensor]:
    op, codes = graph.op, np.arange(classes)

    def most(tensor: Tensor) -> Tensor:
        return op("ReduceMax", tensor, [1])

    votes = graph.total(graph.cast(op("Equal", op("ArgMax", outputs, axis=2), codes), DOUBLE), 0)
    tied = op("Where", op("Equal", votes, most(votes)), graph.total(outputs, 0), np.float32(-np.inf))
    mv = op("ArgMax", tied, axis=1)
    runner_up = most(op("Where", op("Equal", mv, codes), 0.0, votes))
    # The sign test as a table: the fewest votes that pass, for each count of the runner-up.
    fewest, needed = [], 0
    for against in range(members // 2 + 1):
        while sign_test(needed, against) >= SIGNIFICANCE:
            needed += 1
        fewest.append(float(needed))
    passes = op("GreaterOrEqual", most(votes), op("Gather", fewest, graph.cast(runner_up, WHOLE)))
    return votes, op("Squeeze", mv, [1]), op("Squeeze", op("Where", passes, mv, classes), [1])
