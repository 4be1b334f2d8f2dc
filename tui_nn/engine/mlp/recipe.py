"""How a group of networks learns, with every automatic choice already made."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture
from tui_nn.engine.mlp.embedding import EMBEDDINGS
from tui_nn.records import stored

# The fraction of the "decay" schedule over which the rate rises from zero.
WARM_UP = 0.05


@stored("Recipe", architecture="shape")
@dataclass(frozen=True)
class Recipe:
    """An architecture and the hyperparameters that train it."""

    architecture: Architecture
    optimizer: str
    batch: int | None  # None is the full batch
    rate: float
    momentum: float = 0.9
    weight_decay: float = 0.0
    dropout: float = 0.0
    relevance: float = 0.0  # how fast the inputs' gains move, as a multiple of the rate
    fading: float = 0.0  # the weight decay of those gains
    schedule: str = "constant"
    schedule_epochs: float = 1.0
    final_rate: float = 0.0
    newton_steps: int = 3  # Muon's orthogonalizing steps; fewer leave the update closer to the gradient
    keep: str = "last"  # which weights go into the model, as in stopping.keep
    frequency: float = 0.7  # the spread of a cosine embedding's initial frequencies
    swap_noise: float = 0.0  # the fraction of a batch's inputs that are replaced by another row's

    def rates(self, epochs: np.ndarray) -> np.ndarray:
        """The learning rate at these fractional epochs."""
        done = np.minimum(epochs / self.schedule_epochs, 1)
        if self.schedule == "decay":
            return self.rate * np.minimum(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        if self.schedule == "falling":
            return self.rate * min(self.final_rate / self.rate, 1) ** done
        return np.full(len(epochs), self.rate)

    def initial_weights(self, sample: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """One member's weights, by Glorot's rule. `sample` is some of its rows, [rows, features]."""
        architecture = self.architecture
        weights = np.zeros((1, architecture.weight_count), np.float32)
        for layer in architecture.layers(weights):
            bound = np.sqrt(6 / (sum(layer.shape[1:]) - 1))
            layer[:] = random.uniform(-bound, bound, layer.shape)
        if architecture.embedded:
            numbers = sample[:, architecture.embedded]
            start = EMBEDDINGS[architecture.embedding].start(
                numbers, architecture.width, self.frequency, random
            )
            for view, values in zip(architecture.scale_and_shift(weights), start, strict=True):
                view[0, :, :, 0] = values
        return weights[0]
