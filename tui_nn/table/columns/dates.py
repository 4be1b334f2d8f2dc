"""Dates as people write them: ISO, day first, month first, or with the month's name."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Floats, Mask, as_text
from tui_nn.table.columns.numbers import narrow, no_value, read_numbers

Dates = NDArray[np.datetime64]
UNIT = "datetime64[us]"

_TIME = r"(?:[T ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_TIME += r" ?(?:(?P<utc>Z|UTC)|(?P<sign>[+-])(?P<ahead>\d\d):?(?P<past>\d\d)?)?)?"
_NAME = r"(?P<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_EITHER = rf"(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}"
_FORMS = [
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    _EITHER,
    r"(?P<year>\d{4})[-/M](?P<month>\d\d?)",
    r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
    r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])",
    r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>[12]\d{3})(?P<month>\d\d)",
    rf"(?:[a-z]+,? )?(?P<day>\d\d?)\.?[- /]?{_NAME}[- /,]*{_YEAR}",
    rf"(?:[a-z]+,? )?{_NAME} (?P<day>\d\d?),? {_YEAR}",
    rf"{_NAME}[- ]{_YEAR}",
]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WORDS = {"name": ["", *_MONTHS], "half": ["", "am", "pm"], "sign": ["", "+", "-"], "utc": ["", "z", "utc"]}
"""The parts that are words. Each is read as its position in its list."""
SERIAL_1970 = 25569
"""A spreadsheet's number for 1 January 1970."""
SERIAL_DAYS = (10_000, 80_000)  # From 1927 to 2119. A smaller number may be a year.
UNIX_SECONDS = (1e9, 1.99e9)  # From 2001 to 2033. A larger number may be yyyymmddhh.
UNIX_MILLISECONDS = (3e11, 4e12)  # From 1979 to 2096, for the same reason.


def read_dates(cells: Cells, order: str) -> tuple[Dates, Mask]:
    """The cells' dates, NaT where there is none, and which cells hold some other text. Zones become UTC."""
    dates, offsets, unread = read_zoned_dates(cells, order)
    return dates - _minutes(np.nan_to_num(offsets)), unread


def read_zoned_dates(cells: Cells, order: str, serials: bool = False) -> tuple[Dates, Floats, Mask]:
    """The dates by the clock, their zones' offsets in minutes (NaN for none), and the unread cells.

    With `serials`, a plain number may be a spreadsheet's count of days, or a Unix time.
    """
    encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    texts = pc.utf8_trim_whitespace(narrow(encoded.dictionary))
    dates, offsets = np.full(len(texts), "NaT", UNIT), np.full(len(texts), np.nan)
    unread = ~no_value(texts)
    for form in _FORMS:
        rows = np.flatnonzero(unread)
        found, parts = _parts(texts.take(rows), form)
        if form == _EITHER and order == "month_first":
            parts["day"], parts["month"] = parts["month"], parts["day"]
        dates[rows[found]] = _assemble(parts)
        offsets[rows[found]] = _offsets(parts)
        unread &= np.isnat(dates)
        if not unread.any():
            break
    if serials and unread.any():
        numbers, _ = read_numbers(pa.chunked_array([texts.filter(unread)]), ".", "")
        dates[unread] = from_serials(numbers)
        unread &= np.isnat(dates)
    codes = encoded.indices.to_numpy()
    return dates[codes], offsets[codes], unread[codes]


def from_serials(numbers: Floats) -> Dates:
    """The dates that numbers stand for, by their size, or NaT. 20240131 is no such number."""
    seconds = np.select(
        [(numbers >= low) & (numbers < high) for low, high in (SERIAL_DAYS, UNIX_SECONDS, UNIX_MILLISECONDS)],
        [np.round((numbers - SERIAL_1970) * 86400), numbers, numbers / 1000],
        np.nan,
    )
    return np.datetime64(0, "us") + np.round(seconds * 1e6).astype("timedelta64[us]")


def in_local_time(dates: Dates, offsets: Floats, known: list[int]) -> Dates:
    """Dates by the clock of the place whose offsets are `known`. Its summer time is left as it is written."""
    if not known or len(known) > 2:  # Rows from many places each keep their own clock.
        return dates
    is_summer_time = (np.abs(offsets - known[0]) <= 60) & (offsets * known[0] != 0)
    is_local = np.isnan(offsets) | np.isin(offsets, known) | is_summer_time
    return dates + _minutes(np.where(is_local, 0, known[0] - offsets))


