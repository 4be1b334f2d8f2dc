"""Activation functions and their losses. They work in place on [..., units, rows]."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

# They are arrays because numpy converts a Python number anew on every call.
ZERO, HALF, ONE = (np.array(value, np.float32) for value in (0, 0.5, 1))
MIN_LOGIT = -30  # It keeps probabilities above the subnormal numbers, which are slow.


@lru_cache(maxsize=32)
def _filled(shape: tuple[int, ...], value: float) -> np.ndarray:
    """A constant array, since numpy takes a maximum with one nearly three times as fast as with a number."""
    return np.full(shape, value, np.float32)


def identity(z: np.ndarray) -> None:
    """z."""
    pass


def relu(z: np.ndarray) -> None:
    """max(z, 0)."""
    np.maximum(z, _filled(z.shape, 0), out=z)


def elu(z: np.ndarray) -> None:
    """z above 0, and exp(z) − 1 below."""
    below = np.minimum(z, _filled(z.shape, 0))
    np.exp(below, out=below)
    below -= ONE
    np.maximum(z, below, out=z)


def tanh(z: np.ndarray) -> None:
    """The hyperbolic tangent."""
    np.tanh(z, out=z)


def sigmoid(z: np.ndarray) -> None:
    """1 / (1 + exp(−z))."""
    np.negative(z, out=z)
    np.exp(z, out=z)
    z += ONE
    np.divide(ONE, z, out=z)


def softmax(z: np.ndarray) -> None:
    """Probabilities over the units, in proportion to exp(z)."""
    z -= z.max(axis=-2, keepdims=True)
    np.maximum(z, _filled(z.shape[-2:], MIN_LOGIT), out=z)
    np.exp(z, out=z)
    z /= z.sum(axis=-2, keepdims=True)


@dataclass(frozen=True)
class Activation:
    """An activation function and its derivative."""

    apply: Callable[[np.ndarray], None]
    # The derivative, from the unit's output. None where the error's gradient is just output − target.
    derivative: Callable[[np.ndarray], np.ndarray] | None = None
    # It is the identity above 0, so it leaves the bias input at 1, and scaling leaves its derivative alone.
    linear: bool = False


ACTIVATIONS = {
    "identity": Activation(identity),
    "softmax": Activation(softmax),
    "relu": Activation(relu, lambda a: a > ZERO, linear=True),
    "elu": Activation(elu, lambda a: np.minimum(a + ONE, _filled(a.shape, 1))),
    "tanh": Activation(tanh, lambda a: ONE - a * a),
    "sigmoid": Activation(sigmoid, lambda a: a - a * a),
}


def row_errors(activation: str, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Cross-entropy under softmax, else half the squared error: [..., outputs, rows] to [..., rows]."""
    if activation == "softmax":
        return -(targets * np.log(outputs)).sum(axis=-2)
    return HALF * np.square(outputs - targets).sum(axis=-2)
