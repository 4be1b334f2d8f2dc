"""Counts and times in words."""

from typing import SupportsInt


def counted(count: SupportsInt, noun: str = "row") -> str:
    return f"{int(count):,} {noun}{'s' * (int(count) != 1)}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.{int(seconds < 10)}f} s"
