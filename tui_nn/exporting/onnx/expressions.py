"""The expressions of `data.derive` in ONNX, as far as its operators allow. They mirror table/expressions."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from tui_nn.exporting.onnx.graph import DOUBLE, Graph, Tensor
from tui_nn.exporting.onnx.times import date_part
from tui_nn.table.columns.dates import as_numbers
from tui_nn.table.columns.numbers import HUGE
from tui_nn.table.expressions.functions import MAX_DECIMALS
from tui_nn.table.expressions.syntax import ColumnName, Constant, Node, Operation
from tui_nn.table.expressions.values import Type, Value

COMPARISONS = {"==": "Equal", "<": "Less", "<=": "LessOrEqual", ">": "Greater", ">=": "GreaterOrEqual"}
TEXT_TESTS = {"contains": ".*{}.*", "startswith": r"\s*{}.*", "endswith": r".*{}\s*"}
DATE_PARTS = ("year", "month", "day", "weekday", "hour")


class Unsupported(Exception):
    """ONNX cannot do a step of an expression. The message names the step."""


@dataclass(frozen=True)
class Term:
    """A value in the graph. Numbers and dates (in days) are doubles with NaN for a blank, and text has ""."""

    type: Type
    tensor: Tensor
    constant: float | str | bool | None = None


class Translator:
    """Adds an expression's operators to a graph. `column` gives the term of a column by its name."""

    def __init__(self, graph: Graph, column: Callable[[str], Term]) -> None:
        self.graph = graph
        self.op = graph.op
        self._column = column

    def term(self, node: Node) -> Term:
        """The node's value. Raises `Unsupported` for a step that ONNX cannot do."""
        if isinstance(node, Constant):
            return self._constant(node.value)
        if isinstance(node, ColumnName):
            return self._column(node.name)
        if node.name in ("in", "not in"):
            found = self._membership(*node.operands)
            return found if node.name == "in" else self._not(found)
        steps: dict[str, Callable[..., Term]] = {
            **{name: partial(self._arithmetic, name) for name in NUMBER_STEPS},
            **{name: partial(self._compare, name) for name in COMPARISONS},
            **{name: partial(self._test_text, form) for name, form in TEXT_TESTS.items()},
            **{name: partial(self._date_part, name) for name in DATE_PARTS},
            "!=": lambda left, right: self._not(self._compare("==", left, right)),
            "and": partial(self._logic, "And"),
            "or": partial(self._logic, "Or"),
            "not": self._not,
            "if": self._choose,
            "blank": self._blank,
            "fill": lambda value, filler: self._choose(self._blank(value), filler, value),
            "matches": lambda text, pattern: self._matches(text, f".*(?-s:{pattern.constant}).*"),
            "round": self._round,
        }
        if node.name not in steps:
            raise Unsupported(f"{node.name}()")
        return steps[node.name](*map(self.term, node.operands))

    def to(self, term: Term, wanted: Type) -> Tensor:
        """The term's tensor as another type, as `Value.to` converts."""
        if term.type == wanted:
            return term.tensor
        if (term.type, wanted) == ("condition", "number"):
            return self.graph.cast(term.tensor, DOUBLE)
        if (term.type, wanted) == ("number", "condition"):
            return self.op("Greater", self.op("Abs", term.tensor), 0.0)
        if isinstance(term.constant, str) and wanted in ("number", "date"):
            return self.op("Identity", as_numbers(Value.of_constant(term.constant, 1).to(wanted)))
        raise Unsupported(f"a conversion of {term.type} to {wanted}")

    def _constant(self, value: float | str | bool) -> Term:
        tensor = self.graph.string(value) if isinstance(value, str) else self.op("Identity", [value])
        return Term(Value.of_constant(value, 1).type, tensor, value)

    def _finite(self, tensor: Tensor, kind: Type = "number") -> Term:
        return Term(kind, self.op("Where", self.op("Less", self.op("Abs", tensor), HUGE), tensor, np.nan))

    def _arithmetic(self, name: str, *operands: Term) -> Term:
        types = [operand.type for operand in operands]
        if types == ["text", "text"]:
            raise Unsupported("joining texts")
        wanted: list[Type] = ["date" if kind == "date" else "number" for kind in types]
        is_span = name == "-" and "date" in types and "number" not in types
        if is_span:
            wanted = ["date", "date"]
        result = NUMBER_STEPS[name](self.op, *map(self.to, operands, wanted))
        return self._finite(result, "date" if "date" in types and not is_span else "number")

    def _round(self, number: Term, decimals: Term | None = None) -> Term:
        count = int(decimals.constant or 0) if decimals else 0
        scale = 10.0 ** np.clip(count, -MAX_DECIMALS, MAX_DECIMALS)
        return self._finite(
            self.op("Div", self.op("Round", self.op("Mul", self.to(number, "number"), scale)), scale)
        )

    def _compare(self, symbol: str, left: Term, right: Term) -> Term:
        if symbol == "==" and right.constant == "":
            return self._blank(left)
        if left.type == right.type == "text":
            text, word = (left, right) if left.constant is None else (right, left)
            if symbol != "==" or not isinstance(word.constant, str):
                raise Unsupported("this comparison of texts")
            return self._test_text(r"\s*{}\s*", text, word)
        kind: Type = "date" if "date" in (left.type, right.type) else "number"
        return Term("condition", self.op(COMPARISONS[symbol], self.to(left, kind), self.to(right, kind)))

    def _membership(self, item: Node, container: Node) -> Term:
        is_list = isinstance(container, Operation) and container.name == "list"
        if not is_list and not isinstance(container, Constant):
            return self._test_text(TEXT_TESTS["contains"], self.term(container), self.term(item))
        options = container.operands if isinstance(container, Operation) else [container]
        value = self.term(item)
        equals = [self._compare("==", value, self.term(option)) for option in options]
        return reduce(partial(self._logic, "Or"), equals, self._constant(False))

    def _logic(self, operator: str, *operands: Term) -> Term:
        return Term("condition", self.op(operator, *(self.to(operand, "condition") for operand in operands)))

    def _not(self, condition: Term) -> Term:
        return self._logic("Not", condition)

    def _choose(self, condition: Term, chosen: Term, otherwise: Term) -> Term:
        types = {term.type for term in (chosen, otherwise) if term.constant != ""} or {"text"}
        kind: Type = "date" if "date" in types else "text" if "text" in types else "number"
        branches = (self.to(term, kind) for term in (chosen, otherwise))
        return Term(kind, self.op("Where", self.to(condition, "condition"), *branches))

    def _blank(self, value: Term) -> Term:
        if value.type == "text":
            return self._matches(value, "")
        return Term(
            "condition", self.op("IsNaN", self.to(value, "date" if value.type == "date" else "number"))
        )

    def _test_text(self, form: str, text: Term, part: Term) -> Term:
        return self._matches(text, form.format(re.escape(str(part.constant))))

    def _matches(self, text: Term, pattern: str) -> Term:
        return Term("condition", self.graph.matches(self.to(text, "text"), f"(?s){pattern}"))

    def _date_part(self, part: str, date: Term) -> Term:
        return Term("number", date_part(self.graph, self.to(date, "date"), part))


