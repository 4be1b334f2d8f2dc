"""How long work tells the share of it that is done, from 0 to 1. The callback may raise to cancel it."""

from collections.abc import Callable, Collection, Iterator
from itertools import accumulate, pairwise
from typing import TypeVar

OnProgress = Callable[[float], None]
T = TypeVar("T")


def no_progress(share: float) -> None:
    """The callback for work that nobody follows."""
    pass


def split_progress(on_progress: OnProgress, *weights: float) -> list[OnProgress]:
    """A callback for each of some consecutive steps, which share the work in proportion to `weights`."""
    edges = [end / (sum(weights) or 1) for end in accumulate(weights, initial=0)]
    return [subrange(on_progress, start, end) for start, end in pairwise(edges)]


def subrange(on_progress: OnProgress, start: float, end: float) -> OnProgress:
    """The callback for a step that takes the work from `start` to `end`."""
    return lambda share: on_progress(start + share * (end - start))


def counted(items: Collection[T], on_progress: OnProgress) -> Iterator[T]:
    """The items, with progress reported before each."""
    for done, item in enumerate(items):
        on_progress(done / len(items))
        yield item


def in_turn(items: Collection[T], on_progress: OnProgress) -> Iterator[tuple[T, OnProgress]]:
    """Each item, with the callback for its equal share of the work."""
    for done, item in enumerate(items):
        yield item, subrange(on_progress, done / len(items), (done + 1) / len(items))
