"""Forward and backward passes of a stack of networks. One batched matmul serves all the members.

A layer's delta is the gradient of the loss with respect to its weighted sums.
"""

import numpy as np

from tui_nn.engine.mlp.activations import ACTIVATIONS
from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.embedding import EMBEDDINGS, Embedder


def with_bias_input(x: np.ndarray) -> np.ndarray:
    """Rows [rows, features] as inputs for every member, [1, features + 1, rows]. The last input is 1."""
    inputs = np.empty((1, x.shape[1] + 1, len(x)), np.float32)
    inputs[0, :-1] = x.T
    inputs[0, -1] = 1
    return inputs


class HiddenLayer:
    """A hidden layer's buffers, [members, units + 1, batch].

    The signal ends in a row of ones, so biases need no work of their own. Activations take the whole
    buffer, that row included, because numpy is several times faster on a contiguous array.
    """

    def __init__(self, next_weights: np.ndarray, gradient: np.ndarray, batch: int) -> None:
        members, units, _ = gradient.shape
        self.next_weights = next_weights
        self.gradient = gradient
        self.signal, self.delta = np.empty((2, members, units + 1, batch), gradient.dtype)
        self.units = self.signal[:, :-1]
        self.unit_delta = self.delta[:, :-1]
        self.ones = self.signal[:, -1]
        self.ones.fill(1)
        # With one unit in the next layer, a broadcast product is quicker than matmul.
        self.product = np.multiply if next_weights.shape[1] == 1 else np.matmul
        # Dropout's factors: 0 for a dropped unit, and more than 1 for the others, to make up for it.
        self.mask: np.ndarray | None = None


class Propagation:
    """Runs batches of one size through networks whose weights an optimizer may change in place."""

    def __init__(self, architecture: Architecture, weights: np.ndarray, batch: int) -> None:
        self.gradient = np.zeros_like(weights)
        self.first_weights, *next_weights = architecture.layers(weights)
        *gradients, self.last_gradient = architecture.layers(self.gradient)
        self.hidden = [HiddenLayer(*parts, batch) for parts in zip(next_weights, gradients, strict=True)]
        self.delta = np.empty((len(weights), architecture.sizes[-1], batch), weights.dtype)
        self.activation = ACTIVATIONS[architecture.activation]
        self.heads = [
            (np.s_[:, head.columns], ACTIVATIONS[name])
            for head, name in zip(architecture.heads, architecture.output_units, strict=True)
            if name != "identity"
        ]
        self.embedder = None
        if architecture.embedded:
            embedding = EMBEDDINGS[architecture.embedding]
            self.embedder = Embedder(embedding, architecture, weights, self.gradient, batch)

    def forward(self, inputs: np.ndarray, outputs: np.ndarray) -> None:
        """Fill outputs [members, outputs, batch] from inputs [members or 1, features + 1, batch]."""
        self.inputs = self.embed(inputs)
        np.matmul(self.first_weights, self.inputs, out=self.sums(0, outputs))
        self.forward_from_first_sums(outputs)

    def embed(self, inputs: np.ndarray) -> np.ndarray:
        """What the first layer reads: the embedding's features, if there are any, and then the inputs."""
        return self.embedder.forward(inputs) if self.embedder else inputs

    def sums(self, depth: int, outputs: np.ndarray) -> np.ndarray:
        """The buffer for a layer's weighted sums. The last layer's is `outputs`."""
        return self.hidden[depth].units if depth < len(self.hidden) else outputs

    def forward_from_first_sums(self, outputs: np.ndarray) -> None:
        """The rest of the forward pass, once `sums(0, outputs)` is filled."""
        for depth, layer in enumerate(self.hidden, 1):
            self.activation.apply(layer.signal)
            if layer.mask is not None:
                layer.signal *= layer.mask
            if layer.mask is not None or not self.activation.linear:
                layer.ones.fill(1)
            np.matmul(layer.next_weights, layer.signal, out=self.sums(depth, outputs))
        for columns, activation in self.heads:
            activation.apply(outputs[columns])

    def backward(self, outputs: np.ndarray, targets: np.ndarray, loss_weights: np.ndarray) -> np.ndarray:
        """The gradient [members, weight count] of the last forward pass's weighted sum of row losses."""
        delta = np.subtract(outputs, targets, out=self.delta)
        delta *= loss_weights
        for columns, activation in self.heads:
            if activation.derivative:
                delta[columns] *= activation.derivative(outputs[columns])
        first_delta = self._backpropagate(delta)
        layer_inputs = self.inputs
        for layer in self.hidden:
            np.matmul(layer.unit_delta, layer_inputs.mT, out=layer.gradient)
            layer_inputs = layer.signal
        np.matmul(delta, layer_inputs.mT, out=self.last_gradient)
        if self.embedder:
            self.embedder.backward(self.first_weights, first_delta)
        return self.gradient

    def jacobian(self, delta: np.ndarray) -> np.ndarray:
        """Each row's own gradient [members, weight count, batch], given the output layer's delta."""
        first_delta = self._backpropagate(delta)
        deltas = [*(layer.unit_delta for layer in self.hidden), delta]
        signals = [self.inputs, *(layer.signal for layer in self.hidden)]
        parts = [above[:, :, None] * below[:, None] for above, below in zip(deltas, signals, strict=True)]
        if self.embedder:
            parts += self.embedder.jacobian(self.first_weights, first_delta)
        return np.concatenate([part.reshape(len(delta), -1, delta.shape[-1]) for part in parts], axis=1)

    def _backpropagate(self, delta: np.ndarray) -> np.ndarray:
        """Fill each hidden layer's delta from the output layer's, and return the first layer's."""
        derivative = self.activation.derivative
        assert derivative
        for layer in reversed(self.hidden):
            layer.product(layer.next_weights.mT, delta, out=layer.delta)
            signal = layer.signal
            if layer.mask is not None:
                layer.delta *= layer.mask
                if not self.activation.linear:  # The derivative needs the output from before dropout.
                    signal = signal / layer.mask.max()
            layer.delta *= derivative(signal)
            delta = layer.unit_delta
        return delta
