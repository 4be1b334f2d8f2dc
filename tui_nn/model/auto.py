"""What "auto" means for a network. Every choice follows from the size and shape of the training rows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Size:
    rows: int  # that one member learns from
    features: int
    continuous: int
    outputs: int


@dataclass(frozen=True)
class Style:
    """Values for the settings that are left at "auto"."""

    embedding: str
    dropout: float
    weight_decay: float


STYLES = (
    Style("bins", 0.15, 0.02),
    Style("cosine", 0.0, 0.02),
    Style("none", 0.1, 0.02),
)


def hidden(size: Size) -> tuple[int, ...]:
    return (64, 64) if size.rows < 5000 else (128, 128)


def embedding_width(size: Size, embedding: str) -> int:
    return int(np.clip(256 // max(size.continuous, 1), 0, 16))


def batch(size: Size) -> int:
    return 128 if size.rows < 2000 else 256 if size.rows < 20000 else 512


def epochs(size: Size) -> int:
    return int(np.clip(4000 / size.rows**0.5, 4, 150))
