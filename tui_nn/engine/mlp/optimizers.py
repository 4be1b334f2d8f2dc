"""Optimizers that need only the gradient. Arrays are [members, weight count]; rates are [members, 1]."""

from typing import ClassVar

import numpy as np

from tui_nn.engine.mlp.recipe import Recipe

OptimizerState = dict[str, np.ndarray]


class Optimizer:
    """Updates weights in place. It is made anew for each round, so all that must last is in `state`."""

    RATE: ClassVar[float]  # the default learning rate
    INITIAL_STATE: ClassVar[dict[str, float]]  # the first value of each array with an entry for each weight
    INITIAL_SCALARS: ClassVar[dict[str, float]] = {}  # likewise, with one entry for each member
    MINI_BATCHES: ClassVar[bool] = False  # whether it also works on less than the full batch
    STEERABLE: ClassVar[tuple[str, ...]] = ("rate", "momentum")  # what a user can change while it trains

    def __init__(self, recipe: Recipe, weights: np.ndarray, state: OptimizerState) -> None:
        self.recipe, self.weights, self.state = recipe, weights, state

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        """Make update number t, counted from 1. The gradient may be overwritten."""
        raise NotImplementedError


class Momentum(Optimizer):
    """Gradient descent with classical momentum."""

    RATE = 0.01
    INITIAL_STATE: ClassVar = {"step": 0}
    MINI_BATCHES = True

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        step = self.state["step"]
        step *= self.recipe.momentum
        gradient *= rate
        step -= gradient
        self.weights += step


class Adam(Optimizer):
    """Kingma and Ba 2015, with decoupled weight decay. Moments are kept as sums, which saves work."""

    RATE = 0.001
    INITIAL_STATE: ClassVar = {"first": 0, "second": 0}
    MINI_BATCHES = True
    BETA2 = 0.999
    EPSILON = 1e-8

    def __init__(self, recipe: Recipe, weights: np.ndarray, state: OptimizerState) -> None:
        super().__init__(recipe, weights, state)
        # They are arrays because numpy converts a Python number anew on every call.
        constants = recipe.momentum, self.BETA2, self.EPSILON / (1 - self.BETA2) ** 0.5
        self.beta1, self.beta2, self.epsilon = (np.array(value, np.float32) for value in constants)

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        self.decay(rate)
        self.adapt(self.weights, gradient, self.state["first"], self.state["second"], rate, t)

    def decay(self, rate: np.ndarray) -> None:
        """Shrink the layers' weights, but not the embedding's."""
        if self.recipe.weight_decay:
            self.weights[:, : self.recipe.architecture.ends[-1]] *= 1 - rate * self.recipe.weight_decay

    def adapt(
        self,
        weights: np.ndarray,
        g: np.ndarray,
        first: np.ndarray,
        second: np.ndarray,
        rate: np.ndarray,
        t: int,
    ) -> None:
        """Adam's step, in place. The gradient `g` is overwritten, to save allocating arrays."""
        first *= self.beta1
        first += g
        g *= g
        second *= self.beta2
        second += g
        np.sqrt(second, out=g)
        g += self.epsilon
        np.divide(first, g, out=g)
        beta1, beta2 = self.recipe.momentum, self.BETA2
        bias_correction = (1 - beta1) / (1 - beta1**t) * ((1 - beta2**t) / (1 - beta2)) ** 0.5
        g *= rate * bias_correction
        weights -= g


