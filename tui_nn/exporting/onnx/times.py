"""Dates, times of day and durations in ONNX: from strings to doubles.

The graph reads only their numeric forms. Any other text stops the run, so that it cannot pass for a blank.
"""

import re

from tui_nn.exporting.onnx.graph import DOUBLE, Graph, Tensor
from tui_nn.settings import InputError
from tui_nn.table import Reading
from tui_nn.table.columns.clock import DAY, HOUR, MINUTE, MINUTES_FIRST
from tui_nn.table.columns.dates import write_offset
from tui_nn.table.columns.numbers import NO_VALUE

_AFTER_HOURS = r":[0-5]\d(:[0-5]\d(\.\d+)?)?"
_TIME = rf"([01]?\d|2[0-4]){_AFTER_HOURS}"
DAYS_BEFORE_1970 = 719_468  # Since 1 March of the year 0.
DAYS_IN_4_YEARS = 1461
DAYS_IN_400_YEARS = 146_097


def read_date(graph: Graph, cells: Tensor, reading: Reading) -> tuple[Tensor, Tensor]:
    """Days since 1970, and which cells are blank."""
    op = graph.op
    forms = [r"\d{4}[-/.]\d\d?([-/.]\d\d?)?", r"[12]\d{7}"]
    if reading.date_order != "auto":
        forms.append(r"\d\d?[-/.]\d\d?[-/.]\d{4}")
    text, blank = _checked(
        graph, cells, reading, f"({'|'.join(forms)})([T ]{_TIME}({_zones(reading)})?)?", "1970-1"
    )
    date, time = _cut(graph, text, "T ", "0:00")
    first, rest = _cut(graph, date, "-/.", "1")
    first, second, third = (graph.cast(part, DOUBLE) for part in (first, *_cut(graph, rest, "-/.", "1")))
    is_compact, year_is_first = op("Greater", first, 1e7), op("Greater", first, 31.0)
    month, day = (first, second) if reading.date_order == "month_first" else (second, first)
    ordered = zip((first, second, third), (third, month, day), strict=True)
    separate = [op("Where", year_is_first, iso, other) for iso, other in ordered]
    compact = [
        _quotient(graph, first, 1e4),
        op("Mod", _quotient(graph, first, 100), 100.0, fmod=1),
        op("Mod", first, 100.0, fmod=1),
    ]
    days = _days(graph, *(op("Where", is_compact, *pair) for pair in zip(compact, separate, strict=True)))
    seconds = _seconds(graph, _cut(graph, time, "+-Z", "")[0])
    return op("Add", days, op("Div", seconds, float(DAY))), blank


def read_time_of_day(graph: Graph, cells: Tensor, reading: Reading) -> tuple[Tensor, Tensor]:
    """Seconds since midnight, and which cells are blank."""
    if reading.unit:
        raise InputError(
            f"ONNX cannot read the numbers of {reading.name!r} as times of day. "
            "Write them as hh:mm and train again, or export a .tuinn file."
        )
    text, blank = _checked(graph, cells, reading, _TIME, "0:00")
    return _seconds(graph, text), blank


def read_duration(graph: Graph, cells: Tensor, reading: Reading) -> tuple[Tensor, Tensor]:
    """Seconds, and which cells are blank."""
    op = graph.op
    text, blank = _checked(graph, cells, reading, rf"-?\d+({_AFTER_HOURS})?(\.\d+)?", "0")
    seconds = _seconds(graph, text)
    if reading.unit == MINUTES_FIRST:
        seconds = op("Where", graph.matches(text, "[^:]*:[^:]*"), op("Div", seconds, 60.0), seconds)
    seconds = op("Where", graph.matches(text, "-.*"), op("Neg", seconds), seconds)
    return op(
        "Where", graph.matches(text, ".*:.*"), seconds, graph.cast(_cut(graph, text, ":", "")[0], DOUBLE)
    ), blank


def _zones(reading: Reading) -> str:
    """The zones whose times `predict` takes by the clock, as they are written."""
    offsets = reading.offsets if reading.version > 1 else [0]
    if not offsets or len(offsets) > 2:
        return r"Z|[+-]\d\d:?\d\d"
    return "|".join(
        [*(re.escape(write_offset(offset)) for offset in offsets), *(["Z"] if 0 in offsets else [])]
    )


