"""The five stopping rules of SPSS's Multilayer Perceptron, kept for each member of a group."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from tui_nn.records import stored

# The rows of an array of errors, [2, members].
TRAINING = 0
VALIDATION = 1


@stored("Rules")
@dataclass(frozen=True)
class Rules:
    """The stopping rules in force, and the errors that they watch."""

    limits: dict[str, float]  # by the rule's key; a rule that is off or does not apply is absent
    watched: tuple[int, ...]  # TRAINING, VALIDATION or both; the last one picks the best weights
    together: bool = False  # the members of a recipe stop together, by their mean error
    every: int = 1  # epochs between checks

    def due(self, epoch: int) -> bool:
        """Whether the errors are checked after this epoch."""
        return epoch % self.every == 0 or epoch >= self.limits.get("max_epochs", np.inf)


@stored("Watch")
@dataclass
class EarlyStopping:
    """Each member's history of errors, as far as the rules need it, and why it stopped.

    Errors are [2, members]: training, then validation, which is NaN when there is no validation sample.
    """

    rules: Rules
    null_error: float
    errors: np.ndarray
    previous: np.ndarray
    lowest: np.ndarray
    lowest_at: np.ndarray
    epochs: np.ndarray
    minutes: float = 0.0
    stopped_by: list[str] = field(default_factory=list)  # "" while a member is active

    @classmethod
    def start(cls, rules: Rules, members: int, null_error: float) -> "EarlyStopping":
        """The state before any error is known. `null_error` is that of a constant prediction."""
        unknown = np.full((2, members), np.nan)
        return cls(
            rules,
            null_error,
            errors=unknown,
            previous=unknown.copy(),
            lowest=np.full((2, members), np.inf),
            lowest_at=np.zeros((2, members), int),
            epochs=np.zeros(members, int),
            stopped_by=[""] * members,
        )

    @property
    def active(self) -> np.ndarray:
        """A mask of the members that have not stopped."""
        return np.array([not cause for cause in self.stopped_by])

    @property
    def running(self) -> bool:
        """Whether any member is active."""
        return not all(self.stopped_by)

    def record(self, errors: np.ndarray, epoch: int) -> np.ndarray:
        """Record the active members' errors. Returns where they are new lows, [2, members]."""
        active = self.active
        self.previous, self.errors = self.errors, np.where(active, errors, self.errors)
        self.epochs[active] = epoch
        improved = self.errors < self.lowest
        self.lowest[improved], self.lowest_at[improved] = self.errors[improved], epoch
        return improved

    def set_limit(self, rule: str, limit: float) -> None:
        """Put a rule in force, or change its limit."""
        self.rules = replace(self.rules, limits=self.rules.limits | {rule: float(limit)})

    def apply_rules(self, seconds: float) -> None:
        """Stop the members for which a rule fires, after `seconds` of training."""
        self.minutes = seconds / 60
        for key, rule in RULES.items():
            if key in self.rules.limits:
                measure, limit = rule.measure(self), self.rules.limits[key]
                self.stop(measure < limit if rule.falls else measure >= limit, key)

    def stop(self, members: np.ndarray, cause: str) -> None:
        """Stop the members in this mask. One that has stopped already keeps its first cause."""
        for member in np.flatnonzero(members):
            self.stopped_by[member] = self.stopped_by[member] or cause

    def nearness(self) -> dict[str, np.ndarray]:
        """How near each rule is to firing, from 0 to 1, for each member."""
        nearness = {}
        for key, limit in self.rules.limits.items():
            ratio = RULES[key].measure(self) / limit
            if RULES[key].falls:
                ratio = 1 / np.maximum(ratio, 1)
            nearness[key] = np.nan_to_num(np.minimum(ratio, 1))
        return nearness


@dataclass(frozen=True)
class Rule:
    """A quantity for each member that stops it on reaching a limit."""

    measure: Callable[[EarlyStopping], np.ndarray]
    falls: bool = False  # it fires when the measure falls below the limit, not when it reaches it


def epochs_since_lowest(stopping: EarlyStopping) -> np.ndarray:
    """Epochs since the lowest watched error. With two watched, the older low counts."""
    return stopping.epochs - stopping.lowest_at[list(stopping.rules.watched)].min(axis=0)


def relative_change(stopping: EarlyStopping) -> np.ndarray:
    """The change in the training error since the last check, relative to its size."""
    now, before = stopping.errors[TRAINING], stopping.previous[TRAINING]
    return np.abs(now - before) / ((now + before) / 2 + 1e-10)


def error_ratio(stopping: EarlyStopping) -> np.ndarray:
    """The training error as a fraction of the null model's."""
    return stopping.errors[TRAINING] / (stopping.null_error + 1e-30)


# In the order in which they are checked.
RULES = {
    "patience": Rule(epochs_since_lowest),
    "max_minutes": Rule(lambda stopping: np.full(len(stopping.epochs), stopping.minutes)),
    "max_epochs": Rule(lambda stopping: stopping.epochs),
    "min_change": Rule(relative_change, falls=True),
    "min_error_ratio": Rule(error_ratio, falls=True),
}
