"""Embeddings give each number input a few features of its own: wave(scale · x + shift).

See Gorishniy, Rubachev and Babenko 2022, "On Embeddings for Numerical Features in Tabular Deep Learning".
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

FREQUENCY = 0.7  # the spread of the cosines' first frequencies

Start = Callable[[np.ndarray, int, np.random.Generator], tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Embedding:
    start: Start  # (sorted sample [rows, inputs], width, random) to scale and shift, [width, inputs]
    wave: Callable[[np.ndarray, np.ndarray], object]  # (z, out)
    slope: Callable[[np.ndarray], np.ndarray] | None = None  # from z; None keeps scale and shift fixed


def quantile_ramps(
    sample: np.ndarray, width: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Ramps from −1 to 1 between neighbouring quantiles, which differ a little from member to member."""
    scale, shift = np.zeros((2, width, sample.shape[1]))
    for index, column in enumerate(sample.T):
        # Half by rows and half by distinct values, so that a common value does not take all the edges.
        distinct = np.unique(column)
        levels = np.sort(np.concatenate([column, np.resize(distinct, len(column))]))
        places = np.clip(np.arange(width + 1) + np.pad(random.uniform(-0.4, 0.4, width - 1), 1), 0, width)
        edges = np.unique(levels[np.round(places / width * (len(levels) - 1)).astype(int)]).astype(float)
        gaps = np.maximum(np.diff(edges), 1e-3)
        scale[: len(gaps), index] = 2 / gaps
        shift[: len(gaps), index] = -(edges[1:] + edges[:-1]) / gaps
    return scale, shift


def random_waves(
    sample: np.ndarray, width: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    size = (width, sample.shape[1])
    return random.normal(0, FREQUENCY, size), random.uniform(-np.pi, np.pi, size)


EMBEDDINGS = {
    "bins": Embedding(quantile_ramps, lambda z, out: z.clip(-1, 1, out=out)),
    "cosine": Embedding(random_waves, np.cos, lambda z: -np.sin(z)),
}
