"""Members' outputs when some features of each row are swapped for those of a donor row.

`PlainSwapper` does this for any kind of member, by predicting again. Networks and voters have a shortcut
that matters on wide tables: a first layer and an overlap are both sums over the features, so a swap only
has to replace a few terms.
"""

from typing import Protocol

import numpy as np

from tui_nn.engine.mlp.ensemble import MlpEnsemble
from tui_nn.engine.mlp.propagation import Propagation, with_bias_input
from tui_nn.engine.sfam.ensemble import SfamEnsemble
from tui_nn.engine.sfam.overlap import complement_code, overlaps
from tui_nn.engine.sfam.voters import winning_nodes
from tui_nn.engine.stack import Stack


class Swapper(Protocol):
    """Predicts a fixed set of rows again and again, each time with other features swapped."""

    def outputs(self, swapped: np.ndarray) -> np.ndarray:
        """[members, rows, outputs], with the features at these positions taken from the donors."""


def swappers(stack: Stack, own: np.ndarray, donated: np.ndarray) -> list[Swapper]:
    """Swappers for a stack's members, in order. The rows `own` and their donors are [rows, features]."""
    if isinstance(stack, MlpEnsemble):
        return [MlpSwapper(stack, own, donated)]
    if isinstance(stack, SfamEnsemble):
        coded = complement_code(own), complement_code(donated)
        return [SfamSwapper(stack, member, *coded) for member in range(len(stack))]
    return [PlainSwapper(stack, own, donated)]


class PlainSwapper:
    """Swaps the features and predicts again."""

    def __init__(self, stack: Stack, own: np.ndarray, donated: np.ndarray) -> None:
        self.stack, self.own, self.donated = stack, own, donated

    def outputs(self, swapped: np.ndarray) -> np.ndarray:
        x = self.own.copy()
        x[:, swapped] = self.donated[:, swapped]
        return self.stack.outputs(x)


class MlpSwapper:
    """Corrects the first layer's sums, and runs the forward pass from there."""

    def __init__(self, stack: MlpEnsemble, own: np.ndarray, donated: np.ndarray) -> None:
        self.architecture = stack.architecture
        self.plain = PlainSwapper(stack, own, donated)
        own, donated = self.architecture.own_features(own), self.architecture.own_features(donated)
        self.propagation = Propagation(stack.architecture, stack.weights, len(own))
        own_inputs = self.propagation.embed(with_bias_input(own))
        self.own_sums = self.propagation.first_weights @ own_inputs
        self.changes = -own_inputs
        self.changes += self.propagation.embed(with_bias_input(donated))

    def outputs(self, swapped: np.ndarray) -> np.ndarray:
        ranks = self.architecture.ranks
        if ranks and np.isin(ranks.pairs, swapped).any():
            # A pair's difference then mixes the row with its donor, so it is neither one's term.
            return self.plain.outputs(swapped)
        members, _, rows = self.own_sums.shape
        changed = np.flatnonzero(np.isin(self.architecture.source_features, swapped))
        # With one changed input, a broadcast product is quicker than matmul.
        product = np.multiply if len(changed) == 1 else np.matmul
        correction = product(self.propagation.first_weights[:, :, changed], self.changes[:, changed])
        outputs = np.empty((members, self.architecture.sizes[-1], rows), np.float32)
        np.add(self.own_sums, correction, out=self.propagation.sums(0, outputs))
        with np.errstate(over="ignore"):  # A saturated sigmoid overflows to the right answer.
            self.propagation.forward_from_first_sums(outputs)
        return outputs.mT


class SfamSwapper:
    """Corrects one voter's overlaps with complement-coded rows, and picks the winning nodes again."""

    def __init__(self, stack: SfamEnsemble, member: int, own: np.ndarray, donated: np.ndarray) -> None:
        self.own, self.donated = own, donated
        self.w = stack.voters.weights[member]
        self.divisor = stack.voters.divisor(member)
        self.node_outputs = stack.outcomes[stack.voters.labels[member]]
        self.own_overlaps = overlaps(own, self.w)

    def outputs(self, swapped: np.ndarray) -> np.ndarray:
        changed = np.append(swapped, swapped + len(self.w) // 2)  # A feature's complement changes with it.
        overlap = overlaps(self.donated[:, changed], self.w[changed])
        overlap -= overlaps(self.own[:, changed], self.w[changed])
        overlap += self.own_overlaps
        return self.node_outputs[None, winning_nodes(overlap, self.divisor)]
