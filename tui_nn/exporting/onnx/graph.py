"""Builds an ONNX graph one operator at a time."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from tui_nn.settings import InputError

Tensor = str
FLOAT, DOUBLE, WHOLE, STRING = TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.INT64, TensorProto.STRING


class Graph:
    """A graph under construction. Its tensors are known by their names."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = set(columns)
        self._names = (name for number in count() if (name := f"~{number}") not in self._columns)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._outputs: list[ValueInfoProto] = []
        self.size = 0

    def input(self, name: str, kind: int) -> Tensor:
        """A column's tensor. It is declared when it is first asked for."""
        self._inputs.setdefault(name, helper.make_tensor_value_info(name, kind, ["rows"]))
        return name

    def output(self, name: str, tensor: Tensor, kind: int) -> None:
        """Declare a tensor as the output column `name`."""
        if name in self._columns:
            raise InputError(
                f"In ONNX, two columns cannot both be named {name!r}. Rename one, and train again."
            )
        self._columns.add(name)
        self._nodes.append(helper.make_node("Identity", [tensor], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, kind, ["rows"]))

    def name(self) -> Tensor:
        """A new name, which no column has."""
        return next(self._names)

    def op(self, operator: str, *operands: Any, **attributes: Any) -> Tensor:
        """An operand that is not a tensor becomes a constant: Python's floats are doubles, its ints int64."""
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        self._nodes.append(helper.make_node(operator, inputs, [result := self.name()], **attributes))
        return result

    def cast(self, tensor: Tensor, kind: int) -> Tensor:
        """The tensor in another type."""
        return self.op("Cast", tensor, to=kind)

    def column(self, tensor: Tensor) -> Tensor:
        """The tensor with a last axis of length 1."""
        return self.op("Unsqueeze", tensor, [-1])

    def string(self, text: str) -> Tensor:
        """A constant. To `op`, a bare string would name a tensor."""
        return self._constant(np.array([text], object))

    def matches(self, text: Tensor, pattern: str) -> Tensor:
        """Which strings match an RE2 pattern in full."""
        return self.op("RegexFullMatch", text, pattern=pattern)

    def split(self, text: Tensor, delimiter: str, **attributes: Any) -> Tensor:
        """Strings cut at the delimiter, along a new last axis that is padded with ""."""
        parts, counts = self.name(), self.name()
        self._nodes.append(
            helper.make_node("StringSplit", [text], [parts, counts], delimiter=delimiter, **attributes)
        )
        return parts

    def total(self, tensor: Tensor, axis: int) -> Tensor:
        """The sum over an axis."""
        return self.op("ReduceSum", tensor, [axis], keepdims=0)

    def clip(self, tensor: Tensor, least: Any, most: Any) -> Tensor:
        """Unlike the Clip operator, this takes a bound per column."""
        return self.op("Min", self.op("Max", tensor, least), most)

    def finished(self) -> GraphProto:
        """The graph as a protocol buffer."""
        return helper.make_graph(
            self._nodes, "tui-nn", list(self._inputs.values()), self._outputs, self._constants
        )

    def _constant(self, value: Any) -> Tensor:
        array = np.asarray(value)
        self.size += array.nbytes
        self._constants.append(numpy_helper.from_array(array, name := self.name()))
        return name
