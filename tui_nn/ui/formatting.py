"""Formatting counts, large numbers and durations."""

from typing import SupportsInt


def counted(count: SupportsInt, noun: str = "row") -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"1 {noun}" if int(count) == 1 else f"{int(count):,} {noun}s"


def rounded(number: float) -> str:
    """A number to three significant digits: 0.0526, -124, 163k, 13.3M."""
    number = float(f"{number:.3g}")
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(number) < 1000 * size:
            return f"{number / size:g}{letter}"
    return f"{number:g}"


def duration(seconds: float) -> str:
    """A length of time, such as 2.5 s, 3 min 10 s or 1 h 5 min."""
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    if minutes:
        return f"{minutes} min {rest} s"
    return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"


def rough_duration(seconds: float) -> str:
    """An estimated length of time in one unit, such as 5 s, 3 min or 1.5 h."""
    if seconds >= 90 * 60:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 60:.0f} min" if seconds >= 90 else f"{max(seconds, 1):.0f} s"