def at_times(dates: Dates, seconds: Floats) -> Dates:
    """Dates at these times of day. A date that has a time already keeps it."""
    moments = dates + np.round(seconds * 1e6).astype("timedelta64[us]")
    return np.where(dates == dates.astype("datetime64[D]"), moments, dates)


def date_order(cells: Cells, name: str, otherwise: str) -> str:
    """How to read 01/02/2024 in this column: by its other cells, else as `otherwise` says."""
    texts = pc.utf8_trim_whitespace(narrow(pc.unique(as_text(cells))))
    found, parts = _parts(texts, _EITHER)
    first, second = parts["day"], parts["month"]
    lead = int((first > 12).sum()) - int((second > 12).sum())
    if lead:
        return "day_first" if lead > 0 else "month_first"
    if otherwise == "auto" and (first != second).any():
        example = texts.filter(found)[int((first != second).argmax())].as_py()
        raise InputError(
            f"The dates in column {name!r}, such as {example!r}, may have the day or the month first. "
            "Set data.date_order to day_first or month_first."
        )
    return otherwise


def with_day_first(cells: Cells) -> Cells:
    """Dates such as 01/31/2024 as 31/01/2024."""
    return pc.replace_substring_regex(cells, r"^(\s*)(\d\d?)([-/.] ?)(\d\d?)([-/.])", r"\1\4\3\2\5")


def write_dates(dates: Dates, zone: str = "") -> list[str]:
    """ISO text, with the time of day only if some date has one, or if there is a `zone` to add."""
    texts = pd.Series(dates).astype("str").fillna("").tolist()
    if not zone:
        return texts
    return [text and f"{text}{'' if ':' in text else ' 00:00:00'}{zone}" for text in texts]


def write_offset(minutes: int) -> str:
    """A zone's offset as ISO writes it, such as +09:00."""
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def as_numbers(column: Any) -> Floats:
    """A column of numbers as floats, or one of dates as days since 1970."""
    if column.dtype.kind != "M":
        return np.asarray(column, np.float64)
    return (np.asarray(column, UNIT) - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def _parts(texts: Cells, form: str) -> tuple[Mask, dict[str, NDArray[np.float64]]]:
    """Which texts have this form, and their parts as numbers, 0 where a part is absent."""
    matches = pc.extract_regex(texts, f"(?i)^{form}{_TIME}$")
    parts = {}
    for field, part in zip(matches.type, matches.drop_null().flatten(), strict=True):
        words = _WORDS.get(field.name)
        numbers = pc.index_in(pc.utf8_lower(part), pa.array(words)) if words else pc.utf8_lpad(part, 1, "0")
        parts[field.name] = numbers.cast(pa.float64()).to_numpy()
    return np.asarray(matches.is_valid()), parts


def _offsets(parts: dict[str, Floats]) -> Floats:
    minutes = (parts["ahead"] * 60 + parts["past"]) * np.where(parts["sign"] == 2, -1, 1)
    return np.where((parts["sign"] > 0) | (parts["utc"] > 0), minutes, np.nan)


def _minutes(counts: Floats) -> NDArray[np.timedelta64]:
    return counts.astype("timedelta64[m]")


def _assemble(parts: dict[str, NDArray[np.float64]]) -> Dates:
    year = parts["year"] + np.select([parts["year"] < 69, parts["year"] < 100], [2000, 1900])
    month = parts["quarter"] * 3 - 2 if "quarter" in parts else parts.get("name", parts.get("month", year))
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months + np.asarray(parts.get("day", 1) - 1, np.int64).astype("timedelta64[D]")
    hour = np.where(parts["half"] > 0, parts["hour"] % 12 + 12 * (parts["half"] - 1), parts["hour"])
    minutes = hour * 60 + parts["minute"]
    time = np.round((minutes * 60 + parts["second"]) * 1e6).astype("timedelta64[us]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months) & (hour <= 24)
    return np.where(real, days + time, np.datetime64("NaT", "us"))
