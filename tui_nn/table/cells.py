"""A table's cells as they were found, and what its file declares about them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_nn.settings import InputError, nearest

Kind = str
"""A key of `KINDS`, such as "number"."""
Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Cells = Any
"""An Arrow column of text, or of numbers where the file stores them as numbers."""
Values = pd.DataFrame | Mapping[str, Any]
"""Columns of numbers, dates or levels, by name. Plain arrays cost far less to reach than a frame's do."""


@dataclass(frozen=True)
class Table:
    """Columns of text or of stored numbers, by name, before any kind is inferred."""

    columns: dict[str, Cells]
    notes: list[str] = field(default_factory=list)
    lines: Rows | None = None  # Each row's line in its file.
    decimal: str = "."  # Empty when the file gives no sign of its decimal mark.
    source_decimal: str = ""  # "," if the file's decimal commas have been rewritten as points.
    date_order: str = "auto"
    kinds: dict[str, Kind] = field(default_factory=dict)
    missing_codes: dict[str, list[str]] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    counts: tuple[int, ...] = ()  # ASNN's first line: the rows of the training set, then of each test set.
    derived: tuple[str, ...] = ()  # The columns that data.derive added, after the file's own.
    original: dict[str, Cells] = field(default_factory=dict)  # Typed columns whose cells are text or seconds.
    weight: str = ""  # The column of row weights that the file declares.
    files: tuple[str, ...] = ()  # Their names, if the rows come from several.
    origins: Rows | None = None  # Each row's position in `files`.

    @property
    def names(self) -> list[str]:
        """The columns' names, in the file's order."""
        return list(self.columns)

    @property
    def file_names(self) -> list[str]:
        """The names without those of derived columns."""
        return [name for name in self.columns if name not in self.derived]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def size(self) -> int:
        """The memory that the cells take, in bytes."""
        return sum(cells.get_total_buffer_size() for cells in self.columns.values())

    def take(self, rows: Rows) -> "Table":
        """These rows, in this order."""
        return replace(
            self,
            columns=by_name(_taken(pa.table(self.columns), rows)),
            original=by_name(_taken(pa.table(self.original), rows)),
            lines=None if self.lines is None else self.lines[rows],
            origins=None if self.origins is None else self.origins[rows],
        )

    def only(self, names: Iterable[str]) -> "Table":
        """These columns, in this order."""
        columns = {name: self.columns[name] for name in names}
        original = {name: self.original[name] for name in columns if name in self.original}
        return replace(self, columns=columns, original=original)

    def text(self, name: str, rows: Rows | slice) -> list[str]:
        """Some cells of a column as text. A blank is ""."""
        if isinstance(rows, slice):
            return as_text(self.columns[name][rows]).to_pylist()
        return as_text(_taken(pa.table({name: self.columns[name]}), rows)[name]).to_pylist()

    def frame(self) -> pd.DataFrame:
        """Every cell as it was found and in its own type, for writing back."""
        return pa.table(
            {name: self.original.get(name, cells) for name, cells in self.columns.items()}
        ).to_pandas(types_mapper=pd.ArrowDtype)

    def place(self, row: int) -> str:
        """Where a user finds this row, such as "line 7"."""
        line = 0 if self.lines is None else self.lines[row]
        if self.origins is None:
            return f"line {line}" if line else f"row {row + 1}"
        origin = self.origins[row]
        within = f"line {line}" if line else f"row {row + 1 - self.origins.searchsorted(origin)}"
        return f"{within} of {self.files[origin]}"

    def match(self, name: str) -> str | None:
        """The column of that name, or else the only one that differs from it by case or spacing."""
        alike = [name] if name in self.columns else self._by_key.get(name_key(name), [])
        return alike[0] if len(alike) == 1 else None

    def find(self, name: str, setting: str) -> str:
        """As `match`, for a name that this setting gives. One that matches nothing is refused."""
        if (found := self.match(name)) is None:
            raise InputError(f"There is no column {name!r} for {setting}. {nearest(name, self.columns)}")
        return found

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        by_key: dict[str, list[str]] = {}
        for name in self.columns:
            by_key.setdefault(name_key(name), []).append(name)
        return by_key


