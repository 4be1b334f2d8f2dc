"""A stack of networks of one shape."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.propagation import Propagation
from tui_nn.records import stored

# Rows go through in blocks of one size, so that a row's bits do not depend on the others that come with it.
# OpenBLAS sums a block's first and last eight rows in another order, so those places stay empty.
# It would cut a block of more than 320 in two, each with such ends.
BLOCK, MARGIN = 304, 8
USED = slice(MARGIN, MARGIN + BLOCK)
SIGNALS = 2**19  # enough work for one call, and still near the cache


@stored("Networks", architecture="shape")
@dataclass(frozen=True)
class MlpEnsemble:
    architecture: Architecture
    weights: np.ndarray  # [members, count]

    def __len__(self) -> int:
        return len(self.weights)

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        return MlpEnsemble(self.architecture, self.weights[index : index + 1]).outputs(x)[0]

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs], with the rows side by side in memory."""
        architecture, width, needed = self.architecture, BLOCK + 2 * MARGIN, ceil(len(x) / BLOCK) or 1
        # A lone network takes several blocks in a call, as a stack of copies of itself.
        calls = (
            ceil(needed / (SIGNALS // (width * sum(architecture.sizes)) + 1)) if len(self) == 1 else needed
        )
        copies = ceil(needed / calls)
        propagation, step = (
            Propagation(architecture, self.weights.repeat(copies, axis=0), width),
            copies * BLOCK,
        )
        inputs = np.ones((copies, architecture.features + 1, width), np.float32)
        blocks = np.empty((len(self), copies, architecture.sizes[-1], width), np.float32)
        outputs = np.empty((len(self), architecture.sizes[-1], calls, copies, BLOCK), np.float32)
        given, found = inputs[:, :-1, USED].mT, blocks[..., USED].swapaxes(1, 2)
        with np.errstate(over="ignore"):  # a saturated sigmoid overflows to the right answer
            for call in range(calls):
                part = x[call * step : (call + 1) * step]
                if len(part) < step:
                    part = np.vstack(
                        [part, np.zeros((step - len(part), architecture.features), np.float32, "F")]
                    )
                given[:] = part.reshape(given.shape)
                propagation.forward(inputs, blocks.reshape(-1, *blocks.shape[2:]))
                outputs[:, :, call] = found
        return outputs.reshape(*outputs.shape[:2], -1)[..., : len(x)].mT
