"""Work an expression out for every row at once."""

import numpy as np
import pyarrow as pa

from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError, nearest
from tui_nn.table.cells import Mask
from tui_nn.table.expressions.functions import FUNCTIONS
from tui_nn.table.expressions.operators import OPERATORS, is_among
from tui_nn.table.expressions.scope import Scope
from tui_nn.table.expressions.syntax import (
    ColumnName,
    Constant,
    ExpressionError,
    Node,
    Operation,
    parse,
    walk,
)
from tui_nn.table.expressions.values import TYPE_NAMES, Misuse, Value


def evaluate(expression: str, scope: Scope, on_progress: OnProgress = no_progress) -> Value:
    """The expression's value in each row. Raises `ExpressionError`, which gives the fault's position."""
    tree = parse(expression)
    with np.errstate(all="ignore"):  # What has no answer, such as log(0), becomes a blank.
        return _Evaluator(scope, sum(1 for _ in walk(tree)), on_progress).value(tree)


def rows_where(expression: str, scope: Scope, on_progress: OnProgress = no_progress) -> Mask:
    """The rows in which a condition holds."""
    value = evaluate(expression, scope, on_progress)
    if value.type != "condition" and not value.is_flag:
        problem = f"A filter is a condition, such as age > 30, but this is {TYPE_NAMES[value.type]}."
        raise ExpressionError(problem, 0)
    return np.array(value.to("condition"))


class _Evaluator:
    def __init__(self, scope: Scope, nodes: int, on_progress: OnProgress) -> None:
        self._scope = scope
        self._nodes = nodes
        self._on_progress = on_progress
        self._visited = 0

    def value(self, node: Node) -> Value:
        if isinstance(node, Operation) and node.name in ("in", "not in"):
            operands = [self.value(node.operands[0])]
            if not _is_list(node.operands[1]):
                operands.append(self.value(node.operands[1]))
        else:
            operands = list(map(self.value, node.operands)) if isinstance(node, Operation) else []
        self._on_progress(self._visited / self._nodes)
        self._visited += 1
        try:
            return self._applied(node, operands)
        except (Misuse, InputError, pa.ArrowException) as error:
            raise ExpressionError(str(error), node.position) from None

    def _applied(self, node: Node, operands: list[Value]) -> Value:
        if isinstance(node, Constant):
            return Value.of_constant(node.value, len(self._scope))
        if isinstance(node, ColumnName):
            return self._scope.value(node.name, node.quoted)
        if node.is_call:
            if node.name not in FUNCTIONS:
                raise Misuse(f"There is no function {node.name!r}. {nearest(node.name, FUNCTIONS)}")
            return FUNCTIONS[node.name](node.name, operands)
        if node.name == "list":
            raise Misuse("A list goes after in, as in class in [1, 2].")
        if node.name in ("in", "not in"):
            found = _membership(operands, node.operands[1])
            return Value("condition", found if node.name == "in" else ~found)
        return OPERATORS[node.name](*operands)


def _is_list(node: Node) -> bool:
    return isinstance(node, Operation) and node.name == "list" and not node.is_call


def _membership(operands: list[Value], container: Node) -> Mask:
    """`x in [...]` looks among constants, and `"x" in column` looks inside text."""
    if isinstance(container, Constant):  # ("a") is a list of one.
        return is_among(operands[0], [container.value])
    if isinstance(container, Operation) and _is_list(container):
        constants = [item.value for item in container.operands if isinstance(item, Constant)]
        if len(constants) == len(container.operands):
            return is_among(operands[0], constants)
    elif isinstance(operands[0].constant, str):
        return FUNCTIONS["contains"]("contains", operands[::-1]).data
    raise Misuse('in takes a list of constants, such as ["a", "b"].')
