"""Simplified Fuzzy ARTMAP (Kasuba 1993, after Carpenter et al. 1992), in the papers' symbols.

A row a is coded as I = (a, 1 − a). A node is a box [u, v], held as w = (u, 1 − v), with a class. With ∧ the
element-wise minimum and |x| the sum, a row's overlap with a node is |I ∧ w|, and

    choice T = |I ∧ w| / (alpha + |w|)          match M = |I ∧ w| / |I|

`Voters._learn_block` is the method. Overlaps are exact, so it can score many rows at once and still make
every choice as the row-by-row algorithm would.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_nn.engine.sfam.overlap import complement_code, grid, overlaps
from tui_nn.records import stored

# Rows that are scored at once in training. A node that changes is scored again against the rest of them.
BLOCK_ROWS = 192
# Rows that are scored at once in a prediction, where no node changes.
PREDICTED_ROWS = 576
# The choice of a node that the search has passed. A true choice is never negative.
RULED_OUT = -1.0


@stored("Voters")
@dataclass
class Voters:
    """SFAM networks that differ only in the order in which they saw the rows."""

    weights: list[np.ndarray]  # Per voter: [2 × features, nodes]
    labels: list[np.ndarray]  # Per voter: [nodes]
    vigilance: float  # rho
    choice: float  # alpha
    learning_rate: float  # beta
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
        """Voters with no nodes yet."""
        weights = [complement_code(np.empty((0, features))).T for _ in range(members)]
        labels = [np.empty(0, int) for _ in range(members)]
        return cls(weights, labels, vigilance, choice, learning_rate, match_epsilon)

    @property
    def nodes(self) -> np.ndarray:
        """Each voter's number of nodes."""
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
        """Every voter's label for each row, [voters, rows]."""
        return np.stack([self.classify_rows(member, x) for member in range(len(self.labels))])

    def classify_rows(self, member: int, x: np.ndarray) -> np.ndarray:
        """One voter's label for each row. A voter with no nodes answers 0."""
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
        """Learn coded rows in turn. Returns how many were missed, and how many changed a node."""
        nodes = _Nodes(self.weights[member], self.labels[member].tolist(), coded, self.choice)
        missed = changed = 0
        for i, label in enumerate(classes):
            overlap = nodes.overlaps[i]
            choice = overlap / nodes.divisors
            best = int(choice.argmax()) if nodes.labels else None
            missed += best is None or nodes.labels[best] != label

            j = self._resonant_node(best, choice, overlap, nodes, label)
            if j is None:
                nodes.add(i, label)
                changed += 1
            elif not nodes.contains(j, i):
                nodes.update(j, self._grown(nodes.w[:, j], coded[i]), i)
                changed += 1

        self.weights[member] = nodes.w[:, : len(nodes.labels)].copy()
        self.labels[member] = np.array(nodes.labels)
        return missed, changed

    def _resonant_node(
        self, j: int | None, choice: np.ndarray, overlap: np.ndarray, nodes: "_Nodes", label: int
    ) -> int | None:
        """From the best node j, by falling T and then by age: the first of this class to pass vigilance."""
        # |I| is the number of features, so vigilance is scaled by it and compared with overlaps.
        rho = self.vigilance * nodes.features
        while j is not None:
            if overlap.item(j) >= rho:
                if nodes.labels[j] == label:
                    return j
                # Match tracking. If a negative epsilon could lower rho, some rows would add nodes for ever.
                rho = max(rho, overlap.item(j) + self.match_epsilon * nodes.features)
            choice[j] = RULED_OUT
            np.putmask(choice, overlap < rho, RULED_OUT)
            j = int(choice.argmax())
            if choice.item(j) == RULED_OUT:
                return None
        return None

    def _grown(self, w: np.ndarray, coded: np.ndarray) -> np.ndarray:
        """beta (I ∧ w) + (1 − beta) w, rounded outwards to the grid, so a box reaches its rows in the end."""
        enclosing = np.minimum(coded, w)
        if self.learning_rate == 1:
            return enclosing
        steps = grid(len(w) // 2)
        return w - np.ceil(self.learning_rate * steps * (w - enclosing)) / steps


class _Nodes:
    """A voter's nodes while it learns a block of rows, with every row's overlaps kept up to date."""

    def __init__(self, w: np.ndarray, labels: list[int], coded: np.ndarray, alpha: float) -> None:
        self.labels, self.coded, self.alpha = labels, coded, alpha
        self.features = coded.shape[1] // 2
        self.w = np.hstack([w, coded.T])  # Each row may add a node, so there is a spare column for each.
        self._ones = np.ones(len(w), self.w.dtype)  # A product with ones is the quickest sum.
        self._all_divisors = alpha + self._ones.dot(self.w).astype(float)
        self._all_overlaps = np.empty((len(coded), self.w.shape[1]))
        self._view_nodes_in_use()
        self.overlaps[:] = overlaps(coded, w)

    def _view_nodes_in_use(self) -> None:
        self.divisors = self._all_divisors[: len(self.labels)]  # alpha + |w|
        self.overlaps = self._all_overlaps[:, : len(self.labels)]  # [rows, nodes]

    def contains(self, j: int, i: int) -> bool:
        """Whether row i lies inside node j's box, which is when |I ∧ w| = |w|."""
        return self.alpha + self.overlaps.item(i, j) >= self.divisors.item(j)

    def add(self, i: int, label: int) -> None:
        """Make row i a node: a box that is a single point."""
        self.labels.append(label)
        self._view_nodes_in_use()
        self.update(len(self.labels) - 1, self.coded[i], i)

    def update(self, j: int, w: np.ndarray, i: int) -> None:
        """Give node j new weights, and score it again against the rows from i on."""
        self.w[:, j] = w
        self.divisors[j] = self.alpha + float(w.dot(self._ones))
        self.overlaps[i:, j] = np.minimum(self.coded[i:], w).dot(self._ones)


def winning_nodes(overlap: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    """Each row's node with the highest T. A prediction has no vigilance test."""
    return (overlap / divisor).argmax(axis=1)


def conflicts(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows that equal a row of another class, as SFAM sees them."""
    coded = np.ascontiguousarray(complement_code(x))
    as_bytes = coded.view(f"V{coded.itemsize * coded.shape[1]}").ravel()  # Bytes sort faster than rows do.
    _, first_rows, group = np.unique(as_bytes, return_index=True, return_inverse=True)
    mixed_groups = group[labels != labels[first_rows][group]]
    return np.flatnonzero(np.isin(group, mixed_groups))
