"""A model as one ONNX graph, from the table's columns to the prediction columns."""

from onnx import ModelProto, helper

from tui_nn.exporting.onnx.combining import Outputs, combine
from tui_nn.exporting.onnx.encoding import Columns, encode
from tui_nn.exporting.onnx.graph import Graph
from tui_nn.exporting.onnx.members import outputs
from tui_nn.model import Model
from tui_nn.progress import OnProgress, counted, in_turn, split_progress
from tui_nn.settings import InputError

OPSETS = {"": 20, "ai.onnx.ml": 3}
IR_VERSION = 9
MAX_BYTES = 2**31 - 2**20  # Protocol buffers end at 2 GB.
INSTEAD = "or export a .tuinn file"


def to_onnx(model: Model, on_progress: OnProgress) -> ModelProto:
    """The graph that predicts as `model.predict` does."""
    predictors = model.predictors
    for predictor in predictors:
        _refuse_what_it_cannot_carry(predictor)
    encoder = predictors[-1].encoder  # It has every input.
    graph = Graph(encoder.derivation.file_columns(part.name for part in encoder.inputs))
    columns = Columns(graph, encoder)
    found = [_predictions(columns, each, step) for each, step in in_turn(predictors, on_progress)]
    predictions = _by_subject(columns, model, *found) if len(found) > 1 else found[0]
    for name, (tensor, kind) in predictions.items():
        graph.output(name, tensor, kind)
    if graph.size > MAX_BYTES:
        raise InputError(
            f"An ONNX file holds 2 GB, and this model is larger. Lower ensemble.members, {INSTEAD}."
        )
    opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
    return helper.make_model(
        graph.finished(), producer_name="tui-nn", ir_version=IR_VERSION, opset_imports=opsets
    )


def _predictions(columns: Columns, model: Model, on_progress: OnProgress) -> Outputs:
    graph = columns.graph
    on_encoding, on_members = split_progress(on_progress, 1, 1)
    x = encode(columns, model.encoder, on_encoding)
    stacks = [outputs(graph, stack, x) for stack in counted(model.stacks, on_members)]
    return combine(columns, model, x, graph.op("Concat", *stacks, axis=0))


def _by_subject(columns: Columns, model: Model, for_new: Outputs, for_known: Outputs) -> Outputs:
    op, subjects = columns.graph.op, model.known_subjects
    assert subjects
    known = op("Gather", subjects.named_levels, columns.codes(subjects))
    return {
        name: (op("Where", known, tensor, for_new[name][0] if name in for_new else 0.0), kind)
        for name, (tensor, kind) in for_known.items()
    }


def _refuse_what_it_cannot_carry(model: Model) -> None:
    if model.encoder.series:
        raise InputError(
            f"ONNX cannot carry lags, which come from other rows. Set data.lags to 0, {INSTEAD}."
        )
    if model.combiner.memory and model.combiner.memory.k:
        raise InputError(
            f'ONNX cannot carry the associative correction. Set ensemble.correction to "off", {INSTEAD}.'
        )
