"""A stack of networks of one shape."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.mlp.propagation import Propagation
from tui_nn.engine.mlp.shape import Shape

# Rows go through in blocks of one size, so that a row's bits do not depend on the others that come with it.
# OpenBLAS sums a block's first and last eight rows in another order, so those places stay empty.
BLOCK, MARGIN = 256, 8


@dataclass(frozen=True)
class Networks:
    shape: Shape
    weights: np.ndarray  # [members, count]

    def __len__(self) -> int:
        return len(self.weights)

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        return Networks(self.shape, self.weights[index : index + 1]).outputs(x)[0]

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs]."""
        propagation = Propagation(self.shape, self.weights, BLOCK + 2 * MARGIN)
        inputs = np.ones((1, self.shape.features + 1, BLOCK + 2 * MARGIN), np.float32)
        block = np.empty((len(self), self.shape.sizes[-1], BLOCK + 2 * MARGIN), np.float32)
        outputs = np.empty((len(self), len(x), self.shape.sizes[-1]), np.float32)
        with np.errstate(over="ignore"):  # a saturated sigmoid overflows to the right answer
            for start in range(0, len(x), BLOCK):
                part = x[start : start + BLOCK]
                used = slice(MARGIN, MARGIN + len(part))
                inputs[0, :-1, used] = part.T
                propagation.forward(inputs, block)
                outputs[:, start : start + BLOCK] = block.mT[:, used]
        return outputs
