"""Trained SFAM voters, as a model holds them."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.sfam.voters import Voters
from tui_nn.engine.stack import Stack
from tui_nn.records import stored


@stored("Panel")
@dataclass(frozen=True)
class SfamEnsemble(Stack):
    """Trained voters. A node's label is a row of `outcomes`, which holds a class for every target."""

    voters: Voters
    outcomes: np.ndarray  # [labels, outputs], one-hot for each target

    def __len__(self) -> int:
        return len(self.voters.nodes)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        return self.outcomes[self.voters.classify(x)]

    def member_outputs(self, index: int, x: np.ndarray) -> np.ndarray:
        return self.outcomes[self.voters.classify_rows(index, x)]

    @property
    def weight_count(self) -> int:
        return sum(weights.size for weights in self.voters.weights)

    def is_consistent(self, features: int, outputs: int) -> bool:
        return self.outcomes.shape[1:] == (outputs,) and all(
            weights.shape == (2 * features, *labels.shape)
            and np.isin(labels, range(len(self.outcomes))).all()
            for weights, labels in zip(self.voters.weights, self.voters.labels, strict=True)
        )
