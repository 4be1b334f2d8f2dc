"""Trained networks of one architecture, as a model holds them."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.propagation import Propagation, with_bias_input
from tui_nn.engine.mlp.ranks import Ranks
from tui_nn.engine.stack import Stack
from tui_nn.records import stored

# A block of rows has about this many activations in all the members, so that they stay in the cache.
ACTIVATIONS_PER_BLOCK = 2**19
# With fewer rows than this, numpy's overhead for each call would outweigh the arithmetic.
MIN_BLOCK_ROWS = 256


@stored("Networks", architecture="shape")
@dataclass(frozen=True)
class MlpEnsemble(Stack):
    """Networks that share an architecture, so that one batched matrix product serves them all."""

    architecture: Architecture
    weights: np.ndarray  # [members, weight count]

    def __len__(self) -> int:
        return len(self.weights)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        return self.outputs_after_preprocessing(self.architecture.own_features(x))

    @property
    def preprocessing(self) -> Ranks | None:
        return self.architecture.ranks

    def outputs_after_preprocessing(self, x: np.ndarray) -> np.ndarray:
        sizes = self.architecture.sizes
        block_rows = max(MIN_BLOCK_ROWS, ACTIVATIONS_PER_BLOCK // (len(self) * sum(sizes)))
        # Blocks of equal length share their buffers.
        propagation_for = cache(partial(Propagation, self.architecture, self.weights))
        outputs = np.empty((len(self), sizes[-1], len(x)), np.float32)
        with np.errstate(over="ignore"):  # A saturated sigmoid overflows to the right answer.
            for start in range(0, len(x), block_rows):
                rows = slice(start, start + block_rows)
                propagation_for(len(x[rows])).forward(with_bias_input(x[rows]), outputs[:, :, rows])
        return outputs.mT

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        return MlpEnsemble(self.architecture, self.weights[index : index + 1]).outputs(x)[0]

    def joined(self, others: list[Self]) -> Self:
        return replace(self, weights=np.concatenate([stack.weights for stack in [self, *others]]))

    @property
    def weight_count(self) -> int:
        return self.weights.size

    def is_consistent(self, features: int, outputs: int) -> bool:
        architecture = self.architecture
        if ranks := architecture.ranks:
            if not ranks.is_consistent(features):
                return False
            features = ranks.feature_count
        return (
            (architecture.features, architecture.sizes[-1]) == (features, outputs)
            and self.weights.shape[1:] == (architecture.weight_count,)
            and bool(np.isfinite(self.weights).all())
        )
