"""Durations and times of day as people write them. Both are read as seconds."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_nn.table.cells import Cells, Floats, Mask, as_text
from tui_nn.table.columns.numbers import narrow, no_value, read_numbers

MINUTE = 60
HOUR = 3600
DAY = 86400
MINUTES_FIRST = "m:ss"
"""The unit of a column of durations in which 59:30 is minutes and seconds."""

_AMOUNT = r"\d{1,12}(?:[.,]\d+)?"
_SIXTY = r"[0-5]\d(?:[.,]\d+)?"
_CLOCK = rf"(?P<hours>\d{{1,9}}):(?P<minutes>{_SIXTY})(?::(?P<seconds>{_SIXTY}))?"
_DURATION_FORMS = [
    rf"(?P<sign>-?){_CLOCK}",
    # Python and pandas write nine seconds ago as "-1 day, 23:59:51": the sign belongs to the days alone.
    rf"(?P<days>-?\d{{1,9}}) ?(?:days?|d)?,? \+?{_CLOCK}",
    rf"(?P<sign>-?)P(?:(?P<weeks>{_AMOUNT})W)?(?:(?P<days>{_AMOUNT})D)?"
    rf"(?:T(?:(?P<hours>{_AMOUNT})H)?(?:(?P<minutes>{_AMOUNT})M)?(?:(?P<seconds>{_AMOUNT})S)?)?",
    rf"(?P<sign>-?)(?:(?P<days>{_AMOUNT}) ?(?:days?|d),? ?)?"
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:hours?|hrs?|h),? ?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:minutes?|mins?|m),? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:seconds?|secs?|s))?",
]
_MINUTES_FIRST_FORM = rf"(?P<sign>-?)(?P<minutes>\d{{1,9}}):(?P<seconds>{_SIXTY})"
_HOUR_OF_DAY = r"(?P<hours>[01]?\d|2[0-4])"
_HALF = r"\s?(?P<half>[ap])\.?m\.?"
_TIME_FORMS = [
    rf"{_HOUR_OF_DAY}[:h](?P<minutes>[0-5]\d)(?::(?P<seconds>{_SIXTY}))?(?:{_HALF}|Z|[+-]\d\d:?\d\d)?",
    rf"{_HOUR_OF_DAY}(?:\.(?P<minutes>[0-5]\d))?{_HALF}",
    rf"{_HOUR_OF_DAY}\.(?P<minutes>[0-5]\d)\.(?P<seconds>[0-5]\d)",
]
_SECONDS_IN = {"weeks": 7 * DAY, "days": DAY, "hours": HOUR, "minutes": MINUTE, "seconds": 1}
_HINT = re.compile(r"\d[:.]\d\d|\d\s?[dhmsap]", re.IGNORECASE)


def may_hold_times(texts: list[str]) -> bool:
    """A quick look that spares most columns a reading as times or as durations."""
    first = texts[:20]
    return sum(bool(_HINT.search(text[:40])) for text in first) > len(first) / 2


def read_durations(cells: Cells, unit: str = "", decimal: str = ".") -> tuple[Floats, Mask]:
    """Seconds, NaN where there are none, and which cells hold other text. A plain number is seconds."""
    forms = [_MINUTES_FIRST_FORM, *_DURATION_FORMS] if unit == MINUTES_FIRST else _DURATION_FORMS
    return _read(cells, forms, decimal, lambda seconds: seconds)


def read_times_of_day(cells: Cells, unit: str = "", decimal: str = ".") -> tuple[Floats, Mask]:
    """As `read_durations`, in seconds since midnight. A plain number is in `unit`: see `number_unit`."""
    seconds, unread = _read(cells, _TIME_FORMS, decimal, lambda numbers: _seconds_of_day(numbers, unit))
    return seconds % DAY, unread


def number_unit(numbers: Floats) -> str:
    """How plain numbers stand for times of day. With "", they are fractions of a day, as in a spreadsheet."""
    if numbers.max(initial=0) <= 1:
        return ""
    if numbers.max() <= 24:
        return "hours"
    return "hhmm" if numbers.max() <= 2400 and (numbers % 100 < 60).all() else "seconds"


def write_durations(seconds: Floats, decimals: int = 0) -> list[str]:
    """h:mm:ss, with a fraction only where the seconds have one within `decimals`. A blank is ""."""
    return [_written(round(value, decimals), decimals) for value in np.asarray(seconds, np.float64).tolist()]


def _written(total: float, decimals: int) -> str:
    if not np.isfinite(total):
        return ""
    minutes, seconds = divmod(abs(total), MINUTE)
    hours, minutes = divmod(int(minutes), 60)
    fraction = f"{seconds % 1:.{decimals}f}"[1:].rstrip("0").removesuffix(".")
    return f"{'-' if total < 0 else ''}{hours}:{minutes:02}:{int(seconds):02}{fraction}"


def _seconds_of_day(numbers: Floats, unit: str) -> Floats:
    if unit == "hhmm":
        seconds = numbers // 100 * HOUR + numbers % 100 * MINUTE
    else:
        seconds = numbers * {"": DAY, "hours": HOUR, "seconds": 1}[unit]
    return np.where((seconds >= 0) & (seconds <= DAY), seconds, np.nan)


def _read(
    cells: Cells, forms: list[str], decimal: str, from_numbers: Callable[[Floats], Floats]
) -> tuple[Floats, Mask]:
    encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    texts = pc.utf8_trim_whitespace(narrow(encoded.dictionary))
    filled = ~no_value(texts)
    seconds = np.full(len(texts), np.nan)
    for form in forms:
        rows = np.flatnonzero(filled & np.isnan(seconds))
        matches = pc.extract_regex(texts.take(rows), f"(?i)^{form}$")
        seconds[rows[np.asarray(matches.is_valid())]] = _total(matches.drop_null())
    if len(rows := np.flatnonzero(filled & np.isnan(seconds))):
        numbers, _ = read_numbers(pa.chunked_array([texts.take(rows)]), decimal or ".", "")
        seconds[rows] = from_numbers(numbers)
    codes = encoded.indices.to_numpy()
    return seconds[codes], (filled & np.isnan(seconds))[codes]


def _total(matches: Cells) -> Floats:
    """The seconds that a form's named groups add up to; NaN where they are all empty."""
    groups = dict(zip((field.name for field in matches.type), matches.flatten(), strict=True))
    amounts = {name: _amounts(group) for name, group in groups.items() if name in _SECONDS_IN}
    if "half" in groups:
        half = np.asarray(pc.utf8_lower(groups["half"]))
        amounts["hours"] = np.where(half == "", amounts["hours"], amounts["hours"] % 12 + 12 * (half == "p"))
    parts = np.array([amount * _SECONDS_IN[name] for name, amount in amounts.items()])
    total = np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))
    return np.where(pc.equal(groups["sign"], "-"), -total, total) if "sign" in groups else total


def _amounts(group: Cells) -> Floats:
    plain = pc.if_else(pc.equal(group, ""), None, pc.replace_substring(group, ",", "."))
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
