"""Full-batch optimizers that try a step, and keep it only if the error falls."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tui_nn.engine.mlp.objective import Objective
from tui_nn.engine.mlp.optimizers import Optimizer

# A member that finds no better point in this many trials has converged.
MAX_TRIALS = 30


@dataclass
class Point:
    """The error and its gradient at some weights."""

    error: np.ndarray  # [members]
    gradient: np.ndarray  # [members, weight count]


class TrialStepOptimizer(Optimizer):
    """Proposes steps until one lowers the error. A subclass fills in `propose` and `adapt`."""

    def descend(
        self, objective: Objective, current: Point, rate: np.ndarray, t: int, active: np.ndarray
    ) -> np.ndarray:
        """Move each active member, and `current` with it, one step. Returns those that found none."""
        self.prepare(objective, current, t)
        pending = active.copy()
        for _ in range(MAX_TRIALS):
            step = self.propose(current, rate).astype(np.float32)
            trial = Point(*objective.error_and_gradient(self.weights + step))
            accepted = pending & (trial.error < current.error)
            self.adapt(current, trial, step, accepted, pending & ~accepted)
            self.weights[accepted] += step[accepted]
            current.error[accepted], current.gradient[accepted] = (
                trial.error[accepted],
                trial.gradient[accepted],
            )
            pending &= ~accepted
            if not pending.any():
                break
        return pending

    def prepare(self, objective: Objective, current: Point, t: int) -> None:
        """Work out what all the trials from this point share."""

    def propose(self, current: Point, rate: np.ndarray) -> np.ndarray:
        """The step to try, [members, weight count]."""
        raise NotImplementedError

    def adapt(
        self, current: Point, trial: Point, step: np.ndarray, accepted: np.ndarray, rejected: np.ndarray
    ) -> None:
        """Update the state, given which members accepted the step and which rejected it."""
        raise NotImplementedError


class BatchMomentum(TrialStepOptimizer):
    """Full-batch descent with momentum. A rejected step halves the rate and loses its momentum."""

    RATE = 0.4
    INITIAL_STATE: ClassVar = {"step": 0}
    INITIAL_SCALARS: ClassVar = {"gain": 1}

    def propose(self, current: Point, rate: np.ndarray) -> np.ndarray:
        return self.recipe.momentum * self.state["step"] - self.state["gain"] * rate * current.gradient

    def adapt(
        self, current: Point, trial: Point, step: np.ndarray, accepted: np.ndarray, rejected: np.ndarray
    ) -> None:
        self.state["step"][accepted] = step[accepted]
        self.state["step"][rejected] = 0
        self.state["gain"][rejected] /= 2


class ScaledConjugateGradient(TrialStepOptimizer):
    """Møller 1993, in his symbols: direction p, with mu = −p·g and delta the damped curvature along it."""

    RATE = 1.0
    STEERABLE = ()  # the step follows from the curvature
    INITIAL_STATE: ClassVar = {"p": 0}
    INITIAL_SCALARS: ClassVar = {"lambda": 5e-7}
    SIGMA = 5e-5

    def prepare(self, objective: Objective, current: Point, t: int) -> None:
        p = self.state["p"]
        restart = (dot(p, current.gradient)[:, 0] >= 0) | ((t - 1) % p.shape[1] == 0)
        p[restart] = -current.gradient[restart]
        self.mu, self.length = -dot(p, current.gradient), dot(p, p)
        sigma = self.SIGMA / np.sqrt(self.length)
        _, nearby = objective.error_and_gradient(self.weights + (sigma * p).astype(np.float32))
        self.curvature = dot(p, nearby - current.gradient) / sigma
        damping = self.state["lambda"]
        concave = self.curvature + damping * self.length <= 0
        damping[concave] = (-2 * self.curvature / self.length)[concave]

    def propose(self, current: Point, rate: np.ndarray) -> np.ndarray:
        self.delta = self.curvature + self.state["lambda"] * self.length
        return self.mu / self.delta * self.state["p"]

    def adapt(
        self, current: Point, trial: Point, step: np.ndarray, accepted: np.ndarray, rejected: np.ndarray
    ) -> None:
        p, damping = self.state["p"], self.state["lambda"]
        fall = np.nan_to_num(current.error - trial.error, nan=-1.0, neginf=-1.0)[:, None]
        comparison = 2 * self.delta * fall / self.mu**2
        tried = (accepted | rejected)[:, None]
        damping[tried & (comparison >= 0.75)] /= 4
        damping += np.where(tried & (comparison < 0.25), self.delta * (1 - comparison) / self.length, 0)
        beta = dot(trial.gradient, trial.gradient - current.gradient) / self.mu
        p[accepted] = (beta * p - trial.gradient)[accepted]


class LevenbergMarquardt(TrialStepOptimizer):
    """Solves (JᵀJ + damping · I) step = −gradient. The rate is the first damping."""

    RATE = 0.01
    STEERABLE = ("rate",)
    INITIAL_STATE: ClassVar = {}
    INITIAL_SCALARS: ClassVar = {"gain": 1}
    MAX_WEIGHTS = 1500

    def prepare(self, objective: Objective, current: Point, t: int) -> None:
        self.curvature = np.nan_to_num(objective.curvature(self.weights))

    def propose(self, current: Point, rate: np.ndarray) -> np.ndarray:
        damping = (self.state["gain"] * rate).clip(1e-8)[:, :, None] * np.eye(self.weights.shape[1])
        return -np.linalg.solve(self.curvature + damping, current.gradient[:, :, None])[:, :, 0]

    def adapt(
        self, current: Point, trial: Point, step: np.ndarray, accepted: np.ndarray, rejected: np.ndarray
    ) -> None:
        gain = self.state["gain"]
        gain[accepted] = np.maximum(gain[accepted] / 10, 1e-8)
        gain[rejected] *= 10


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each member's dot product in double precision, [members, 1]."""
    return (a * b).sum(axis=1, keepdims=True, dtype=float)
