"""Embeddings give each number input a few features of its own: wave(scale · x + shift).

See Gorishniy, Rubachev and Babenko 2022, "On Embeddings for Numerical Features in Tabular Deep Learning".
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_nn.engine.mlp.architecture import Architecture

Start = Callable[[np.ndarray, int, float, np.random.Generator], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Embedding:
    """A kind of embedding: how its scales and shifts start, and the function applied after them."""

    start: Start  # (sample [rows, inputs], width, frequency, random) to scale and shift, [width, inputs]
    wave: Callable[[np.ndarray, np.ndarray], object]  # (z, out)
    derivative: Callable[[np.ndarray], np.ndarray] | None = None  # from z; None keeps scale and shift fixed


def quantile_ramps(
    sample: np.ndarray, width: int, frequency: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Ramps from −1 to 1 between neighbouring quantiles, which differ a little from member to member."""
    scale, shift = np.zeros((2, width, sample.shape[1]))
    for index, column in enumerate(sample.T):
        # Half by rows and half by distinct values, so that a common value does not take all the edges.
        distinct = np.unique(column)
        levels = np.sort(np.concatenate([column, np.resize(distinct, len(column))]))
        jitter = np.pad(random.uniform(-0.4, 0.4, width - 1), 1)  # The outer edges stay put.
        positions = np.clip(np.arange(width + 1) + jitter, 0, width)
        edges = np.unique(levels[np.round(positions / width * (len(levels) - 1)).astype(int)]).astype(float)
        gaps = np.maximum(np.diff(edges), 1e-3)
        scale[: len(gaps), index] = 2 / gaps
        shift[: len(gaps), index] = -(edges[1:] + edges[:-1]) / gaps
    return scale, shift


def random_waves(
    sample: np.ndarray, width: int, frequency: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Cosines of random phase. `frequency` is the standard deviation of their initial frequencies."""
    size = (width, sample.shape[1])
    return random.normal(0, frequency, size), random.uniform(-np.pi, np.pi, size)


EMBEDDINGS = {
    "bins": Embedding(quantile_ramps, lambda z, out: z.clip(-1, 1, out=out)),
    "cosine": Embedding(random_waves, np.cos, lambda z: -np.sin(z)),
}


class Embedder:
    """An embedding's buffers for batches of one size. Phases are [members, width, embedded, batch]."""

    def __init__(
        self,
        embedding: Embedding,
        architecture: Architecture,
        weights: np.ndarray,
        gradient: np.ndarray,
        batch: int,
    ) -> None:
        self.embedding, self.embedded = embedding, np.array(architecture.embedded)
        self.scale, self.shift = architecture.scale_and_shift(weights)
        self.scale_gradient, self.shift_gradient = architecture.scale_and_shift(gradient)
        self.phases = np.empty((len(weights), architecture.width, len(self.embedded), batch), weights.dtype)
        self.count = architecture.width * len(self.embedded)
        self.signal = np.empty((len(weights), architecture.sizes[0] + 1, batch), weights.dtype)
        self.waves = self.signal[:, : self.count].reshape(self.phases.shape)
        self.plain = self.signal[:, self.count :]

    def forward(self, inputs: np.ndarray) -> np.ndarray:
        """The waves, followed by the inputs themselves."""
        self.plain[:] = inputs
        self.numbers = self.plain.take(self.embedded, axis=1)[:, None]
        np.multiply(self.scale, self.numbers, out=self.phases)
        self.phases += self.shift
        self.embedding.wave(self.phases, self.waves)
        return self.signal

    def backward(self, layer: np.ndarray, delta: np.ndarray) -> None:
        """Fill in the gradient of scale and shift, from the first layer's weights and delta."""
        if self.embedding.derivative:
            phase_delta = self._phase_delta(layer, delta)
            np.vecdot(phase_delta, self.numbers, out=self.scale_gradient[..., 0])
            phase_delta.sum(axis=-1, keepdims=True, out=self.shift_gradient)

    def jacobian(self, layer: np.ndarray, delta: np.ndarray) -> list[np.ndarray]:
        """Each row's own gradient of scale and of shift."""
        phase_delta = self._phase_delta(layer, delta)
        return [phase_delta * self.numbers, phase_delta]

    def _phase_delta(self, layer: np.ndarray, delta: np.ndarray) -> np.ndarray:
        phase_delta = (layer[:, :, : self.count].mT @ delta).reshape(self.phases.shape)
        phase_delta *= self.embedding.derivative(self.phases) if self.embedding.derivative else 0
        return phase_delta
