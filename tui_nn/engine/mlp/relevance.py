"""Learnt relevance: a soft choice among the inputs, like the scaling layer of Holzmüller et al.'s RealMLP.

The first layer is trained as a product W · diag(g), with one gain g for each input. Gains shrink unless the
error keeps asking for them, so inputs that tell nothing fade. Only the product is stored, so a trained
network has no trace of this, and no pass over the rows is added.
"""

import numpy as np

from tui_nn.engine.mlp.optimizers import Optimizer, OptimizerState
from tui_nn.engine.mlp.recipe import Recipe

BETA1 = 0.9  # the decay of the gains' mean gradient
BETA2 = 0.99  # the decay of their mean squared gradient
MIN_GAIN = 0.02  # so that a faded input can come back


def initial_gains(recipe: Recipe, members: int) -> OptimizerState:
    """The gains, all 1, and the first and second moments of their gradient."""
    zeros = np.zeros((members, 1, recipe.architecture.sizes[0]), np.float32)
    return {"relevance": zeros + 1, "pull": zeros, "pull_size": zeros[:, :, :1].copy()}


class Relevance:
    """Wraps an optimizer, which then sees W alone."""

    def __init__(self, optimizer: Optimizer) -> None:
        self.optimizer, self.recipe, self.state = optimizer, optimizer.recipe, optimizer.state
        self.layer = self._first_layer(optimizer.weights)

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        """Update W by the wrapped optimizer and then the gains, and store their product."""
        layer, layer_gradient = self.layer, self._first_layer(gradient)
        gains, first, second = (self.state[name] for name in ("relevance", "pull", "pull_size"))
        layer /= gains
        g = (layer_gradient * layer).sum(axis=1, keepdims=True)
        layer_gradient *= gains
        self.optimizer.update(gradient, rate, t)

        # Adam, but with one scale for all the gains, so that a small gradient makes a small step.
        first += (1 - BETA1) * (g - first)
        second += (1 - BETA2) * (np.square(g).mean(axis=2, keepdims=True) - second)
        step = first / (1 - BETA1**t) / (np.sqrt(second / (1 - BETA2**t)) + 1e-10)
        gains -= rate[:, :, None] * self.recipe.relevance * (step + self.recipe.fading * gains)
        np.maximum(gains, MIN_GAIN, out=gains)
        layer *= gains

    def _first_layer(self, values: np.ndarray) -> np.ndarray:
        return self.recipe.architecture.layers(values)[0][:, :, :-1]
