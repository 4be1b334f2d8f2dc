"""The unit of work, for every kind of member: in a round, a group of members advances by some steps."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.stack import Stack
from tui_nn.engine.stopping import EarlyStopping


class Learner(Protocol):
    """Trains a group for one round. It holds the buffers and whatever else need not be stored."""

    def learn(self, steps: int) -> None:
        """Take steps from the group's position in the pass, never past the end of the pass."""

    def measure(self) -> np.ndarray:
        """Training and validation errors, [2, members]."""


@dataclass(frozen=True)
class Measurement:
    """A group's errors at one epoch: a point on the learning curve."""

    epoch: int
    errors: np.ndarray  # [2, members]
    nodes: np.ndarray | None = None


@dataclass(kw_only=True)
class Group(ABC):
    """All the state of members that train together. Fields with init=False are derived, and not stored."""

    members: list[int]  # their numbers in the ensemble
    seed: int
    early_stopping: EarlyStopping
    steps_per_pass: int
    converged: np.ndarray  # [members]: whether each can learn no more
    epoch: int = 0
    step: int = 0  # within the pass
    log: list[str] = field(default_factory=list)
    samples: np.ndarray | None = field(default=None, init=False)  # the cache of `own_rows`

    @abstractmethod
    def learner(self, rows: EncodedData) -> Learner:
        """A learner that changes this group in place."""

    @abstractmethod
    def kept(self) -> Stack:
        """The members as they would go into the model now."""

    @abstractmethod
    def inherit(self, stack: Any) -> None:
        """Start the first members from trained ones of the same kind."""

    @abstractmethod
    def record(self, errors: np.ndarray) -> None:
        """Give the errors to `early_stopping`, and save the members for which they are new lows."""

    @abstractmethod
    def revert(self, members: np.ndarray) -> None:
        """Take the members in this mask back to their lowest watched error."""

    @abstractmethod
    def pass_seconds(self, rows: EncodedData) -> float:
        """The nominal time of one pass. It sizes the rounds, so it must not come from a clock."""

    def kept_errors(self) -> np.ndarray:
        """The errors of the members that `kept` gives, [2, members]."""
        return self.early_stopping.errors

    def kept_epochs(self) -> np.ndarray:
        """The epoch that each member of `kept` is from."""
        return self.early_stopping.epochs

    def check_stopping(self, errors: np.ndarray, converged: np.ndarray, seconds: float) -> None:
        """Record the errors, and stop the members that have converged or that a rule stops."""
        self.record(errors)
        self.early_stopping.stop(converged, "converged")
        self.early_stopping.apply_rules(seconds)

    def limit_epochs(self, epochs: int) -> None:
        """Stop at this epoch."""
        self.early_stopping.set_limit("max_epochs", epochs)

    def error_name(self) -> str:
        """What the errors measure. "error" means half the squared error of the outputs."""
        return "error"

    def nodes(self) -> np.ndarray | None:
        """Each member's number of nodes, for a kind that grows as it learns."""
        return None

    def steerable(self) -> dict[str, float]:
        """The present "rate" and "momentum", as far as they have an effect."""
        return {}

    def steer(self, changes: dict[str, float]) -> None:  # noqa: B027
        """Take the user's new "rate", "momentum" or "verify_rate", if this kind has them."""

    def jog(self) -> None:  # noqa: B027
        """Shake the members out of a local minimum, if this kind can be shaken."""

    def own_rows(self, rows: EncodedData) -> np.ndarray:
        """Each member's training rows in its own order, [members, rows], padded with the blank row."""
        if self.samples is None:
            samples = [
                self.ordered(np.flatnonzero(rows.train_mask[member]), member) for member in self.members
            ]
            self.samples = rows.padded(samples, rows.max_train_rows)
        return self.samples

    def ordered(self, sample: np.ndarray, member: int) -> np.ndarray:
        """A member's training rows in the order in which it sees them."""
        return stream(self.seed, "order", member).permutation(sample)


def stream(seed: int, purpose: str, *position: int) -> np.random.Generator:
    """A random generator that follows from where it is used, so there is no random state to store."""
    return np.random.default_rng([seed, int.from_bytes(purpose.encode()), *position])


def advance(
    group: Group, rows: EncodedData, steps: int, seconds: float, whole_team: bool = False
) -> tuple[Group, list[Measurement]]:
    """Train for `steps`, or until all have stopped. `seconds` is the time that training has taken so far.

    Members that stop together return at their first measurement, since only the coordinator sees them all,
    unless the group is the `whole_team`.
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
                elapsed = time.perf_counter() - started
                if not group.early_stopping.rules.together:
                    group.check_stopping(measurements[-1].errors, group.converged, elapsed)
                elif whole_team:
                    check_together([group], measurements[-1:], elapsed)
                else:
                    break
    return group, measurements


def check_together(team: list[Group], measurements: list[Measurement], seconds: float) -> None:
    """Apply the stopping rules to the mean error of a recipe's members, given each group's measurement."""
    errors, converged = pooled(measurements), all(group.converged.all() for group in team)
    for group in team:
        group.check_stopping(errors, np.full(len(group.members), converged), seconds)


def pooled(measurements: list[Measurement]) -> np.ndarray:
    """The mean training and validation errors of all these members, [2, 1]."""
    errors = np.concatenate([measurement.errors for measurement in measurements], axis=1)
    return errors.mean(axis=1, keepdims=True)


def measure(group: Group, learner: Learner) -> Measurement:
    """The group's errors now. A member that has stopped keeps its last ones."""
    with np.errstate(all="ignore"):
        errors = np.where(group.early_stopping.active, learner.measure(), group.early_stopping.errors)
    return Measurement(group.epoch, errors, group.nodes())
