"""Where a model's columns come from in the graph: its inputs, or the expressions that derive them."""

import re

import numpy as np

from tui_nn.exporting.onnx.expressions import Term, Translator, Unsupported
from tui_nn.exporting.onnx.graph import DOUBLE, FLOAT, STRING, WHOLE, Graph, Tensor
from tui_nn.exporting.onnx.times import read_date, read_duration, read_time_of_day
from tui_nn.settings import InputError
from tui_nn.table import BLANKS, Encoder, NumberInput, Reading
from tui_nn.table.cells import name_key
from tui_nn.table.expressions.syntax import parse

STRING_READERS = {"date": read_date, "duration": read_duration, "time": read_time_of_day}
"""The kinds that come into the graph as strings and go on as numbers."""
_NUMBER = r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*"


class Sources:
    """Each column as strings or as doubles. One that the file has becomes an input of the graph."""

    def __init__(self, graph: Graph, encoder: Encoder) -> None:
        self._graph = graph
        self._parts = {part.name: part for part in encoder.inputs}
        self._expressions = encoder.derivation.expressions
        used = encoder.derivation.file_columns(self._expressions)  # Other readings serve only the filter.
        self._ingredients = {each.name: each for each in encoder.derivation.readings if each.name in used}
        # An expression may spell a column in another case, and the graph has one input for all spellings.
        self._input_names = {name_key(name): name for name in (*self._ingredients, *self._parts)}
        self._translator = Translator(graph, self._term)
        self._terms: dict[str, Term] = {}

    def strings(self, reading: Reading) -> Tensor:
        """An input's cells."""
        if reading.name not in self._expressions:
            return self._graph.input(reading.name, STRING)
        term, graph = self._derived(reading.name), self._graph
        if term.type == "text":
            return term.tensor
        if term.type == "date" or not all(level.removeprefix("-").isdecimal() for level in reading.levels):
            raise _refusal(reading.name, "a conversion to text")
        numbers = self._translator.to(term, "number")
        whole = graph.cast(graph.cast(numbers, WHOLE), STRING)
        spelt = graph.op(
            "Where", graph.op("Equal", numbers, graph.op("Floor", numbers)), whole, graph.string("a fraction")
        )
        return graph.op("Where", graph.op("IsNaN", numbers), graph.string(""), spelt)

    def numbers(self, reading: Reading) -> Tensor:
        """An input's values, with NaN for a blank. Dates are in days, and times in seconds."""
        if reading.name not in self._expressions:
            return self._read(reading.name, reading)
        term = self._derived(reading.name)
        if term.type == "text":
            raise _refusal(reading.name, f"a conversion of text to {reading.kind}")
        numbers = term.tensor if term.type == "date" else self._translator.to(term, "number")
        return self._without_codes(numbers, reading)

    def _read(self, name: str, reading: Reading) -> Tensor:
        graph, part = self._graph, self._parts.get(name)
        if reading.kind in STRING_READERS:
            values, blank = STRING_READERS[reading.kind](graph, graph.input(name, STRING), reading)
            return self._without_codes(graph.op("Where", blank, np.nan, values), reading)
        if part and part.kind != "number":  # To an expression, a category of codes is still numbers.
            text = graph.input(name, STRING)
            values = graph.cast(
                graph.op("Where", graph.matches(text, _NUMBER), text, graph.string("nan")), DOUBLE
            )
        elif part and name_key(name) not in map(name_key, self._ingredients) and _fits_a_float(part.number):
            values = _as_typed(graph, graph.input(name, FLOAT))
        else:
            values = graph.input(name, DOUBLE)
        return self._without_codes(graph.op("Where", graph.op("IsInf", values), np.nan, values), reading)

    def _without_codes(self, values: Tensor, reading: Reading) -> Tensor:
        op = self._graph.op
        for low, high in reading.spans if reading.kind != "date" else ():
            is_code = op("And", op("GreaterOrEqual", values, low), op("LessOrEqual", values, high))
            values = op("Where", is_code, np.nan, values)
        return values

    def _derived(self, name: str) -> Term:
        try:
            return self._term(name)
        except Unsupported as step:
            raise _refusal(name, str(step)) from None

    def _term(self, name: str) -> Term:
        if name not in self._terms:
            if name in self._expressions:
                self._terms[name] = self._translator.term(parse(self._expressions[name]))
            else:
                self._terms[name] = self._ingredient(self._ingredients[name])
        return self._terms[name]

    def _ingredient(self, reading: Reading) -> Term:
        """A column of the file, as an expression sees it."""
        graph, name = self._graph, self._input_names[name_key(reading.name)]
        if reading.kind == "number" or reading.kind in STRING_READERS:
            return Term("date" if reading.kind == "date" else "number", self._read(name, reading))
        if reading.value_labels:
            raise Unsupported(f"the labels of {name!r}")
        text = graph.input(name, STRING)
        blanks = {
            *BLANKS,
            *map(str.upper, BLANKS),
            *([] if reading.codes_are_levels else reading.missing_codes),
        }
        blank = graph.matches(text, rf"\s*({'|'.join(map(re.escape, sorted(blanks)))})\s*")
        if not reading.levels:
            return Term("text", graph.op("Where", blank, graph.string(""), text))
        is_true = graph.cast(graph.matches(text, r"(?i)\s*(true|yes|1(\.0)?)\s*"), DOUBLE)
        return Term("number", graph.op("Where", blank, np.nan, is_true))


def _refusal(name: str, step: str) -> InputError:
    return InputError(
        f"ONNX cannot work out the derived column {name!r}, which needs {step}. "
        "Add it to the table and train again, or export a .tuinn file."
    )


def _fits_a_float(part: NumberInput) -> bool:
    """Float32 serves unless the values differ only in digits that it lacks, as timestamps may."""
    known = np.array([part.low, part.fill, part.high])
    blur = np.abs(known).max() * 2.0**-24
    return blur < 1e-5 * part.scale.spread or all(float(f"{value:.6g}") == value for value in known)


def _as_typed(graph: Graph, single: Tensor) -> Tensor:
    """The double of the 7-digit decimal that a float32 stands for, such as 39.1 for 39.099998.

    So the graph sees the very number that `predict` reads, and SFAM's ties and missing codes fall alike.
    """
    op = graph.op
    exponent = graph.cast(
        op("Floor", op("Div", op("Log", op("Abs", single)), np.log(np.float32(10)))), DOUBLE
    )
    plain = graph.cast(single, DOUBLE)
    shift = op("Pow", 10.0, graph.clip(op("Sub", 6.0, exponent), 0.0, 22.0))
    decimal = op("Div", op("Round", op("Mul", plain, shift)), shift)
    return op("Where", op("Equal", graph.cast(decimal, FLOAT), single), decimal, plain)
