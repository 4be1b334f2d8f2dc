"""A stack of networks of one shape."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.mlp.propagation import Propagation
from tui_nn.engine.mlp.shape import Shape

# Rows go through in blocks of one size, so that a row's bits do not depend on the others that come with it.
# OpenBLAS sums a block's first and last eight rows in another order, so those places stay empty.
BLOCK, MARGIN = 256, 8
USED = slice(MARGIN, MARGIN + BLOCK)
SIGNALS = 2**18  # enough work for one call, and still near the cache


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
        shape, width = self.shape, BLOCK + 2 * MARGIN
        # A lone network takes several blocks in a call, as a stack of copies of itself.
        copies = min(len(x) // BLOCK, SIGNALS // (width * sum(shape.sizes))) if len(self) == 1 else 1
        copies = max(copies, 1)
        propagation, step = Propagation(shape, self.weights.repeat(copies, axis=0), width), copies * BLOCK
        inputs = np.ones((copies, shape.features + 1, width), np.float32)
        blocks = np.empty((len(self) * copies, shape.sizes[-1], width), np.float32)
        outputs = np.empty((len(self), len(x) + step, shape.sizes[-1]), np.float32)
        with np.errstate(over="ignore"):  # a saturated sigmoid overflows to the right answer
            for start in range(0, len(x), step):
                part = x[start : start + step]
                if len(part) < step:
                    part = np.pad(part, ((0, step - len(part)), (0, 0)))
                inputs[:, :-1, USED] = part.reshape(copies, BLOCK, -1).mT
                propagation.forward(inputs, blocks)
                outputs[:, start : start + step] = blocks.mT[:, USED].reshape(len(self), step, -1)
        return outputs[:, : len(x)]
