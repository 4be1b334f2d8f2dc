"""The unit of work: a group of members advances by some steps. It is the same for MLP and SFAM."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.stopping import EarlyStopping


class Stack(Protocol):
    """Trained members."""

    def __len__(self) -> int: ...

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [members, rows, outputs]."""

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        """[rows, features] to [rows, outputs]."""


class Learner(Protocol):
    """A group's working memory, which lasts for one round."""

    def learn(self, steps: int) -> None:
        """Take steps from the group's place in the pass, never past its end."""

    def measure(self) -> np.ndarray:
        """Training and validation errors, [2, members]."""


@dataclass(frozen=True)
class Measurement:
    epoch: int
    errors: np.ndarray  # [2, members]
    nodes: np.ndarray | None = None


@dataclass(kw_only=True)
class Group(ABC):
    """All the state of members that train together. Fields with init=False are derived, and not stored."""

    members: list[int]
    seed: int
    early_stopping: EarlyStopping
    steps_per_pass: int
    converged: np.ndarray  # [members]: it can learn no more
    epoch: int = 0
    step: int = 0
    log: list[str] = field(default_factory=list)
    samples: np.ndarray | None = field(default=None, init=False)

    @abstractmethod
    def learner(self, rows: EncodedData) -> Learner: ...

    @abstractmethod
    def kept(self) -> Stack:
        """The members as they would go into the model now."""

    @abstractmethod
    def inherit(self, stack: Any) -> None:
        """Start the first members from trained ones of the same kind."""

    def kept_errors(self) -> np.ndarray:
        return self.early_stopping.errors

    def kept_epochs(self) -> np.ndarray:
        return self.early_stopping.epochs

    @abstractmethod
    def record(self, errors: np.ndarray) -> None:
        """Record the errors, and save the members for which they are new lows."""

    @abstractmethod
    def revert(self, members: np.ndarray) -> None:
        """Take these members back to their lowest watched error."""

    def check_stopping(self, errors: np.ndarray, converged: np.ndarray, seconds: float) -> None:
        self.record(errors)
        self.early_stopping.stop(converged, "converged")
        self.early_stopping.apply_rules(seconds)

    def nodes(self) -> np.ndarray | None:
        return None

    def own_rows(self, rows: EncodedData) -> np.ndarray:
        """Each member's training rows in its own order, [members, rows], padded with the blank row."""
        if self.samples is None:
            samples = [
                self.ordered(np.flatnonzero(rows.train_mask[member]), member) for member in self.members
            ]
            self.samples = rows.padded(samples, rows.max_train_rows)
        return self.samples

    def ordered(self, sample: np.ndarray, member: int) -> np.ndarray:
        return stream(self.seed, "order", member).permutation(sample)


def stream(seed: int, purpose: str, *place: int) -> np.random.Generator:
    """Random numbers that follow from where they are used, so there is no random state to store."""
    return np.random.default_rng([seed, int.from_bytes(purpose.encode()), *place])


def advance(group: Group, rows: EncodedData, steps: int, seconds: float) -> tuple[Group, list[Measurement]]:
    """Train for `steps`, or until all have stopped. `seconds` is the time that training has taken so far.

    Members that are judged together return at their first measurement, for the coordinator to judge.
    """
    started = time.perf_counter() - seconds
    measurements = []
    # A diverging member overflows; that is found and mended when it is measured.
    with np.errstate(all="ignore"):
        learner = group.learner(rows)
        while steps and group.early_stopping.running:
            taken = min(steps, group.steps_per_pass - group.step)
            learner.learn(taken)
            steps -= taken
            passes, group.step = divmod(group.step + taken, group.steps_per_pass)
            group.epoch += passes
            if passes and group.early_stopping.rules.due(group.epoch):
                measurements.append(measure(group, learner))
                if group.early_stopping.rules.together:
                    break
                group.check_stopping(measurements[-1].errors, group.converged, time.perf_counter() - started)
    return group, measurements


def measure(group: Group, learner: Learner) -> Measurement:
    """A member that has stopped keeps its last errors."""
    with np.errstate(all="ignore"):
        errors = np.where(group.early_stopping.active, learner.measure(), group.early_stopping.errors)
    return Measurement(group.epoch, errors, group.nodes())
