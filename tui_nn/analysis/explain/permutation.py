"""Members' outputs when a few features are taken from other rows, at the cost of those features alone.

A network's first layer and a voter's overlaps are both sums over the features. So the sum is made once, and
a swap takes out some terms and puts in others.
"""

from abc import ABC, abstractmethod

import numpy as np

from tui_nn.engine.mlp.activations import ACTIVATIONS
from tui_nn.engine.mlp.embedding import EMBEDDINGS
from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.sfam.group import SfamEnsemble
from tui_nn.engine.sfam.overlap import complement_code, overlaps
from tui_nn.engine.sfam.voters import winning_nodes


class Swapper(ABC):
    def __init__(self, own: np.ndarray, donated: np.ndarray, features: int) -> None:
        self.own, self.donated, self.total = own, donated, self._terms(own, np.arange(features))

    def outputs(self, swapped: np.ndarray) -> np.ndarray:
        """[members, rows, outputs], with these features taken from the donors."""
        total = self._terms(self.donated, swapped)
        total -= self._terms(self.own, swapped)
        total += self.total
        return self._finish(total)

    @abstractmethod
    def _terms(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _finish(self, total: np.ndarray) -> np.ndarray: ...


def swappers(stack: MlpEnsemble | SfamEnsemble, own: np.ndarray, donated: np.ndarray) -> list[Swapper]:
    """`own` and `donated` are [rows, features]."""
    if isinstance(stack, MlpEnsemble):
        return [_Networks(stack, own, donated)]
    return [_Voter(stack, index, own, donated) for index in range(len(stack))]


class _Networks(Swapper):
    def __init__(self, stack: MlpEnsemble, own: np.ndarray, donated: np.ndarray) -> None:
        self.architecture, self.embedded = stack.architecture, np.array(stack.architecture.embedded, int)
        self.first, *self.others = self.architecture.layers(stack.weights)
        self.scale, self.shift = self.architecture.scale_and_shift(stack.weights)
        super().__init__(own.T, donated.T, own.shape[1])
        self.total += self.first[..., -1:]

    def _terms(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        members, waves = len(self.first), self.architecture.width * len(self.embedded)
        signal, places = rows[features], waves + features
        if len(among := np.flatnonzero(np.isin(self.embedded, features)) if waves else ()):
            phases = self.scale[:, :, among] * rows[self.embedded[among]] + self.shift[:, :, among]
            EMBEDDINGS[self.architecture.embedding].wave(phases, phases)
            plain = np.broadcast_to(signal, (members, *signal.shape))
            signal = np.hstack([phases.reshape(members, -1, rows.shape[1]), plain])
            places = np.append(np.arange(waves).reshape(self.architecture.width, -1)[:, among], places)
        # With one feature, a broadcast product is quicker than matmul.
        return (np.multiply if len(places) == 1 else np.matmul)(self.first.take(places, axis=2), signal)

    def _finish(self, total: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):  # A saturated sigmoid overflows to the right answer.
            for layer in self.others:
                ACTIVATIONS[self.architecture.activation].apply(total)
                total = layer[..., :-1] @ total
                total += layer[..., -1:]
            for head, unit in zip(self.architecture.heads, self.architecture.output_units, strict=True):
                ACTIVATIONS[unit].apply(total[:, head.columns])
        return total.mT


class _Voter(Swapper):
    def __init__(self, ensemble: SfamEnsemble, index: int, own: np.ndarray, donated: np.ndarray) -> None:
        self.w, self.divisor = ensemble.voters.weights[index], ensemble.voters.divisor(index)
        self.outcomes = ensemble.outcomes[ensemble.voters.labels[index]]
        super().__init__(complement_code(own), complement_code(donated), own.shape[1])

    def _terms(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        with_complements = np.append(features, features + len(self.w) // 2)
        return overlaps(rows[:, with_complements], self.w[with_complements])

    def _finish(self, total: np.ndarray) -> np.ndarray:
        return self.outcomes[None, winning_nodes(total, self.divisor)]
