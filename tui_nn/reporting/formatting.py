"""Figures and sections as text, the same for the shell, the screens and the documents."""

from dataclasses import dataclass, field
from math import floor, log10

NOTHING = "-"


@dataclass(frozen=True)
class Section:
    """A titled part of a report: a table, then sentences."""

    title: str
    grid: list[list[str]] = field(default_factory=list)  # The first line holds the headings.
    remarks: list[str] = field(default_factory=list)


def figure(value: float | None, digits: int = 4) -> str:
    """A number to so many significant digits, with thousands separated."""
    if value is None or value != value:
        return NOTHING
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.{digits}g}"
    return f"{value:,.{max(digits - 1 - floor(log10(abs(value))), 0)}f}"


def percent(share: float | None) -> str:
    """A fraction as a percentage."""
    return NOTHING if share is None or share != share else f"{share:.1%}"


def section_text(section: Section) -> str:
    """A section as plain text, with its table aligned."""
    widths = [max(map(len, column)) for column in zip(*section.grid, strict=True)]
    lines = ["   ".join(map(str.ljust, line, widths)).rstrip() for line in section.grid]
    return "\n  ".join([section.title, *lines, *section.remarks])