def _checked(graph: Graph, cells: Tensor, reading: Reading, form: str, filler: str) -> tuple[Tensor, Tensor]:
    """The column, with `filler` for a blank and a word for any cell not of this form; and its blanks."""
    words = "|".join(re.escape(word) for word in sorted({*NO_VALUE, *reading.missing_codes}))
    blank = graph.matches(cells, rf"(?i)\s*({words})\s*")
    text = graph.op("Where", graph.matches(cells, form), cells, graph.string("unreadable"))
    return graph.op("Where", blank, graph.string(filler), text), blank


def _cut(graph: Graph, text: Tensor, separators: str, absent: str) -> tuple[Tensor, Tensor]:
    """What comes before and after the first separator. A text with none gives itself and `absent`."""
    before, after = text, graph.string(absent)
    for separator in separators:
        has = graph.matches(text, f".*[{separator}].*")
        halves = graph.split(
            graph.op("Where", has, text, graph.string(f"0{separator}0")), separator, maxsplit=1
        )
        before = graph.op("Where", has, graph.op("Gather", halves, 0, axis=1), before)
        after = graph.op("Where", has, graph.op("Gather", halves, 1, axis=1), after)
    return before, after


def _seconds(graph: Graph, clock: Tensor) -> Tensor:
    """Of h:mm or h:mm:ss, without its sign."""
    op = graph.op
    hours, rest = _cut(graph, clock, ":", "0")
    minutes, seconds = (graph.cast(part, DOUBLE) for part in _cut(graph, rest, ":", "0"))
    hours = op("Abs", graph.cast(hours, DOUBLE))
    return op("Sum", op("Mul", hours, float(HOUR)), op("Mul", minutes, float(MINUTE)), seconds)


def _days(graph: Graph, year: Tensor, month: Tensor, day: Tensor) -> Tensor:
    """Days since 1970 in the Gregorian calendar. Years are counted from March, so a leap day comes last."""
    op = graph.op
    is_early = graph.cast(op("Less", month, 3.0), DOUBLE)
    year = op("Sub", year, is_early)
    months = op("Add", op("Sub", month, 3.0), op("Mul", is_early, 12.0))
    leap_days = op(
        "Sub", op("Add", _quotient(graph, year, 4), _quotient(graph, year, 400)), _quotient(graph, year, 100)
    )
    # From March, each five months have 153 days.
    before_month = _quotient(graph, op("Add", op("Mul", months, 153.0), 2.0), 5)
    return op("Sub", op("Sum", op("Mul", year, 365.0), leap_days, before_month, day), DAYS_BEFORE_1970 + 1.0)


def _quotient(graph: Graph, tensor: Tensor, divisor: float) -> Tensor:
    return graph.op("Floor", graph.op("Div", tensor, float(divisor)))


def date_part(graph: Graph, days: Tensor, part: str) -> Tensor:
    """The "year", "month", "day", "weekday" (0 for Monday) or "hour" of days since 1970."""
    op = graph.op

    def scaled(tensor: Tensor, factor: float, offset: float, divisor: float) -> Tensor:
        return _quotient(graph, op("Add", op("Mul", tensor, float(factor)), float(offset)), divisor)

    whole = op("Floor", days)
    count = op("Add", whole, float(DAYS_BEFORE_1970))
    if part == "hour":
        return scaled(op("Round", op("Mul", op("Sub", days, whole), float(DAY))), 1, 0, HOUR)
    if part == "weekday":  # The count starts on a Wednesday.
        return op("Mod", op("Add", count, 2.0), 7.0, fmod=1)
    centuries = scaled(count, 4, 3, DAYS_IN_400_YEARS)
    in_century = op("Sub", count, scaled(centuries, DAYS_IN_400_YEARS, 0, 4))
    years = scaled(in_century, 4, 3, DAYS_IN_4_YEARS)
    in_year = op("Sub", in_century, scaled(years, DAYS_IN_4_YEARS, 0, 4))
    months = scaled(in_year, 5, 2, 153)
    if part == "day":
        return op("Sub", op("Add", in_year, 1.0), scaled(months, 153, 2, 5))
    if part == "month":
        return op("Add", op("Mod", op("Add", months, 2.0), 12.0, fmod=1), 1.0)
    return op("Sum", op("Mul", centuries, 100.0), years, _quotient(graph, months, 10))
