"""Deal rows into samples and folds, in a way that respects classes, groups and time."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_nn.records import stored
from tui_nn.settings import InputError
from tui_nn.table.cells import Floats, Mask, Rows


@stored("Dealer")
@dataclass(frozen=True)
class Splitter:
    """Lays rows out along 0..1, so that any stretch of that line is a fair sample."""

    classes: Rows  # Per table row. Each class is spread over the whole line.
    units: Rows  # Per table row. The rows of a unit (a group, or a time) share one place.
    in_order: bool  # The last unit comes first, and nothing is shuffled.
    by: Literal["row", "time", "subject"] = "row"  # What the units are.
    subject: str = ""  # The input that names the subjects, if the split found one.
    reason: str = ""  # What was chosen and why, for the user.

    def places(self, rows: Rows, random: np.random.Generator, *, spare: bool = False) -> Floats:
        """With `spare`, one unit of each class comes last, where no test or validation sample reaches."""
        _, first, unit, sizes = np.unique(self.units[rows], True, True, True)
        order = np.arange(len(sizes))[::-1]
        if not self.in_order:
            classes = np.unique(self.classes[rows[first]], return_inverse=True)[1]
            order = random.permutation(len(sizes))
            order = order[np.argsort(classes[order], kind="stable")]
            classes, counts = classes[order], np.bincount(classes)
            rank = np.arange(len(order)) - (counts.cumsum() - counts)[classes]
            within = (rank + random.random(len(counts))[classes]) / counts[classes]
            order = order[np.argsort(within + (spare & (rank == counts[classes] - 1)), kind="stable")]
        places = np.empty(len(sizes))
        places[order] = (sizes[order].cumsum() - sizes[order] / 2) / len(rows)
        return places[unit]

    def by_shares(self, rows: Rows, test_share: float, validation_share: float, seed: int) -> dict[str, Rows]:
        if test_share + validation_share >= 1:
            raise InputError(
                "split.test and split.validation leave no training rows. Their sum must be under 1."
            )
        places = self.places(rows, np.random.default_rng(seed), spare=True)
        test = _first(places, test_share)
        validation = np.zeros_like(test)
        validation[~test] = _first(places[~test], validation_share and test_share + validation_share)
        return {"train": rows[~test & ~validation], "validation": rows[validation], "test": rows[test]}

    def held_back(self, rows: Rows, members: int, share: float, seed: int) -> Mask:
        held = np.zeros((members, len(rows)), bool)
        if not share:
            return held
        folds = fold_count(share)
        for member in range(members):
            turn, fold = divmod(member, folds)
            if not fold:
                # The nudge keeps a row from lying on the edge between two folds.
                places = self.places(rows, np.random.default_rng([seed, turn, 1])) + 1e-10
            held[member] = _first((places - min(fold * share, 1 - share)) % 1, share)
        return held


def fold_count(share: float) -> int:
    """How many members it takes to hold back every row."""
    return math.ceil(1 / share - 1e-9) if share else 0


def _first(places: Floats, share: float) -> Mask:
    """The rows placed before `share`: at least one unit, and never all."""
    if not share or not len(places):
        return np.zeros(len(places), bool)
    return ((places < share) | (places == places.min())) & (places < places.max())