def join(parts: Sequence[Table]) -> Table:
    """The parts of one file as one table, without copying their cells."""
    whole = pa.concat_tables(pa.table(part.columns) for part in parts)
    lines = [part.lines for part in parts if part.lines is not None]
    # A part with no blank in a column of text has no need of the original.
    original = {
        name: chained([part.original.get(name, part.columns[name]) for part in parts])
        for name in {name for part in parts for name in part.original}
    }
    return replace(
        parts[0], columns=by_name(whole), original=original, lines=np.concatenate(lines) if lines else None
    )


def chained(parts: Sequence[Cells]) -> Cells:
    """Columns of one type, end to end."""
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)


def by_name(columns: pa.Table) -> dict[str, Cells]:
    """An Arrow table's columns as a dict."""
    return dict(zip(columns.column_names, columns.columns, strict=True))


def _taken(columns: pa.Table, rows: Rows) -> pa.Table:
    """These rows, taken chunk by chunk. Arrow's own `take` would first copy a text column into one chunk."""
    rows, batches = np.asarray(rows, np.intp), columns.to_batches()
    if len(batches) <= 1:
        return columns.take(rows) if batches else columns
    order = np.argsort(rows, kind="stable")
    edges = np.cumsum([0, *map(len, batches)])
    parts = zip(batches, np.split(rows[order], rows[order].searchsorted(edges[1:-1])), edges, strict=False)
    found = [batch.take(part - start) for batch, part, start in parts if len(part)]
    return pa.Table.from_batches(found, columns.schema).take(np.argsort(order))


def is_text(cells: Cells) -> bool:
    """Whether the cells are text. Otherwise they are stored numbers."""
    return pa.types.is_string(cells.type)


def with_nulls(cells: Cells) -> Cells:
    """The cells with null for NaN. Arrow tells the two apart, but both are blanks."""
    if pa.types.is_floating(cells.type) and pc.any(blank := pc.is_nan(cells)).as_py():
        return pc.if_else(blank, None, cells)
    return cells


def as_text(cells: Cells) -> Cells:
    """The cells as text, with "" for a blank."""
    return with_nulls(cells).cast(pa.string()).fill_null("")


def map_texts(cells: Cells, function: Callable[[str], str]) -> Cells:
    """A column of text with `function` applied, once to each different cell."""
    encoded = pc.dictionary_encode(cells).combine_chunks()
    texts = pa.array(map(function, encoded.dictionary.to_pylist()), pa.string())
    return pa.chunked_array([texts.take(encoded.indices)])


def spelt(value: object) -> str:
    """A value as it would be typed: 7 for 7.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def tidy(text: str) -> str:
    """Text with one spelling of each accent and no stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def printable(text: str, but: str = "") -> str:
    """A user's text with its control characters spelt out, except those in `but`."""
    return re.sub(rf"[^ -~\xa0-\U0010ffff{but}]", lambda found: repr(found[0])[1:-1], text)


def name_key(name: str) -> str:
    """What spellings of a column's name share, whatever their case, spaces and underscores."""
    return tidy(name).casefold().replace(" ", "").replace("_", "")


def distinct_names(header: Iterable[str]) -> list[str]:
    """A name for every column: an empty one is numbered by its position, and a repeat gets _2, _3, ..."""
    given = [tidy(name) or f"column_{position}" for position, name in enumerate(header, 1)]
    taken = set(given)
    repeats: dict[str, int] = {}
    names = []
    for name in given:
        distinct = name
        while name in repeats and distinct in taken:
            repeats[name] += 1
            distinct = f"{name}_{repeats[name]}"
        repeats.setdefault(name, 1)
        taken.add(distinct)
        names.append(distinct)
    return names


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """As `frame.assign`, which inserts one column at a time, and so is slow and warns on a wide frame."""
    return pd.DataFrame(dict(frame.items()) | dict(columns), frame.index, copy=False)