Op = Callable[..., Tensor]


def _remainder(op: Op, dividend: Tensor, divisor: Tensor) -> Tensor:
    """With the divisor's sign, as in Python. ONNX gives it the dividend's."""
    remainder = op("Mod", dividend, divisor, fmod=1)
    return op(
        "Where", op("Less", op("Mul", remainder, divisor), 0.0), op("Add", remainder, divisor), remainder
    )


def _extreme(operator: str, op: Op, first: Tensor, second: Tensor) -> Tensor:
    """A blank gives a blank, whatever the runtime's own Min and Max do."""
    return op("Where", op("Or", op(operator, first, second), op("IsNaN", first)), first, second)


NUMBER_STEPS: dict[str, Callable[..., Tensor]] = {
    "+": lambda op, a, b: op("Add", a, b),
    "-": lambda op, a, b: op("Sub", a, b),
    "*": lambda op, a, b: op("Mul", a, b),
    "/": lambda op, a, b: op("Div", a, b),
    "**": lambda op, a, b: op("Pow", a, b),
    "%": _remainder,
    "//": lambda op, a, b: op("Round", op("Div", op("Sub", a, _remainder(op, a, b)), b)),
    "min": partial(_extreme, "Less"),
    "max": partial(_extreme, "Greater"),
    "abs": lambda op, a: op("Abs", a),
    "sqrt": lambda op, a: op("Sqrt", a),
    "exp": lambda op, a: op("Exp", a),
    "log": lambda op, a: op("Log", a),
    "log10": lambda op, a: op("Div", op("Log", a), np.log(10)),
    "log1p": lambda op, a: op("Log", op("Add", a, 1.0)),
    "floor": lambda op, a: op("Floor", a),
    "ceil": lambda op, a: op("Neg", op("Floor", op("Neg", a))),
}
