"""A plot's box cursor. It is kept as shares of the plot, so resizing the terminal leaves it in place."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class BoxSide:
    """The box along one axis."""

    start: float = 0.375
    size: float = 0.25

    @classmethod
    def around(cls, centre: float, size: float) -> Self:
        return cls(min(max(centre - size / 2, 0), 1 - size), size)

    @property
    def centre(self) -> float:
        return self.start + self.size / 2

    def cells(self, count: int) -> range:
        size = max(round(self.size * count), 1)
        start = min(round(self.start * count), count - size)
        return range(start, start + size)

    def moved(self, steps: int, count: int) -> "BoxSide":
        cells = self.cells(count)
        start = min(max(cells.start + steps * _step(count, len(cells)), 0), count - len(cells))
        return BoxSide(start / count, len(cells) / count)

    def resized(self, steps: int, count: int) -> "BoxSide":
        cells = self.cells(count)
        size = min(max(len(cells) + steps * _step(count, len(cells) // 2), 1), count)
        return BoxSide(min(cells.start, count - size) / count, size / count)


def _step(count: int, size: int) -> int:
    """A few keys cross any plot, yet a small box skips no cell."""
    return max(min(count // 16, size), 1)
