"""The encoder in ONNX: from one tensor per column to features [rows, features]."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tui_nn.exporting.onnx.graph import FLOAT, Graph, Tensor
from tui_nn.exporting.onnx.sources import Sources
from tui_nn.progress import OnProgress, counted
from tui_nn.settings import InputError
from tui_nn.table import BLANKS, CategoryInput, DateInput, Encoder, NumberInput, Reading
from tui_nn.table.columns.clock import HOUR
from tui_nn.table.kinds.tags import JOINER, TagsInput, bare_tag
from tui_nn.table.kinds.time_of_day import PERIODS, TimeInput

MAX_CODES = 10_000


class Columns:
    """The graph's inputs, read as the model reads them. A number is read once, whatever uses it."""

    def __init__(self, graph: Graph, encoder: Encoder) -> None:
        self.graph = graph
        self._sources = Sources(graph, encoder)
        self._readings = {reading.name: reading for reading in encoder.readings}
        self._numbers: dict[str, tuple[Tensor, Tensor]] = {}

    def number(self, name: str, fill: float) -> Tensor:
        """The column as doubles, with `fill` for a blank."""
        value, blank = self._number(name)
        return self.graph.op("Where", blank, fill, value)

    def blank(self, name: str) -> Tensor:
        """Which of the column's cells are blank or hold a missing code."""
        return self._number(name)[1]

    def codes(self, part: CategoryInput) -> Tensor:
        """The graph holds a list of spellings, each with the level that the model's own reading gives it."""
        reading = self._readings[part.name]
        spellings = _spellings(part, reading)
        levels = part.codes(pd.DataFrame({part.name: reading.parse(pa.chunked_array([spellings])).values}))
        return self.graph.op(
            "LabelEncoder",
            self._sources.strings(reading),
            domain="ai.onnx.ml",
            keys_strings=spellings,
            values_int64s=levels.tolist(),
            default_int64=len(part.levels),
        )

    def tag_flags(self, part: TagsInput) -> Tensor:
        """[rows, tags]. As for levels, the graph holds a list of spellings, each with its tag."""
        graph, reading = self.graph, self._readings[part.name]
        positions = {tag: position for position, tag in enumerate(part.flagged)}
        spellings = [
            text
            for text in sorted({*_with_spaces(_in_each_case(positions)), *reading.levels})
            if bare_tag(text) in positions
        ]
        pieces = graph.split(graph.split(self._sources.strings(reading), reading.separator or JOINER), JOINER)
        found = graph.op(
            "LabelEncoder",
            graph.op("Flatten", pieces),
            domain="ai.onnx.ml",
            keys_strings=spellings,
            values_int64s=[positions[bare_tag(text)] for text in spellings],
            default_int64=-1,
        )
        # A further column of no tag, since a batch of empty cells has no pieces at all.
        found = graph.op("Pad", found, [0, 0, 0, 1], -1)
        hits = graph.cast(graph.op("Equal", graph.column(found), np.arange(len(positions))), FLOAT)
        return graph.op("ReduceMax", hits, [1], keepdims=0)

    def _number(self, name: str) -> tuple[Tensor, Tensor]:
        """The column as doubles, and which of them are blank."""
        if name not in self._numbers:
            values = self._sources.numbers(self._readings[name])
            self._numbers[name] = values, self.graph.op("IsNaN", values)
        return self._numbers[name]


def encode(columns: Columns, encoder: Encoder, on_progress: OnProgress) -> Tensor:
    """The tensor of all the inputs' features. A kind of input that has no exporter is refused."""
    features = []
    for part in counted(encoder.inputs, on_progress):
        if part.kind not in EXPORTERS:
            raise InputError(
                f"ONNX cannot carry {part.name!r}, which is read as {part.noun}. "
                "List it in data.ignore or data.categories and train again, or export a .tuinn file."
            )
        features += EXPORTERS[part.kind](columns, part)
    return columns.graph.op("Concat", *features, axis=1)


