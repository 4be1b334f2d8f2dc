"""The levels of a category, and the spellings that stand for one level."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Rows, as_text, tidy
from tui_nn.table.columns.numbers import BLANKS

MIN_SPELLING_RATIO = 0.2
"""A spelling with under this fraction of the commonest one's rows is taken for a slip."""
_CODE = re.compile(r"([+-]?)0*(\d+?)(?:[.,](?=\d)(\d*?)0*)?")
_NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
"""Full-width letters, digits and signs, each with its ASCII form."""
_TRUTHS = {"true": True, "1.": True, "yes": True, "false": False, "0.": False, "no": False}
"""By `level_key`."""


def read_levels(cells: Cells, labels: Mapping[str, str]) -> pd.Categorical:
    """The cells as tidy text, with the `labels` of their codes. Signs of no value are blanks."""
    encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    texts = [tidy(text) for text in encoded.dictionary.to_pylist()]
    labelled = {level_key(code): label for code, label in labels.items()}
    if labelled:
        texts = [labelled.get(level_key(text), text) for text in texts]
    return renamed(encoded.indices.to_numpy(), [None if text.lower() in BLANKS else text for text in texts])


def renamed(codes: np.ndarray, names: Sequence[str | None]) -> pd.Categorical:
    """The category whose code i is names[i]. Equal names join, and None is blank."""
    new_codes, levels = pd.factorize(np.array(names, object))
    return pd.Categorical.from_codes(
        np.append(new_codes, -1).astype(np.int32).take(codes), pd.Index(levels, dtype="str"), validate=False
    )


def level_key(text: str) -> str:
    """What spellings of one level share: Adelie and adelie, or 01, 1 and 1.0."""
    text = text.translate(_NARROW)
    if code := _CODE.fullmatch(text):
        sign, whole, fraction = code.groups("")
        return f"{sign.strip('+')}{whole}.{fraction}"
    return text.casefold().removeprefix("'").removesuffix(".")


def level_counts(values: pd.Categorical) -> Rows:
    """The number of blanks, then of each category."""
    return np.bincount(np.add(values.codes, 1, dtype=np.intp), minlength=len(values.categories) + 1)


def settle_levels(values: pd.Categorical, rows: Rows, version: int) -> list[str]:
    """The levels among these rows, commonest first, each in its commonest spelling."""
    counts = dict(zip(values.categories.tolist(), level_counts(values[rows])[1:].tolist(), strict=True))
    commonest: dict[str, int] = {}  # By key, the rows of its commonest spelling.
    levels = []
    for text in sorted(filter(counts.__getitem__, counts), key=lambda text: (-counts[text], text)):
        key = level_key(text)
        if key not in commonest:
            commonest[key] = counts[text]
            levels.append(text)
        elif counts[text] / commonest[key] >= MIN_SPELLING_RATIO and not _is_word(text):
            levels.append(text)
    if version > 1 and _are_truths(levels):
        return list(dict.fromkeys(_same_truth(level_key(level), levels) for level in levels))
    return levels


def respellings(values: pd.Categorical, levels: Sequence[str], version: int) -> dict[str, str]:
    """The values that are other spellings of `levels`, each with its level."""
    others = set(values.categories.tolist()).difference(levels)
    by_key = {level_key(level): level for level in reversed(levels)} if others else {}
    if others and version > 1 and _are_truths(levels):
        by_key = {key: _same_truth(key, levels) for key in _TRUTHS if _same_truth(key, levels)}
    return {text: by_key[key] for text in sorted(others) if (key := level_key(text)) in by_key}


def respell(values: pd.Categorical, spellings: Mapping[str, str]) -> pd.Categorical:
    """The values with each of these spellings replaced by its level."""
    if not spellings:
        return values
    return renamed(values.codes, [spellings.get(text, text) for text in values.categories.tolist()])


def level_codes(column: Any, levels: Sequence[str], blank: int) -> Rows:
    """Each row's position in `levels`: len(levels) for a value that is not there, `blank` for none."""
    values = pd.Categorical(column)
    positions = {level: position for position, level in enumerate(levels)}
    by_category = [positions.get(text, len(levels)) for text in values.categories.tolist()]
    return np.array([*by_category, blank])[values.codes]  # A blank's code is -1.


def in_natural_order(levels: Sequence[str]) -> list[str]:
    """The levels sorted as numbers if they all are, and otherwise as text."""
    if all(_CODE.fullmatch(level) for level in levels):
        return sorted(levels, key=lambda level: (float(level.replace(",", ".")), level))
    return sorted(levels)


def _are_truths(levels: Sequence[str]) -> bool:
    """Whether the levels are only spellings of true and false."""
    return all(level_key(level) in _TRUTHS for level in levels)


def _same_truth(key: str, levels: Sequence[str]) -> str:
    """The first of the levels that is as true or as false as this key, or ""."""
    return next((level for level in levels if _TRUTHS[level_key(level)] == _TRUTHS[key]), "")


def _is_word(text: str) -> bool:
    """Case means nothing in an ordinary word. It may in a short code, such as a, A or Aa."""
    ordinary = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    return ordinary and (sum(map(str.isalpha, text)) > 2 or text.lower() == "no")
