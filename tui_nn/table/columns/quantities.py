"""Numbers with a unit, a suffix or a limit: 450 g, 1.3K, 12% and <0.5."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Floats

MAGNITUDES = "K/M/B"
"""The unit of a column whose suffixes stand for thousands, millions and billions."""
_SURE_MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "bn": 1e9}
"""These are read in any column without a unit. An m may be a metre, and a B a part of a code."""
_MAGNITUDES = _SURE_MAGNITUDES | {"m": 1e6, "b": 1e9, "B": 1e9, "T": 1e12, "million": 1e6, "billion": 1e9}
_FAMILIES: list[dict[str, float]] = [
    {"µg": 1e-6, "mcg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344},
    {"ml": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1},
    {"ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "hr": 3600, "hour": 3600, "day": 86400},
    {"day": 1, "week": 7, "month": 30.436875, "yr": 365.2425, "year": 365.2425},
    {"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 2**10, "mib": 2**20, "gib": 2**30},
    {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    {"mW": 1e-3, "w": 1, "kw": 1e3, "MW": 1e6, "gw": 1e9},
    {"wh": 1, "kwh": 1e3, "MWh": 1e6, "gwh": 1e9},
    {"mV": 1e-3, "v": 1, "kv": 1e3},
]
"""Units that convert into one another, with their sizes. One in lower case matches any case."""
_SUFFIXED = re.compile(r"\s*[<>≤≥]?=?\s*[+-]?([$€£¥]?)[\d.,]*\d(\s*)([^\W\d_]{1,8})\s*")
MIN_AGREEMENT = 0.95


def convertible_unit(texts: list[str]) -> str:
    """The unit into which nearly all of these cells' suffixes convert, or "" if they have no such unit."""
    found = [match for match in map(_SUFFIXED.fullmatch, texts) if match]
    suffixes = Counter(match[3] for match in found)
    if not suffixes:
        return ""
    commonest = suffixes.most_common(1)[0][0]
    if suffixes.keys() <= _MAGNITUDES.keys():
        is_money = any(match[1] for match in found)
        # 300 K is a temperature, and 5m a length.
        is_attached = commonest in _SURE_MAGNITUDES and not found[0][2]
        if is_money or is_attached or (len(suffixes) > 1 and suffixes.keys() & _SURE_MAGNITUDES.keys()):
            return MAGNITUDES
    agreeing = sum(count for suffix, count in suffixes.items() if _factor(suffix, commonest))
    return commonest if agreeing >= max(0.5 * len(texts), MIN_AGREEMENT * len(found)) else ""


def split_quantities(texts: Cells, unit: str) -> tuple[Cells, Floats]:
    """Each text's bare number, and the factor that puts it in `unit`.

    A limit counts as its bound, a percentage as a fraction, and true and false as 1 and 0.
    """
    texts = pc.replace_substring_regex(texts, r"^\s*[<>≤≥]=?\s*", "")
    texts = pc.replace_substring_regex(texts, r"(?i)^\s*true\s*$", "1")
    texts = pc.replace_substring_regex(texts, r"(?i)^\s*false\s*$", "0")
    parts = pc.extract_regex(texts, r"^(?P<number>.*\d)[\s\x{a0}]*(?P<suffix>\pL{1,8})\s*$")
    numbers, suffixes = (part.fill_null("") for part in parts.flatten())
    suffixes = pc.dictionary_encode(suffixes)
    by_suffix = np.array([_factor(suffix, unit) for suffix in suffixes.dictionary.to_pylist()])
    factors = by_suffix[suffixes.indices.to_numpy()]
    converts = factors > 0
    factors[~converts] = 1
    factors[np.asarray(pc.match_substring(texts, "%"))] = 0.01
    return pc.if_else(converts, numbers, texts), factors


def _factor(suffix: str, unit: str) -> float:
    """How many of `unit` one `suffix` is, or 0 if it does not convert."""
    if unit in ("", MAGNITUDES):
        return (_MAGNITUDES if unit else _SURE_MAGNITUDES).get(suffix, 0.0)
    if suffix == unit:
        return 1.0
    for family in _FAMILIES:
        if (size := _size(suffix, family)) and (unit_size := _size(unit, family)):
            return size / unit_size
    return 0.0


def _size(unit: str, family: dict[str, float]) -> float:
    singular = unit.lower().removesuffix("s") if len(unit) > 2 else ""
    return family.get(unit) or family.get(unit.lower()) or family.get(singular, 0.0)
