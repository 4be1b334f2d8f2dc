"""Full-batch optimizers that try a step, and keep it only if the error falls."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tui_nn.engine.mlp.objective import Objective
from tui_nn.engine.mlp.optimizers import Optimizer

MAX_TRIALS = 30


@dataclass
class Point:
    error: np.ndarray  # [members]
    gradient: np.ndarray  # [members, count]


class TrialStepOptimizer(Optimizer):
    """Its memory may also hold one number per member, as SCALARS says."""

    INITIAL_SCALARS: ClassVar[dict[str, float]] = {}

    def descend(
        self, objective: Objective, here: Point, rate: np.ndarray, t: int, active: np.ndarray
    ) -> np.ndarray:
        """Move each active member, and `here` with it, one accepted step. Returns those that found none."""
        self.prepare(objective, here, t)
        pending = active.copy()
        for _ in range(MAX_TRIALS):
            step = self.propose(here, rate).astype(np.float32)
            there = Point(*objective.error_and_gradient(self.weights + step))
            kept = pending & (there.error < here.error)
            self.review(here, there, step, kept, pending & ~kept)
            self.weights[kept] += step[kept]
            here.error[kept], here.gradient[kept] = there.error[kept], there.gradient[kept]
            pending &= ~kept
            if not pending.any():
                break
        return pending

    def prepare(self, objective: Objective, here: Point, t: int) -> None:
        """Work out what all the trials from this point share."""

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        raise NotImplementedError


class BatchMomentum(TrialStepOptimizer):
    """A rejected step halves the rate and loses its momentum."""

    RATE = 0.4
    INITIAL_STATE: ClassVar = {"step": 0}
    INITIAL_SCALARS: ClassVar = {"gain": 1}

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        return self.recipe.momentum * self.state["step"] - self.state["gain"] * rate * here.gradient

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        self.state["step"][kept] = step[kept]
        self.state["step"][rejected] = 0
        self.state["gain"][rejected] /= 2


class ScaledConjugateGradient(TrialStepOptimizer):
    """Møller 1993, in his symbols: direction p, with mu = −p·g and delta the damped curvature along it."""

    RATE = 1.0
    STEERABLE = ()  # the step follows from the curvature
    INITIAL_STATE: ClassVar = {"p": 0}
    INITIAL_SCALARS: ClassVar = {"lambda": 5e-7}
    SIGMA = 5e-5

    def prepare(self, objective: Objective, here: Point, t: int) -> None:
        p = self.state["p"]
        restart = (dot(p, here.gradient)[:, 0] >= 0) | ((t - 1) % p.shape[1] == 0)
        p[restart] = -here.gradient[restart]
        self.mu, self.length = -dot(p, here.gradient), dot(p, p)
        sigma = self.SIGMA / np.sqrt(self.length)
        _, nearby = objective.error_and_gradient(self.weights + (sigma * p).astype(np.float32))
        self.curvature = dot(p, nearby - here.gradient) / sigma
        damping = self.state["lambda"]
        concave = self.curvature + damping * self.length <= 0
        damping[concave] = (-2 * self.curvature / self.length)[concave]

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        self.delta = self.curvature + self.state["lambda"] * self.length
        return self.mu / self.delta * self.state["p"]

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        p, damping = self.state["p"], self.state["lambda"]
        fall = np.nan_to_num(here.error - there.error, nan=-1.0, neginf=-1.0)[:, None]
        comparison = 2 * self.delta * fall / self.mu**2
        tried = (kept | rejected)[:, None]
        damping[tried & (comparison >= 0.75)] /= 4
        damping += np.where(tried & (comparison < 0.25), self.delta * (1 - comparison) / self.length, 0)
        beta = dot(there.gradient, there.gradient - here.gradient) / self.mu
        p[kept] = (beta * p - there.gradient)[kept]


class LevenbergMarquardt(TrialStepOptimizer):
    """Solves (JᵀJ + damping · I) step = −gradient. The rate is the first damping."""

    RATE = 0.01
    STEERABLE = ("rate",)
    INITIAL_STATE: ClassVar = {}
    INITIAL_SCALARS: ClassVar = {"gain": 1}
    MAX_WEIGHTS = 1500

    def prepare(self, objective: Objective, here: Point, t: int) -> None:
        self.curvature = np.nan_to_num(objective.curvature(self.weights))

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        damping = (self.state["gain"] * rate).clip(1e-8)[:, :, None] * np.eye(self.weights.shape[1])
        return -np.linalg.solve(self.curvature + damping, here.gradient[:, :, None])[:, :, 0]

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        gain = self.state["gain"]
        gain[kept] = np.maximum(gain[kept] / 10, 1e-8)
        gain[rejected] *= 10


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=1, keepdims=True, dtype=float)
