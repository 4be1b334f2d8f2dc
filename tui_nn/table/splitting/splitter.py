"""Split rows into samples and folds, in a way that respects classes, groups and time."""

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
    """Gives each row a position from 0 to 1, so that any range of positions is a fair sample.

    A unit is a set of rows that must stay together: one row, one subject or one time.
    """

    classes: Rows  # For each table row, its stratum. Each stratum is spread evenly over the positions.
    units: Rows  # For each table row, its unit. The rows of a unit have one position.
    in_order: bool  # The last unit comes first, and nothing is shuffled.
    by: Literal["row", "time", "subject"] = "row"  # What the units are.
    subject: str = ""  # The input that names the subjects, if the split found one.
    reason: str = ""  # What was chosen and why, for the user.

    def positions(self, rows: Rows, random: np.random.Generator, *, reserve: bool = False) -> Floats:
        """Each row's position. With `reserve`, one unit of each class comes last, so that it trains."""
        _, first_rows, unit_of_row, sizes = np.unique(
            self.units[rows], return_index=True, return_inverse=True, return_counts=True
        )
        if self.in_order:
            order = np.arange(len(sizes))[::-1]
        else:
            order = _stratified_order(self.classes[rows[first_rows]], random, reserve)
        positions = np.empty(len(sizes))
        positions[order] = (sizes[order].cumsum() - sizes[order] / 2) / len(rows)
        return positions[unit_of_row]

    def by_fractions(self, rows: Rows, test: float, validation: float, seed: int) -> dict[str, Rows]:
        """Split `rows` into "train", "validation" and "test", given the fractions of the last two."""
        if test + validation >= 1:
            raise InputError(
                "split.test and split.validation leave no training rows. Their sum must be under 1."
            )
        positions = self.positions(rows, np.random.default_rng(seed), reserve=True)
        in_test = _before(positions, test)
        in_validation = np.zeros_like(in_test)
        if validation:
            in_validation[~in_test] = _before(positions[~in_test], test + validation)
        return {
            "train": rows[~in_test & ~in_validation],
            "validation": rows[in_validation],
            "test": rows[in_test],
        }

    def held_back(self, rows: Rows, members: int, fraction: float, seed: int) -> Mask:
        """The validation mask [members, rows]. Members take the folds in turn, reshuffled for each repeat."""
        mask = np.zeros((members, len(rows)), bool)
        if not fraction:
            return mask
        folds = fold_count(fraction)
        for member in range(members):
            repeat, fold = divmod(member, folds)
            if fold == 0:
                # The nudge keeps a row from lying on the edge between two folds.
                positions = self.positions(rows, np.random.default_rng([seed, repeat, 1])) + 1e-10
            start = min(fold * fraction, 1 - fraction)
            mask[member] = _before((positions - start) % 1, fraction)
        return mask


def fold_count(fraction: float) -> int:
    """How many folds of this fraction it takes to cover every row."""
    return math.ceil(1 / fraction - 1e-9) if fraction else 0


def _stratified_order(classes: Rows, random: np.random.Generator, reserve: bool) -> Rows:
    """A random order of the units, in which each class is evenly spaced. `classes` has one entry a unit."""
    classes = np.unique(classes, return_inverse=True)[1]
    order = random.permutation(len(classes))
    order = order[np.argsort(classes[order], kind="stable")]
    classes, counts = classes[order], np.bincount(classes)
    rank_in_class = np.arange(len(order)) - (counts.cumsum() - counts)[classes]
    spaced = (rank_in_class + random.random(len(counts))[classes]) / counts[classes]
    if reserve:
        spaced[rank_in_class == counts[classes] - 1] += 1
    return order[np.argsort(spaced, kind="stable")]


def _before(positions: Floats, end: float) -> Mask:
    """The rows whose position is under `end`: at least one unit, and never all."""
    if not end or not len(positions):
        return np.zeros(len(positions), bool)
    return ((positions < end) | (positions == positions.min())) & (positions < positions.max())
