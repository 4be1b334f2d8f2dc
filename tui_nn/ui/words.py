"""Counts, sizes and times in words."""

from typing import SupportsInt


def counted(count: SupportsInt, noun: str = "row") -> str:
    return f"{int(count):,} {noun}{'s' * (int(count) != 1)}"


def rounded(number: float) -> str:
    """Three digits: 0.0526, -124, 163k, 13.3M."""
    number = float(f"{number:.3g}")
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(number) < 1000 * size:
            return f"{number / size:g}{letter}"
    return f"{number:g}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.{int(seconds < 10)}f} s"
