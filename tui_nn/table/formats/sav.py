"""Write an SPSS .sav file, with the labels and missing codes that the source table declared."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from tui_nn.settings import InputError
from tui_nn.table.cells import Table, distinct_names
from tui_nn.table.formats.retyping import retyped

MAX_NAME_BYTES = 58  # SPSS allows 64, and a repeated name needs room for its number.
RESERVED = {"ALL", "AND", "BY", "EQ", "GE", "GT", "LE", "LT", "NE", "NOT", "OR", "TO", "WITH"}
MEASURES = {"number": "scale", "category": "nominal"}


def write_sav(table: pa.Table, path: Path, source: Table | None) -> None:
    """A name that SPSS does not allow is changed, and becomes the variable's label."""
    source = source or Table({})
    variables = dict(zip(table.column_names, _variable_names(table.column_names), strict=True))
    columns = {variable: retyped(table[name], name) for name, variable in variables.items()}
    frame = pa.table(columns).to_pandas()

    def code(name: str, text: str) -> Any:
        return float(text) if pa.types.is_floating(columns[variables[name]].type) else text

    def declared(entries: dict[str, Any]) -> list[tuple[str, Any]]:
        return [(name, entry) for name, entry in entries.items() if name in variables and entry]

    def span(name: str, text: str) -> Any:
        low, dots, high = text.partition("..")
        return {"lo": code(name, low), "hi": code(name, high)} if dots else code(name, text)

    renamed = {variable: name for name, variable in variables.items() if variable != name}
    try:
        pyreadstat.write_sav(
            frame,
            path,
            column_labels=renamed | {variables[name]: label for name, label in declared(source.descriptions)},
            variable_value_labels={
                variables[name]: {code(name, text): label for text, label in labels.items()}
                for name, labels in declared(source.value_labels)
            },
            missing_ranges={
                variables[name]: [span(name, text) for text in codes]
                for name, codes in declared(source.missing_codes)
            },
            variable_measure={
                variables[name]: MEASURES[kind] for name, kind in declared(source.kinds) if kind in MEASURES
            },
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise InputError(f"The table cannot be written as .sav: {error}. Write .csv or .parquet.") from None


def _variable_names(names: Iterable[str]) -> list[str]:
    """SPSS's names begin with a letter, hold no spaces or signs, and must differ by more than case."""
    legal = []
    for name in names:
        name = re.sub(r"[^\w.]", "_", name).encode()[:MAX_NAME_BYTES].decode(errors="ignore").rstrip(".")
        legal.append(name if name[:1].isalpha() and name.upper() not in RESERVED else f"v_{name}")
    distinct = distinct_names(name.lower() for name in legal)
    return [name + own[len(name.lower()) :] for name, own in zip(legal, distinct, strict=True)]