class Muon(Adam):
    """Jordan et al. 2024: hidden layers follow their orthogonalised momentum, and the rest follow Adam."""

    RATE = 0.02
    BETA2 = 0.99
    ADAM_RATE_FRACTION = 0.2
    # A Newton-Schulz step is x ← (A + B G + C G²) x, with G = xxᵀ.
    A, B, C = 3.4445, -4.7750, 2.0315

    def __init__(self, recipe: Recipe, weights: np.ndarray, state: OptimizerState) -> None:
        super().__init__(recipe, weights, state)
        split = [0, *recipe.architecture.ends][-2]  # where the output layer starts
        self.hidden, self.rest = np.s_[:, :split], np.s_[:, split:]
        self.layers = recipe.architecture.layers(weights)[:-1]

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        self.decay(rate)
        first, second, rest = self.state["first"], self.state["second"], self.rest
        self.adapt(
            self.weights[rest], gradient[rest], first[rest], second[rest], rate * self.ADAM_RATE_FRACTION, t
        )
        momentum, direction = first[self.hidden], gradient[self.hidden]
        momentum *= self.beta1
        momentum += direction
        direction += self.beta1 * momentum  # Nesterov's look ahead
        for layer, step in zip(self.layers, self.recipe.architecture.layers(gradient), strict=False):
            flat = step.reshape(len(step), -1)
            step /= np.sqrt(np.vecdot(flat, flat) + 1e-30)[:, None, None]
            step = self.orthogonalised(step)
            step *= rate[:, :, None]
            layer -= step

    def orthogonalised(self, x: np.ndarray) -> np.ndarray:
        """Draw the singular values of matrices of unit norm towards 1, by Newton-Schulz steps."""
        if x.shape[1] > x.shape[2]:
            return self.orthogonalised(x.mT).mT
        for _ in range(self.recipe.newton_steps):
            gram = x @ x.mT
            factor = gram @ gram
            factor *= self.C
            gram *= self.B
            factor += gram
            diagonal = factor.reshape(len(x), -1)[:, :: x.shape[1] + 1]
            diagonal += self.A
            x = factor @ x
        return x


class SuperSab(Optimizer):
    """Tollenaere 1990: each weight's rate grows while its gradient keeps its sign."""

    RATE = 0.2
    INITIAL_STATE: ClassVar = {"gain": 1, "step": 0, "gradient": 0}
    UP = 1.05
    DOWN = 0.5
    MAX_RATE = 10

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        gain, step, last = self.state.values()
        agreement = np.sign(gradient) * np.sign(last)
        gain[agreement > 0] *= self.UP
        gain[agreement < 0] *= self.DOWN
        np.clip(gain, 1e-6, self.MAX_RATE / rate, out=gain)
        step[agreement < 0] = 0
        step[:] = self.recipe.momentum * step - rate * gain * gradient
        last[:] = gradient
        self.weights += step


class RProp(Optimizer):
    """Riedmiller and Braun 1993: only the gradient's sign counts. The rate is the first step."""

    RATE = 1e-4
    INITIAL_STATE: ClassVar = {"gain": 1, "sign": 0}
    STEERABLE = ("rate",)
    UP = 1.2
    DOWN = 0.5
    MIN_STEP = 1e-6
    MAX_STEP = 1.0

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        gain, sign = self.state.values()
        agreement = np.sign(gradient) * sign
        gain[agreement > 0] *= self.UP
        gain[agreement < 0] *= self.DOWN
        np.clip(gain, self.MIN_STEP / rate, self.MAX_STEP / rate, out=gain)
        sign[:] = np.where(agreement < 0, 0, np.sign(gradient))  # after an overshoot, sit out one step
        self.weights -= rate * gain * sign


class QuickProp(Optimizer):
    """Fahlman 1988: each weight jumps to the bottom of the parabola through its last two gradients."""

    RATE = 0.55
    INITIAL_STATE: ClassVar = {"step": 0, "gradient": 0}
    STEERABLE = ("rate",)
    DECAY = 1e-4
    GROWTH = 1.75  # A step is at most this many times the last.

    def update(self, gradient: np.ndarray, rate: np.ndarray, t: int) -> None:
        step, last = self.state.values()
        gradient = gradient + self.DECAY * self.weights
        downhill = gradient * step <= 0
        too_far = downhill & (np.abs(gradient) >= self.GROWTH / (1 + self.GROWTH) * np.abs(last))
        growth = np.where(too_far, self.GROWTH, np.nan_to_num(gradient / (last - gradient)))
        step[:] = np.clip(growth, -self.GROWTH, self.GROWTH) * step - downhill * rate * gradient
        last[:] = gradient
        self.weights += step
