"""A network's architecture, and where its weights lie in one flat vector."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tui_nn.engine.data import EncodedData, Head
from tui_nn.engine.mlp.activations import row_errors
from tui_nn.engine.mlp.ranks import Ranks
from tui_nn.records import stored

# Training data is ranked in blocks, so that no further copy of a large table is made.
RANKED_BLOCK_ROWS = 8192


@stored("Shape")
@dataclass(frozen=True)
class Architecture:
    """The layers of a network: optional ranks and embedding, hidden layers, and a head for each target."""

    features: int  # how many features the embedding and the first layer read
    hidden: tuple[int, ...]
    activation: str
    heads: tuple[Head, ...]
    output_units: tuple[str, ...]  # each head's activation
    embedding: str = "none"
    embedded: tuple[int, ...] = ()  # the features that are embedded
    width: int = 0  # how many features the embedding makes of each
    ranks: Ranks | None = None  # if given, it maps the encoded features to those that are read

    def own_features(self, x: np.ndarray) -> np.ndarray:
        """The features that the layers read, from encoded rows [rows, features]."""
        return self.ranks(x) if self.ranks else x

    def own_data(self, rows: EncodedData) -> EncodedData:
        """The training data, with the features that the layers read."""
        if not self.ranks:
            return rows

        def ranked() -> EncodedData:
            inputs = np.ones((len(rows.inputs), self.features + 1), np.float32)
            for start in range(0, len(inputs), RANKED_BLOCK_ROWS):
                block = slice(start, start + RANKED_BLOCK_ROWS)
                inputs[block, :-1] = self.own_features(rows.inputs[block, :-1])
            return replace(rows, inputs=inputs)

        return rows.derived(self.ranks, ranked)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """Units in each layer. The first has the embedding's features, then the plain ones."""
        return (self.width * len(self.embedded) + self.features, *self.hidden, self.heads[-1].stop)

    @cached_property
    def source_features(self) -> np.ndarray:
        """For each input of the first layer, the position of the feature that it is made from."""
        return np.array([*self.embedded * self.width, *range(self.features)], int)

    @cached_property
    def ends(self) -> list[int]:
        """Where each layer's weights end. The embedding's follow."""
        return np.cumsum([(below + 1) * above for below, above in pairwise(self.sizes)]).tolist()

    @property
    def weight_count(self) -> int:
        """The length of one network's vector of weights."""
        return self.ends[-1] + 2 * self.width * len(self.embedded)

    def layers(self, weights: np.ndarray) -> list[np.ndarray]:
        """Views [members, units, inputs + 1] of [members, weight count]. The last column holds the biases."""
        return [
            weights[:, start:end].reshape(len(weights), units, -1)
            for (start, end), units in zip(pairwise([0, *self.ends]), self.sizes[1:], strict=True)
        ]

    def scale_and_shift(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The embedding's weights, as views [members, width, embedded, 1]."""
        both = weights[:, self.ends[-1] :].reshape(len(weights), 2, self.width, len(self.embedded), 1)
        return both[:, 0], both[:, 1]

    def errors(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each row's error, summed over the targets: [..., outputs, rows] to [..., rows]."""
        first, *others = (
            row_errors(unit, outputs[..., head.columns, :], targets[..., head.columns, :])
            for head, unit in zip(self.heads, self.output_units, strict=True)
        )
        return sum(others, first)
