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


class Trying(Optimizer):
    """Its memory may also hold one number per member, as SCALARS says."""

    SCALARS: ClassVar[dict[str, float]] = {}

    def descend(
        self, objective: Objective, here: Point, rate: np.ndarray, t: int, active: np.ndarray
    ) -> np.ndarray:
        """Move each active member, and `here` with it, one accepted step. Returns those that found none."""
        self.survey(objective, here, t)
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

    def survey(self, objective: Objective, here: Point, t: int) -> None:
        """Work out what all the trials from this point share."""

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        raise NotImplementedError


class BatchMomentum(Trying):
    """A rejected step halves the rate and loses its momentum."""

    RATE = 0.4
    MEMORY: ClassVar = {"step": 0}
    SCALARS: ClassVar = {"gain": 1}

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        return self.recipe.momentum * self.memory["step"] - self.memory["gain"] * rate * here.gradient

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        self.memory["step"][kept] = step[kept]
        self.memory["step"][rejected] = 0
        self.memory["gain"][rejected] /= 2


class ScaledConjugateGradient(Trying):
    """Møller 1993, in his symbols: direction p, with mu = −p·g and delta the damped curvature along it."""

    RATE = 1.0
    USES = ()  # the step follows from the curvature
    MEMORY: ClassVar = {"p": 0}
    SCALARS: ClassVar = {"lambda": 5e-7}
    SIGMA = 5e-5

    def survey(self, objective: Objective, here: Point, t: int) -> None:
        p = self.memory["p"]
        restart = (dot(p, here.gradient)[:, 0] >= 0) | ((t - 1) % p.shape[1] == 0)
        p[restart] = -here.gradient[restart]
        self.mu, self.length = -dot(p, here.gradient), dot(p, p)
        sigma = self.SIGMA / np.sqrt(self.length)
        _, nearby = objective.error_and_gradient(self.weights + (sigma * p).astype(np.float32))
        self.curvature = dot(p, nearby - here.gradient) / sigma
        damping = self.memory["lambda"]
        concave = self.curvature + damping * self.length <= 0
        damping[concave] = (-2 * self.curvature / self.length)[concave]

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        self.delta = self.curvature + self.memory["lambda"] * self.length
        return self.mu / self.delta * self.memory["p"]

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        p, damping = self.memory["p"], self.memory["lambda"]
        fall = np.nan_to_num(here.error - there.error, nan=-1.0, neginf=-1.0)[:, None]
        comparison = 2 * self.delta * fall / self.mu**2
        tried = (kept | rejected)[:, None]
        damping[tried & (comparison >= 0.75)] /= 4
        damping += np.where(tried & (comparison < 0.25), self.delta * (1 - comparison) / self.length, 0)
        beta = dot(there.gradient, there.gradient - here.gradient) / self.mu
        p[kept] = (beta * p - there.gradient)[kept]


class LevenbergMarquardt(Trying):
    """Solves (JᵀJ + damping · I) step = −gradient. The rate is the first damping."""

    RATE = 0.01
    USES = ("rate",)
    MEMORY: ClassVar = {}
    SCALARS: ClassVar = {"gain": 1}
    MAX_WEIGHTS = 1500

    def survey(self, objective: Objective, here: Point, t: int) -> None:
        self.curvature = np.nan_to_num(objective.curvature(self.weights))

    def propose(self, here: Point, rate: np.ndarray) -> np.ndarray:
        damping = (self.memory["gain"] * rate).clip(1e-8)[:, :, None] * np.eye(self.weights.shape[1])
        return -np.linalg.solve(self.curvature + damping, here.gradient[:, :, None])[:, :, 0]

    def review(
        self, here: Point, there: Point, step: np.ndarray, kept: np.ndarray, rejected: np.ndarray
    ) -> None:
        gain = self.memory["gain"]
        gain[kept] = np.maximum(gain[kept] / 10, 1e-8)
        gain[rejected] *= 10


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=1, keepdims=True, dtype=float)
