"""Forward and backward passes of a stack of networks. One batched matmul serves all the members."""

import numpy as np

from tui_nn.engine.mlp.activations import ACTIVATIONS
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.embedding import EMBEDDINGS, Embedder


class HiddenLayer:
    """A hidden layer's buffers, [members, units + 1, batch].

    The signal ends in a row of ones, so biases need no work of their own. Unit functions take the whole
    buffer, that row included, because numpy is several times faster on a contiguous array.
    """

    def __init__(self, weights: np.ndarray, above: np.ndarray, gradient: np.ndarray, batch: int) -> None:
        members, units, _ = weights.shape
        self.weights, self.gradient, self.from_above = weights, gradient, above.mT
        self.signal, self.delta = np.empty((2, members, units + 1, batch), weights.dtype)
        self.units, self.ones, self.unit_delta = self.signal[:, :-1], self.signal[:, -1], self.delta[:, :-1]
        self.ones.fill(1)
        # With one unit above, a broadcast product is quicker than matmul.
        self.product = np.multiply if above.shape[1] == 1 else np.matmul
        self.mask: np.ndarray | None = None  # of dropout: 0, or the factor that makes up for those dropped


class Propagation:
    """Buffers for batches of one size, on weights that others change in place."""

    def __init__(self, architecture: Architecture, weights: np.ndarray, batch: int) -> None:
        self.gradient = np.zeros_like(weights)
        layers, gradients = architecture.layers(weights), architecture.layers(self.gradient)
        self.hidden = [
            HiddenLayer(*parts, batch) for parts in zip(layers, layers[1:], gradients, strict=False)
        ]
        self.first, self.last, self.last_gradient = layers[0], layers[-1], gradients[-1]
        self.delta = np.empty((len(weights), architecture.sizes[-1], batch), weights.dtype)
        self.unit = ACTIVATIONS[architecture.activation]
        self.heads = [
            (np.s_[:, head.columns], ACTIVATIONS[unit])
            for head, unit in zip(architecture.heads, architecture.output_units, strict=True)
            if unit != "identity"
        ]
        self.embedder = None
        if architecture.embedded:
            self.embedder = Embedder(
                EMBEDDINGS[architecture.embedding], architecture, weights, self.gradient, batch
            )

    def forward(self, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Fill outputs [members, outputs, batch] from inputs [members or 1, features + 1, batch]."""
        signal = self.inputs = self.embedder.forward(inputs) if self.embedder else inputs
        for layer in self.hidden:
            np.matmul(layer.weights, signal, out=layer.units)
            signal = layer.signal
            self.unit.apply(signal)
            if layer.mask is not None:
                signal *= layer.mask
            if layer.mask is not None or not self.unit.linear:
                layer.ones.fill(1)
        np.matmul(self.last, signal, out=outputs)
        for columns, unit in self.heads:
            unit.apply(outputs[columns])

    def backward(self, outputs: np.ndarray, targets: np.ndarray, loss_weights: np.ndarray) -> np.ndarray:
        """The gradient [members, count] of the last forward pass's errors, each weighted by its share."""
        delta = np.subtract(outputs, targets, out=self.delta)
        delta *= loss_weights
        for columns, unit in self.heads:
            if unit.derivative:
                delta[columns] *= unit.derivative(outputs[columns])
        first_delta, below = self._propagate(delta), self.inputs
        for layer in self.hidden:
            np.matmul(layer.unit_delta, below.mT, out=layer.gradient)
            below = layer.signal
        np.matmul(delta, below.mT, out=self.last_gradient)
        if self.embedder:
            self.embedder.backward(self.first, first_delta)
        return self.gradient

    def jacobian(self, delta: np.ndarray) -> np.ndarray:
        """Each row's own gradient [members, count, batch], given the output layer's delta."""
        first_delta = self._propagate(delta)
        deltas = [*(layer.unit_delta for layer in self.hidden), delta]
        signals = [self.inputs, *(layer.signal for layer in self.hidden)]
        parts = [above[:, :, None] * below[:, None] for above, below in zip(deltas, signals, strict=True)]
        if self.embedder:
            parts += self.embedder.jacobian(self.first, first_delta)
        return np.concatenate([part.reshape(len(delta), -1, delta.shape[-1]) for part in parts], axis=1)

    def _propagate(self, delta: np.ndarray) -> np.ndarray:
        """Carry the output layer's delta down, and return the first layer's."""
        derivative = self.unit.derivative
        assert derivative
        for layer in reversed(self.hidden):
            whole, signal = layer.product(layer.from_above, delta, out=layer.delta), layer.signal
            if layer.mask is not None:
                whole *= layer.mask
                signal = signal if self.unit.linear else signal / layer.mask.max()
            whole *= derivative(signal)
            delta = layer.unit_delta
        return delta
