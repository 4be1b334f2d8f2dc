"""A model as one ONNX graph, from the table's columns to the prediction columns."""

from onnx import ModelProto, helper

from tui_nn.analysis.onnx.combining import combine
from tui_nn.analysis.onnx.encoding import encode
from tui_nn.analysis.onnx.graph import Graph
from tui_nn.analysis.onnx.members import outputs
from tui_nn.model import Model
from tui_nn.settings import InputError
from tui_nn.table import OnProgress, counted, stretch

OPSETS = {"": 18, "ai.onnx.ml": 3}
IR_VERSION = 8
MOST_BYTES = 2**31 - 2**20  # Protocol buffers end at 2 GB.
INSTEAD = "or export a .tuinn file"


def to_onnx(model: Model, on_progress: OnProgress) -> ModelProto:
    _refuse_what_it_cannot_carry(model)
    graph = Graph([part.name for part in model.encoder.inputs])
    x = encode(graph, model.encoder, stretch(on_progress, 0, 0.5))
    stacks = [outputs(graph, stack, x) for stack in counted(model.stacks, stretch(on_progress, 0.5, 1))]
    combine(graph, model, x, graph.op("Concat", *stacks, axis=0))
    if graph.size > MOST_BYTES:
        raise InputError(
            f"An ONNX file holds 2 GB, and this model is larger. Lower ensemble.members, {INSTEAD}."
        )
    opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
    return helper.make_model(
        graph.finished(), producer_name="tui-nn", ir_version=IR_VERSION, opset_imports=opsets
    )


def _refuse_what_it_cannot_carry(model: Model) -> None:
    if model.encoder.series:
        raise InputError(
            f"ONNX cannot carry lags, which come from other rows. Set data.lags to 0, {INSTEAD}."
        )
    if dates := [part.name for part in model.encoder.inputs if part.kind == "date"]:
        raise InputError(
            f"ONNX cannot carry date inputs. List {', '.join(map(repr, dates))} in data.ignore, {INSTEAD}."
        )
    if model.combiner.memory and model.combiner.memory.k:
        raise InputError(
            f'ONNX cannot carry the associative correction. Set ensemble.correction to "off", {INSTEAD}.'
        )
