"""The encoded rows that a training works on. They go to each worker once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from tui_nn.records import stored

T = TypeVar("T")


@stored("Head")
@dataclass(frozen=True)
class Head:
    """One target's range of output columns, and whether they are classes."""

    start: int
    stop: int
    classes: bool

    @property
    def columns(self) -> slice:
        """The target's outputs."""
        return slice(self.start, self.stop)


@dataclass(frozen=True)
class EncodedData:
    """Features, targets and row weights, and which member trains on which row.

    The arrays end in one blank row of weight 0, which pads members' samples to a common length.
    """

    inputs: np.ndarray  # [rows + 1, features + 1]: the last column is the 1 that feeds the biases
    targets: np.ndarray  # [outputs, rows + 1]
    weights: np.ndarray  # [rows + 1]
    heads: tuple[Head, ...]
    continuous: np.ndarray  # [features]: numbers, as against indicators
    train_mask: np.ndarray  # [members, rows]: the rows that each member learns from
    validation_mask: np.ndarray  # [members, rows]: the rows that give its validation error
    # What `derived` has made. It is not sent to workers, which make it again.
    cache: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def of(
        cls,
        x: np.ndarray,
        y: np.ndarray,
        weights: np.ndarray,
        heads: tuple[Head, ...],
        continuous: np.ndarray,
        train_mask: np.ndarray,
        validation_mask: np.ndarray,
    ) -> "EncodedData":
        """From features x [rows, features] and targets y [rows, outputs]. Weights are scaled to mean 1."""
        count, features = x.shape
        inputs = np.zeros((count + 1, features + 1), np.float32)
        targets = np.zeros((y.shape[1], count + 1), np.float32)
        inputs[:-1, :-1], inputs[:, -1], targets[:, :-1] = x, 1, y.T
        padded_weights = np.append(weights / weights.mean(), 0).astype(np.float32)
        return cls(inputs, targets, padded_weights, heads, continuous, train_mask, validation_mask)

    def __getstate__(self) -> dict[str, Any]:
        return vars(replace(self))

    def derived(self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that follows from these rows, made once for all the groups that ask for it."""
        if key not in self.cache:
            self.cache[key] = make()
        return cast(T, self.cache[key])

    @property
    def nbytes(self) -> int:
        """The memory that the large arrays take."""
        return sum(
            array.nbytes for array in (self.inputs, self.targets, self.train_mask, self.validation_mask)
        )

    @property
    def x(self) -> np.ndarray:
        """The features, [rows, features]."""
        return self.inputs[:-1, :-1]

    @property
    def y(self) -> np.ndarray:
        """The targets, [rows, outputs]."""
        return self.targets[:, :-1].T

    @property
    def row_count(self) -> int:
        """The number of real rows, which is also the position of the blank row."""
        return len(self.weights) - 1

    @cached_property
    def labels(self) -> np.ndarray:
        """Each row's label: one number for each combination of the targets' classes that occurs."""
        labels = np.zeros(self.row_count, int)
        for head in self.heads:
            joined = labels * head.stop + self.targets[head.columns, :-1].argmax(axis=0)
            labels = np.unique(joined, return_inverse=True)[1]
        return labels

    @cached_property
    def trained(self) -> np.ndarray:
        """The rows that some member learns from."""
        return np.flatnonzero(self.train_mask.any(axis=0))

    @cached_property
    def max_train_rows(self) -> int:
        """The size of the largest member's training sample."""
        return int(self.train_mask.sum(axis=1).max())

    @cached_property
    def max_validation_rows(self) -> int:
        """The size of the largest member's validation sample; 0 if there is none."""
        return int(self.validation_mask.sum(axis=1).max())

    def padded(self, samples: list[np.ndarray], length: int) -> np.ndarray:
        """Members' lists of rows as one array, [members, length]."""
        table = np.full((len(samples), length), self.row_count, np.int32)
        for line, sample in zip(table, samples, strict=True):
            line[: len(sample)] = sample
        return table
