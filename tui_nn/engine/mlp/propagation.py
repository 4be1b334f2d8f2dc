"""Forward and backward passes of a stack of networks. One batched matmul serves all the members."""

import numpy as np

from tui_nn.engine.mlp.embedding import EMBEDDINGS
from tui_nn.engine.mlp.shape import Shape
from tui_nn.engine.mlp.units import UNITS


class Propagation:
    """Buffers for batches of one size. A layer's signal ends in a row of ones, so biases cost nothing."""

    def __init__(self, shape: Shape, weights: np.ndarray, batch: int) -> None:
        members = len(weights)
        self.shape = shape
        self.gradient = np.zeros_like(weights)
        self.layers, self.gradients = shape.layers(weights), shape.layers(self.gradient)
        self.transposed = [layer[:, :, :-1].mT for layer in self.layers]
        self.signals = [np.empty((members, size + 1, batch), weights.dtype) for size in shape.sizes[:-1]]
        for signal in self.signals:
            signal[:, -1] = 1
        self.units = [signal[:, :-1] for signal in self.signals]
        self.deltas = [np.empty((members, size, batch), weights.dtype) for size in shape.sizes[1:]]
        self.activation = UNITS[shape.activation]
        self.heads = [
            (np.s_[:, head.columns], UNITS[unit])
            for head, unit in zip(shape.heads, shape.output_units, strict=True)
            if unit != "identity"
        ]
        self.dropout: list[np.ndarray] = []  # a mask for each hidden layer, or none
        self.embedding = EMBEDDINGS[shape.embedding] if shape.embedded else None
        if self.embedding:
            self.embedded = np.array(shape.embedded)
            self.scale, self.shift = shape.scale_and_shift(weights)
            self.phases = np.empty((members, shape.width, len(shape.embedded), batch), weights.dtype)
            self.waves = self.signals[0][:, : -shape.features - 1].reshape(self.phases.shape)

    def forward(self, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Fill outputs [members, outputs, batch] from inputs [members or 1, features + 1, batch]."""
        signals, dropout = self.signals, self.dropout
        if self.embedding:
            signals[0][:, -inputs.shape[1] :] = inputs
            self.numbers = signals[0][:, None, self.embedded - inputs.shape[1]]
            np.multiply(self.scale, self.numbers, out=self.phases)
            self.phases += self.shift
            self.embedding.wave(self.phases, self.waves)
        else:
            signals[0] = inputs
        for below, units in enumerate(self.units[1:]):
            np.matmul(self.layers[below], signals[below], out=units)
            self.activation.apply(units)
            if dropout:
                units *= dropout[below]
        np.matmul(self.layers[-1], signals[-1], out=outputs)
        for columns, unit in self.heads:
            unit.apply(outputs[columns])

    def backward(self, outputs: np.ndarray, targets: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """The gradient [members, count] of the last forward pass's errors, each weighted by its share."""
        delta = np.subtract(outputs, targets, out=self.deltas[-1])
        delta *= shares
        for columns, unit in self.heads:
            if unit.slope:
                delta[columns] *= unit.slope(outputs[columns])
        phase_delta = self.propagate()
        for delta, signal, gradient in zip(self.deltas, self.signals, self.gradients, strict=True):
            np.matmul(delta, signal.mT, out=gradient)
        if phase_delta is not None:
            scale, shift = self.shape.scale_and_shift(self.gradient)
            np.vecdot(phase_delta, self.numbers, out=scale[..., 0])
            phase_delta.sum(axis=-1, keepdims=True, out=shift)
        return self.gradient

    def propagate(self) -> np.ndarray | None:
        """Carry the output layer's delta down. Returns the delta of the embedding's phases, if it learns."""
        deltas, slope = self.deltas, self.activation.slope
        assert slope
        for layer in range(len(deltas) - 1, 0, -1):
            delta, above, units = deltas[layer - 1], deltas[layer], self.units[layer]
            # With one unit above, a broadcast product is quicker than matmul.
            (np.multiply if above.shape[1] == 1 else np.matmul)(self.transposed[layer], above, out=delta)
            if self.dropout:
                mask = self.dropout[layer - 1]
                delta *= mask
                units = units if self.shape.activation == "relu" else units / mask.max()
            delta *= slope(units)
        if not (self.embedding and self.embedding.slope):
            return None
        phase_delta = (self.transposed[0][:, : -self.shape.features] @ deltas[0]).reshape(self.phases.shape)
        phase_delta *= self.embedding.slope(self.phases)
        return phase_delta

    def jacobian(self, delta: np.ndarray) -> np.ndarray:
        """Each row's own gradient [members, count, batch], given the output layer's delta."""
        self.deltas[-1][:] = delta
        phase_delta = self.propagate()
        parts = [
            above[:, :, None] * signal[:, None]
            for above, signal in zip(self.deltas, self.signals, strict=True)
        ]
        if self.embedding:
            learnt = np.zeros_like(self.phases) if phase_delta is None else phase_delta
            parts += [learnt * self.numbers, learnt]
        return np.concatenate([part.reshape(len(delta), -1, delta.shape[-1]) for part in parts], axis=1)
