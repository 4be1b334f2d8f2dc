"""What the user can do to a training while it runs."""

from dataclasses import dataclass
from typing import Literal

from tui_nn.settings import CATALOGUE
from tui_nn.training.training import Training

Action = Literal["stop", "finish", "reset", "jog", "revert", "rate", "momentum", "verify_rate"]
SETTINGS = {"rate": "mlp.learning_rate", "momentum": "mlp.momentum", "verify_rate": "mlp.verify_rate"}


@dataclass(frozen=True)
class Control:
    """One action of the user, with its new value if it changes a setting."""

    action: Action
    value: float | None = None

    def __post_init__(self) -> None:
        if self.action in SETTINGS:
            value = self.value
            if self.action == "verify_rate" and value is not None and value % 1 == 0:
                value = int(value)  # That setting takes whole numbers only.
            CATALOGUE[SETTINGS[self.action]].check(value)

    def apply(self, training: Training) -> None:
        """Carry out the action and log it. The coordinator handles "stop" itself."""
        if self.action == "finish":
            training.finish()
        elif self.action == "reset":
            training.reset()
        elif self.action in SETTINGS:
            training.steer(self.action, self.value or 0)
        else:
            for group in training.stage.running:
                if self.action == "revert":
                    group.revert(group.early_stopping.active)
                else:
                    group.jog()
        words = self.action.replace("_", " ").capitalize()
        training.state.log.append(f"{words}." if self.value is None else f"{words} set to {self.value:g}.")
