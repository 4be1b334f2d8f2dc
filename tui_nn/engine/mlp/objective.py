"""The mean error of each member over its own sample, with its gradient and curvature."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.mlp.activations import ACTIVATIONS
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.propagation import Propagation

# A block's rows times its widest layer. This many activations stay in the cache.
UNITS_PER_BLOCK = 2**15
# With fewer rows than this, numpy's overhead for each call would outweigh the arithmetic.
MIN_BLOCK_ROWS = 128


def gather(rows: EncodedData, picked: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The inputs, targets and row weights of the rows `picked`, which is [batches, members, batch].

    Each result is [batches, members, values, batch].
    """
    return (
        rows.inputs.take(picked, axis=0).mT,
        rows.targets.take(picked, axis=1).transpose(1, 2, 0, 3),
        rows.weights.take(picked)[:, :, None],
    )


def in_batches(rows: EncodedData, samples: np.ndarray, batch: int) -> np.ndarray:
    """[members, rows] to [batches, members, batch], padded with the blank row."""
    members, length = samples.shape
    if length % batch:
        samples = np.concatenate(
            [samples, np.full((members, -length % batch), rows.row_count, samples.dtype)], axis=1
        )
    return samples.reshape(members, -1, batch).swapaxes(0, 1)


class Objective:
    """The loss as a function of the weights. `samples` lists the rows of each member, [members, rows]."""

    def __init__(self, architecture: Architecture, rows: EncodedData, samples: np.ndarray) -> None:
        members, length = samples.shape
        # Plain inputs are read only once, so they count for a sixteenth.
        widest = max(
            *architecture.sizes[1:],
            architecture.sizes[0] - architecture.features,
            architecture.features // 16,
        )
        blocks = ceil(length / max(MIN_BLOCK_ROWS, UNITS_PER_BLOCK // widest))
        self.block = ceil(length / blocks)
        self.architecture = architecture
        self.inputs, self.targets, weights = gather(rows, in_batches(rows, samples, self.block))
        totals = np.ascontiguousarray(weights.swapaxes(0, 1)).reshape(members, -1).sum(axis=1)
        self.loss_weights = weights / np.maximum(totals, 1e-30)[:, None, None]
        self.weights = np.empty((members, architecture.weight_count), np.float32)
        self.outputs = np.empty((members, architecture.sizes[-1], self.block), np.float32)

    @cached_property
    def propagation(self) -> Propagation:
        """The buffers for one block of rows."""
        return Propagation(self.architecture, self.weights, self.block)

    def error(self, weights: np.ndarray) -> np.ndarray:
        """Each member's weighted mean loss."""
        return sum((self._error(*block) for block in self._forward(weights)), np.zeros(len(weights)))

    def error_and_gradient(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The loss [members], and its gradient [members, weight count]."""
        error, gradient = np.zeros(len(weights)), np.zeros_like(weights)
        for targets, loss_weights in self._forward(weights):
            error += self._error(targets, loss_weights)
            gradient += self.propagation.backward(self.outputs, targets, loss_weights)
        return error, gradient

    def curvature(self, weights: np.ndarray) -> np.ndarray:
        """The Gauss-Newton matrix, [members, weight count, weight count]."""
        matrix = np.zeros((*weights.shape, weights.shape[1]))
        for _, loss_weights in self._forward(weights):
            for delta in self._output_deltas():
                jacobian = self.propagation.jacobian(delta * np.sqrt(loss_weights))
                matrix += jacobian @ jacobian.mT
        return matrix

    def _forward(self, weights: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        self.weights[:] = weights
        for inputs, targets, loss_weights in zip(self.inputs, self.targets, self.loss_weights, strict=True):
            self.propagation.forward(inputs, self.outputs)
            yield targets, loss_weights

    def _error(self, targets: np.ndarray, loss_weights: np.ndarray) -> np.ndarray:
        return (self.architecture.errors(self.outputs, targets) * loss_weights[:, 0]).sum(axis=1, dtype=float)

    def _output_deltas(self) -> Iterator[np.ndarray]:
        """Deltas whose outer products sum to the error's curvature at the output layer."""
        for head, unit in zip(self.architecture.heads, self.architecture.output_units, strict=True):
            for column in range(head.start, head.stop):
                delta, output = np.zeros_like(self.outputs), self.outputs[:, column : column + 1]
                derivative = ACTIVATIONS[unit].derivative
                delta[:, column : column + 1] = derivative(output) if derivative else 1
                if unit == "softmax":
                    delta[:, head.columns] -= self.outputs[:, head.columns]
                    delta *= np.sqrt(output)
                yield delta
