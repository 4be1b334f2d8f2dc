"""The baselines that stand beside every score: a constant, and least squares or logistic regression."""

from dataclasses import dataclass

import numpy as np

from tui_nn.model.predictions import decide
from tui_nn.records import stored
from tui_nn.scores import Linear
from tui_nn.table import ClassTarget, Encoder, Target, Values


@stored("Rivals", constant="guess")
@dataclass(frozen=True)
class Baselines:
    """One target's constant and linear baselines, fitted on the training rows."""

    constant: float  # The training rows' weighted mean, or their commonest class.
    linear: Linear
    unsquashed: bool = False  # The linear model takes the values as they are, not the networks' features.

    def predict(
        self, encoder: Encoder, target: Target, x: np.ndarray, values: Values, costs: dict[str, float]
    ) -> np.ndarray:
        """The linear model's numbers or classes, for rows that `encoder` has made `x` of."""
        outputs = self.linear.outputs(encoder.unsquashed(x, values) if self.unsquashed else x)
        if isinstance(target, ClassTarget):
            return decide(outputs, target.classes, costs)
        in_own_units = self.unsquashed and not target.level
        return outputs[:, 0] if in_own_units else target.decode(outputs[:, 0], values)