def _waves(columns: Columns, name: str, periods: Sequence[float]) -> Tensor:
    """As `seasons.waves`, with the periods in the column's own unit."""
    graph, op = columns.graph, columns.graph.op
    # Some runtimes have a cosine for single precision only, so whole turns are taken off first.
    turns = op("Div", graph.column(columns.number(name, 0.0)), np.array(periods))
    angles = graph.cast(op("Mul", op("Sub", turns, op("Floor", turns)), 2 * np.pi), FLOAT)
    half = np.float32(0.5)
    waves = op("Add", op("Mul", op("Concat", op("Sin", angles), op("Cos", angles), axis=1), half), half)
    return op("Where", graph.column(columns.blank(name)), half, waves)


def _date(columns: Columns, part: DateInput) -> list[Tensor]:
    seasons = [_waves(columns, part.name, part.periods)] if part.periods else []
    return seasons + (_number(columns, part.trend) if part.trend else [])


def _time_of_day(columns: Columns, part: TimeInput) -> list[Tensor]:
    waves = _waves(columns, part.name, [hours * HOUR for hours in PERIODS])
    if not part.flag:
        return [waves]
    return [waves, columns.graph.column(columns.graph.cast(columns.blank(part.name), FLOAT))]


def _tags(columns: Columns, part: TagsInput) -> list[Tensor]:
    return [columns.tag_flags(part)]


def _number(columns: Columns, part: NumberInput) -> list[Tensor]:
    graph, op, scale = columns.graph, columns.graph.op, part.scale
    z = op("Div", op("Sub", columns.number(part.name, part.fill), scale.center), scale.spread)
    z = graph.clip(z, scale.lower, scale.upper)
    if scale.smooth:
        z = op("Div", z, op("Sqrt", op("Add", op("Pow", op("Div", z, 3.0), 2.0), 1.0)))
    features = [z, columns.blank(part.name)] if part.flag else [z]
    return [graph.column(graph.cast(feature, FLOAT)) for feature in features]


def _category(columns: Columns, part: CategoryInput) -> list[Tensor]:
    graph, level = columns.graph, columns.codes(part)
    indicators = graph.op("Gather", part.indicators, graph.op("Min", level, len(part.indicators) - 1))
    return [indicators, graph.op("Gather", part.means, level)] if part.means.size else [indicators]


def _spellings(part: CategoryInput, reading: Reading) -> list[str]:
    words = {
        *part.levels,
        *BLANKS,
        *reading.missing_codes,
        *reading.value_labels,
        *reading.value_labels.values(),
    }
    # A missing code is a blank, which differs from an unseen level only where training had blanks.
    for low, high in reading.spans if "" in part.levels and not reading.codes_are_levels else ():
        if high - low > MAX_CODES:
            raise InputError(
                f"ONNX cannot carry the missing codes {low:g}..{high:g} of the category {part.name!r}. "
                "List the codes in data.missing_codes, or export a .tuinn file."
            )
        words |= set(map(str, range(ceil(low), floor(high) + 1)))
    words = _in_each_case(words)
    wholes = {word.removesuffix(".0") for word in words if word.removesuffix(".0").lstrip("-").isdecimal()}
    words |= {form for whole in wholes for form in (whole, f"{whole}.0", whole.lstrip("0") or "0")}
    return sorted(_with_spaces(words))


def _in_each_case(words: Iterable[str]) -> set[str]:
    return {
        form for word in words for form in (word, word.lower(), word.upper(), word.title(), word.capitalize())
    }


def _with_spaces(words: Iterable[str]) -> set[str]:
    return {form for word in words for form in (word, f" {word}", f"{word} ", f" {word} ")}


EXPORTERS: dict[str, Callable[[Columns, Any], list[Tensor]]] = {
    "number": _number,
    "category": _category,
    "tags": _tags,
    "date": _date,
    "duration": _number,
    "time": _time_of_day,
}
"""For each kind of input, the function that adds its features to the graph."""
