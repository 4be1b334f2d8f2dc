"""Simplified Fuzzy ARTMAP (Kasuba 1993, after Carpenter et al. 1992), in the papers' symbols."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass
class Voters:
    weights: list[np.ndarray]
    labels: list[np.ndarray]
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
        weights = [np.empty((2 * features, 0)) for _ in range(members)]
        labels = [np.empty(0, int) for _ in range(members)]
        return cls(weights, labels, vigilance, choice, learning_rate, match_epsilon)

    @property
    def nodes(self) -> np.ndarray:
        return np.array([len(labels) for labels in self.labels])

    def boxes(self, member: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        low, high = np.split(self.weights[member].T, 2, axis=1)
        return low, 1 - high, self.labels[member]

    def learn(
        self, x: np.ndarray, labels: np.ndarray, order: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        counts = np.zeros((len(order), 2), int)
        for member, rows in enumerate(order):
            for coded, label in zip(complement_code(x[rows]), labels[rows], strict=True):
                counts[member] += self._present(member, coded[:, None], label)
        return counts[:, 0], counts[:, 1]

    def classify(self, x: np.ndarray) -> np.ndarray:
        return np.stack([self.classify_rows(member, x) for member in range(len(self.labels))])

    def classify_rows(self, member: int, x: np.ndarray) -> np.ndarray:
        w = self.weights[member]
        if not w.size:
            return np.zeros(len(x), int)
        size = self.choice + w.sum(0)
        winners = [(np.minimum(coded[:, None], w).sum(0) / size).argmax() for coded in complement_code(x)]
        return self.labels[member][winners]

    def _present(self, member: int, coded: np.ndarray, label: int) -> tuple[bool, bool]:
        w, labels = self.weights[member], self.labels[member]
        overlap = np.minimum(coded, w).sum(0)
        choice, match = overlap / (self.choice + w.sum(0)), overlap / (len(coded) // 2)
        missed = not w.size or labels[choice.argmax()] != label
        rho = self.vigilance
        while len(left := np.flatnonzero(match >= rho)):
            j = left[choice[left].argmax()]
            if labels[j] == label:
                step = self.learning_rate * (w[:, j] - np.minimum(coded[:, 0], w[:, j]))
                w[:, j] -= step
                return missed, step.max() > 1e-6
            rho, match[j] = match[j] + self.match_epsilon, -np.inf
        self.weights[member], self.labels[member] = np.hstack([w, coded]), np.append(labels, label)
        return missed, True


def complement_code(x: np.ndarray) -> np.ndarray:
    a = np.clip(x, 0, 1).astype(float)
    return np.hstack([a, 1 - a])


def conflicts(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The rows that equal a row of another class."""
    cells = np.ascontiguousarray(x + 0)  # Adding zero turns -0.0 into 0.0, so equal rows have equal bytes.
    _, first, group = np.unique(
        cells.view(f"V{cells.itemsize * cells.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    return np.flatnonzero(np.isin(group, group[labels != labels[first][group]]))
