"""The five stopping rules of SPSS's Multilayer Perceptron, kept for each member of a group."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from tui_nn.records import stored

TRAINING, VALIDATION = 0, 1


@stored("Rules")
@dataclass(frozen=True)
class Rules:
    limits: dict[str, float]  # by the rule's key; a rule that is off or does not apply is absent
    watched: tuple[int, ...]  # TRAINING, VALIDATION or both; the last one picks the best weights
    together: bool = False  # the members of a recipe are judged by their mean error
    every: int = 1  # epochs between checks

    def due(self, epoch: int) -> bool:
        return epoch % self.every == 0 or epoch >= self.limits.get("max_epochs", np.inf)


@stored("Watch")
@dataclass
class EarlyStopping:
    """What the rules need to know. Errors are [2, members]: training, then validation (NaN with none)."""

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
        return np.array([not cause for cause in self.stopped_by])

    @property
    def running(self) -> bool:
        return not all(self.stopped_by)

    def record(self, errors: np.ndarray, epoch: int) -> np.ndarray:
        """Note the active members' errors. Returns where they are new lows, [2, members]."""
        active = self.active
        self.previous, self.errors = self.errors, np.where(active, errors, self.errors)
        self.epochs[active] = epoch
        improved = self.errors < self.lowest
        self.lowest[improved], self.lowest_at[improved] = self.errors[improved], epoch
        return improved

    def set_limit(self, rule: str, limit: float) -> None:
        self.rules = replace(self.rules, limits=self.rules.limits | {rule: float(limit)})

    def apply_rules(self, seconds: float) -> None:
        self.minutes = seconds / 60
        for key, rule in RULES.items():
            if key in self.rules.limits:
                measure, limit = rule.measure(self), self.rules.limits[key]
                self.stop(measure < limit if rule.falls else measure >= limit, key)

    def stop(self, members: np.ndarray, cause: str) -> None:
        """The first cause stands."""
        for member in np.flatnonzero(members):
            self.stopped_by[member] = self.stopped_by[member] or cause

    def nearness(self) -> dict[str, np.ndarray]:
        """How near each rule is to firing, from 0 to 1, for each member."""
        shares = {}
        for key, limit in self.rules.limits.items():
            share = RULES[key].measure(self) / limit
            shares[key] = np.nan_to_num(
                1 / np.maximum(share, 1) if RULES[key].falls else np.minimum(share, 1)
            )
        return shares


@dataclass(frozen=True)
class Rule:
    measure: Callable[[EarlyStopping], np.ndarray]
    falls: bool = False  # it fires when the measure falls below the limit, not when it reaches it


def steps_without_a_new_low(stopping: EarlyStopping) -> np.ndarray:
    return stopping.epochs - stopping.lowest_at[list(stopping.rules.watched)].min(axis=0)


def relative_change(stopping: EarlyStopping) -> np.ndarray:
    now, before = stopping.errors[TRAINING], stopping.previous[TRAINING]
    return np.abs(now - before) / ((now + before) / 2 + 1e-10)


def share_of_null_error(stopping: EarlyStopping) -> np.ndarray:
    return stopping.errors[TRAINING] / (stopping.null_error + 1e-30)


# In the order in which they are checked.
RULES = {
    "patience": Rule(steps_without_a_new_low),
    "max_minutes": Rule(lambda stopping: np.full(len(stopping.epochs), stopping.minutes)),
    "max_epochs": Rule(lambda stopping: stopping.epochs),
    "min_change": Rule(relative_change, falls=True),
    "min_error_ratio": Rule(share_of_null_error, falls=True),
}
