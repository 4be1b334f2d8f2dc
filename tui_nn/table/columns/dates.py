"""Dates as people write them: ISO, day first, month first, or with the month's name."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_nn.settings import InputError
from tui_nn.table.cells import Cells, Floats, Mask, as_text
from tui_nn.table.columns.numbers import narrow, no_value

Dates = NDArray[np.datetime64]
UNIT = "datetime64[us]"

_TIME = r"(?:[T ,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_TIME += r" ?(?:Z|UTC|(?P<sign>[+-])(?P<ahead>\d\d):?(?P<past>\d\d)?)?)?"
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


def read_dates(cells: Cells, order: str) -> tuple[Dates, Mask]:
    """The cells' dates, NaT where there is none, and which cells hold some other text."""
    coded = pc.dictionary_encode(as_text(cells)).combine_chunks()
    texts = pc.utf8_trim_whitespace(narrow(coded.dictionary))
    dates = np.full(len(texts), "NaT", UNIT)
    unread = ~no_value(texts)
    for form in _FORMS:
        rows = np.flatnonzero(unread)
        found, parts = _parts(texts.take(rows), form)
        if form == _EITHER and order == "month_first":
            parts["day"], parts["month"] = parts["month"], parts["day"]
        dates[rows[found]] = _assemble(parts)
        unread &= np.isnat(dates)
        if not unread.any():
            break
    codes = coded.indices.to_numpy()
    return dates[codes], unread[codes]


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


def write_dates(dates: Dates) -> list[str]:
    """ISO text, with the time of day only if some date has one."""
    return pd.Series(dates).astype("str").fillna("").tolist()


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
        words = {"name": ["", *_MONTHS], "half": ["", "am", "pm"], "sign": ["-", "", "+"]}.get(field.name)
        numbers = pc.index_in(pc.utf8_lower(part), pa.array(words)) if words else pc.utf8_lpad(part, 1, "0")
        parts[field.name] = numbers.cast(pa.float64()).to_numpy()
    return np.asarray(matches.is_valid()), parts


def _assemble(parts: dict[str, NDArray[np.float64]]) -> Dates:
    year = parts["year"] + np.select([parts["year"] < 69, parts["year"] < 100], [2000, 1900])
    month = parts["quarter"] * 3 - 2 if "quarter" in parts else parts.get("name", parts.get("month", year))
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months + np.asarray(parts.get("day", 1) - 1, np.int64).astype("timedelta64[D]")
    hour = np.where(parts["half"] > 0, parts["hour"] % 12 + 12 * (parts["half"] - 1), parts["hour"])
    minutes = hour * 60 + parts["minute"] - (parts["sign"] - 1) * (parts["ahead"] * 60 + parts["past"])
    time = np.round((minutes * 60 + parts["second"]) * 1e6).astype("timedelta64[us]")
    real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months) & (hour <= 24)
    return np.where(real, days + time, np.datetime64("NaT", "us"))
