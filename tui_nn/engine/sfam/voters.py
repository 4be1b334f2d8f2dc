"""Simplified Fuzzy ARTMAP (Kasuba 1993, after Carpenter et al. 1992), in the papers' symbols.

A row a is coded as I = (a, 1 − a). A node is a box [u, v], held as w = (u, 1 − v), with a class. With ∧ the
element-wise minimum and |x| the sum, a row's overlap with a node is |I ∧ w|, and

    choice T = |I ∧ w| / (alpha + |w|)          match M = |I ∧ w| / |I|

Overlaps are exact, so many rows can be scored at once and every choice is still the row-by-row algorithm's.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.engine.sfam.overlap import CACHE_CELLS, complement_code, grid, overlaps
from tui_nn.records import stored

BLOCK_ROWS, PREDICTED_ROWS = 192, 576
RULED_OUT = np.array(-1.0)  # An array, because numpy converts a Python number anew on every call.


@stored("Voters")
@dataclass
class Voters:
    """Networks that differ only in the order in which they saw the rows."""

    weights: list[np.ndarray]  # Per voter: [2 × features, nodes]
    labels: list[np.ndarray]  # Per voter: [nodes]
    vigilance: float
    choice: float
    learning_rate: float
    match_epsilon: float

    @classmethod
    def start(
        cls,
        members: int,
        features: int,
        vigilance: float,
        choice: float,
        learning_rate: float,
        match_epsilon: float,
    ) -> Self:
        weights = [complement_code(np.empty((0, features))).T for _ in range(members)]
        labels = [np.empty(0, int) for _ in range(members)]
        return cls(weights, labels, vigilance, choice, learning_rate, match_epsilon)

    @property
    def nodes(self) -> np.ndarray:
        return np.array([len(labels) for labels in self.labels])

    def boxes(self, member: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each node's low and high corner, [nodes, features], and its class."""
        low, complement = np.split(self.weights[member].T, 2, axis=1)
        return low, 1 - complement, self.labels[member]

    def learn(
        self, x: np.ndarray, labels: np.ndarray, order: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Show voter m the rows order[m]. Count, per voter, the rows it missed and those that changed it."""
        counts = np.zeros((len(order), 2), int)
        for member, rows in enumerate(order):
            for start in range(0, len(rows), BLOCK_ROWS):
                block = rows[start : start + BLOCK_ROWS]
                counts[member] += self._learn_block(member, complement_code(x[block]), labels[block].tolist())
        return counts[:, 0], counts[:, 1]

    def classify(self, x: np.ndarray) -> np.ndarray:
        return np.stack([self.classify_rows(member, x) for member in range(len(self.labels))])

    def classify_rows(self, member: int, x: np.ndarray) -> np.ndarray:
        w, classes = self.weights[member], np.zeros(len(x), int)
        if not w.size:
            return classes
        divisor = self.divisor(member)
        for start in range(0, len(x), PREDICTED_ROWS):
            rows = slice(start, start + PREDICTED_ROWS)
            classes[rows] = self.labels[member][winning_nodes(overlaps(complement_code(x[rows]), w), divisor)]
        return classes

    def divisor(self, member: int) -> np.ndarray:
        """alpha + |w|, for each node."""
        return self.choice + self.weights[member].sum(axis=0, dtype=float)

    def _learn_block(self, member: int, coded: np.ndarray, classes: list[int]) -> tuple[int, int]:
        """Score all the rows at once. Then take them in turn, and score again only a node that changes."""
        features, labels = coded.shape[1] // 2, self.labels[member].tolist()
        alpha, nodes = self.choice, len(labels)
        rho, epsilon = self.vigilance * features, self.match_epsilon * features  # As overlaps, not matches.
        w = np.hstack([self.weights[member], coded.T])  # Each row may add a node, so each brings a place.
        ones = np.ones(len(w), w.dtype)  # A product with ones is the quickest sum.
        divisors, scored = alpha + ones.dot(w).astype(float), np.empty((len(coded), w.shape[1]))
        divisor, in_use = divisors[:nodes], scored[:, :nodes]
        in_use[:] = overlaps(coded, self.weights[member])

        missed = changed = 0
        for i, label in enumerate(classes):
            overlap = in_use[i]
            choice = overlap / divisor
            j = int(choice.argmax()) if nodes else 0
            right = nodes and labels[j] == label
            missed += not right
            if nodes and (not right or overlap.item(j) < rho):
                j = _search(j, choice, overlap, labels, label, rho, epsilon)
            if j == nodes:
                labels.append(label)
                node, nodes = coded[i], nodes + 1
                divisor, in_use = divisors[:nodes], scored[:, :nodes]
            elif alpha + overlap.item(j) < divisor.item(j):
                node = self._grown(w[:, j], coded[i])
            else:
                continue  # The row lies inside the box already.
            changed += 1
            w[:, j] = node
            divisor[j] = alpha + float(node.dot(ones))
            in_use[i:, j] = np.minimum(coded[i:], node).dot(ones)

        self.weights[member], self.labels[member] = w[:, :nodes].copy(), np.array(labels)
        return missed, changed

    def _grown(self, w: np.ndarray, coded: np.ndarray) -> np.ndarray:
        """beta (I ∧ w) + (1 − beta) w, rounded outwards to the grid, so a box reaches its rows in the end."""
        enclosing = np.minimum(coded, w)
        if self.learning_rate == 1:
            return enclosing
        steps = grid(len(w) // 2)
        return w - np.ceil(self.learning_rate * steps * (w - enclosing)) / steps


def winning_nodes(overlap: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    """Each row's node with the highest T. A prediction has no vigilance test."""
    step = CACHE_CELLS // len(divisor) + 1
    parts = (overlap[start : start + step] / divisor for start in range(0, len(overlap), step))
    return np.concatenate([choice.argmax(axis=1) for choice in parts])


def _search(
    j: int, choice: np.ndarray, overlap: np.ndarray, labels: list[int], label: int, rho: float, epsilon: float
) -> int:
    """From the best node j, by falling T and then by age: the first of the row's class that passes vigilance.

    With none, the place of a new node.
    """
    while choice.item(j) >= 0:
        if (match := overlap.item(j)) >= rho:
            if labels[j] == label:
                return j
            # Match tracking. If a negative epsilon could lower rho, some rows would add nodes for ever.
            rho = max(rho, match + epsilon)
        overlap[j] = -1  # It has been tried.
        np.putmask(choice, overlap < rho, RULED_OUT)
        j = int(choice.argmax())
    return len(labels)


def conflicts(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows that equal a row of another class, as SFAM sees them."""
    cells = np.ascontiguousarray(complement_code(x))
    _, first, group = np.unique(
        cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    return np.flatnonzero(np.isin(group, group[labels != labels[first][group]]))
