"""A plot's box cursor. It is kept as fractions of the plot, so resizing the terminal leaves it in place."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class BoxSide:
    """The box's extent along one axis, as fractions of the plot."""

    start: float = 0.375
    size: float = 0.25

    @classmethod
    def around(cls, centre: float, size: float) -> Self:
        """A side of that size, as near to that centre as fits in the plot."""
        return cls(min(max(centre - size / 2, 0), 1 - size), size)

    @property
    def centre(self) -> float:
        """The middle of the side."""
        return self.start + self.size / 2

    def cells(self, count: int) -> range:
        """The cells that it covers on an axis of `count` cells. There is always at least one."""
        size = max(round(self.size * count), 1)
        start = min(round(self.start * count), count - size)
        return range(start, start + size)

    def moved(self, steps: int, count: int) -> "BoxSide":
        """The side after `steps` presses of a key that moves it, on an axis of `count` cells."""
        cells = self.cells(count)
        start = min(max(cells.start + steps * _step(count, len(cells)), 0), count - len(cells))
        return BoxSide(start / count, len(cells) / count)

    def resized(self, steps: int, count: int) -> "BoxSide":
        """The side after `steps` presses of a key that resizes it, on an axis of `count` cells."""
        cells = self.cells(count)
        size = min(max(len(cells) + steps * _step(count, len(cells) // 2), 1), count)
        return BoxSide(min(cells.start, count - size) / count, size / count)


def _step(count: int, size: int) -> int:
    """The cells moved by one key: enough to cross the plot quickly, but never so many as to skip any."""
    return max(min(count // 16, size), 1)
