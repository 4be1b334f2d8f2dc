"""What the user can do to a training while it runs."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tui_nn.engine.mlp.group import NetworkGroup
from tui_nn.model.training import Training
from tui_nn.settings import CATALOGUE

Action = Literal["stop", "finish", "reset", "jog", "revert", "rate", "momentum", "verify_rate"]
SETTINGS = {"rate": "mlp.learning_rate", "momentum": "mlp.momentum", "verify_rate": "mlp.verify_rate"}


@dataclass(frozen=True)
class Control:
    action: Action
    value: float | None = None

    def __post_init__(self) -> None:
        if self.action in SETTINGS:
            whole = self.action == "verify_rate" and self.value is not None and self.value % 1 == 0
            CATALOGUE[SETTINGS[self.action]].check(int(self.value or 0) if whole else self.value)

    def apply(self, training: Training) -> None:
        """Every action but "stop", which is the coordinator's own."""
        if self.action == "finish":
            training.finish()
        elif self.action == "reset":
            training.reset()
        else:
            for group in training.stage.running:
                if self.action == "revert":
                    group.revert(group.watch.active)
                elif isinstance(group, NetworkGroup):
                    self._steer(group)
        words = self.action.replace("_", " ").capitalize()
        training.state.log.append(f"{words}." if self.value is None else f"{words} set to {self.value:g}.")

    def _steer(self, group: NetworkGroup) -> None:
        value = self.value or 0
        match self.action:
            case "jog":
                group.jog()
            case "rate":
                group.recipe, group.caution = replace(group.recipe, rate=value), np.ones_like(group.caution)
            case "momentum":
                group.recipe = replace(group.recipe, momentum=value)
            case "verify_rate":
                group.watch.rules = replace(group.watch.rules, every=int(value))
