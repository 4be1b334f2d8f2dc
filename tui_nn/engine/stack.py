"""What a model needs from trained members, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

import numpy as np


class Stack(ABC):
    """Trained members of one kind that predict together. A subclass is a `stored` dataclass of arrays."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of members."""

    @abstractmethod
    def outputs(self, x: np.ndarray) -> np.ndarray:
        """Every member's outputs [members, rows, outputs] for encoded rows [rows, features]."""

    @property
    def preprocessing(self) -> Callable[[np.ndarray], np.ndarray] | None:
        """A first step of `outputs` that other stacks may have too. It must be hashable."""
        return None

    def outputs_after_preprocessing(self, x: np.ndarray) -> np.ndarray:
        """The rest of `outputs`."""
        return self.outputs(x)

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        """One member's outputs, [rows, outputs]."""
        return self.outputs(x)[index]

    def joined(self, others: list[Self]) -> Self | None:
        """One stack of these members and the others of their recipe, if that would predict faster."""
        return None

    @property
    @abstractmethod
    def weight_count(self) -> int:
        """The number of weights in all the members, which measures the cost of predicting a row."""

    @abstractmethod
    def is_consistent(self, features: int, outputs: int) -> bool:
        """Whether arrays that were read from a file fit each other, and so many features and outputs."""
