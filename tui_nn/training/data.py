"""What one stage of training works on: the encoded rows, and which member learns from which."""

from dataclasses import dataclass, replace

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import stream
from tui_nn.model.combiner import heads
from tui_nn.settings import Ensemble
from tui_nn.table import Dataset, Encoder, check_memory

TRIAL_FRACTION = 0.1  # This fraction of the rows is held back from all members, to test the correction on.


@dataclass(frozen=True)
class TrainingData:
    """A dataset, its fitted encoder, and its training and validation rows as arrays."""

    dataset: Dataset
    encoder: Encoder
    positions: np.ndarray  # The table row behind each encoded row: training rows, then validation rows.
    rows: EncodedData

    @classmethod
    def of(
        cls, dataset: Dataset, encoder: Encoder, members: int, ensemble: Ensemble, seed: int
    ) -> "TrainingData":
        """Encode the rows. Without a validation sample, each of the `members` holds back its own fold."""
        train, validation = dataset.samples["train"], dataset.samples["validation"]
        positions = np.concatenate([train, validation])
        check_memory(members * (8 * len(positions) + 2000), f"{members:,} members on {len(positions):,} rows")
        x = encoder.encode_training(dataset.values.take(train))
        if len(validation):
            validation_mask = np.zeros((members, len(positions)), bool)
            x = np.concatenate([x, encoder.encode(dataset.values.take(validation))])
            validation_mask[:, len(train) :] = True
        else:
            validation_mask = dataset.held_back(train, members, ensemble.holdback, seed)
            if ensemble.correction == "auto":
                # All the members find a row's neighbours, so a fair trial needs rows that none learnt.
                trial = dataset.held_back(train, 1, TRIAL_FRACTION, seed + 2)
                validation_mask |= trial & ~(validation_mask | trial).all(axis=1, keepdims=True)
        y = encoder.encode_targets(encoder.outcomes(dataset.values).take(positions))
        weights = np.ones(len(positions)) if dataset.weights is None else dataset.weights[positions]
        rows = EncodedData.of(
            x, y, weights, heads(encoder), encoder.continuous, ~validation_mask, validation_mask
        )
        return cls(dataset, encoder, positions, rows)

    @property
    def size(self) -> int:
        """The number of training rows."""
        return len(self.dataset.samples["train"])

    def for_search(self, candidates: int, max_rows: int, seed: int) -> "TrainingData":
        """The data for a search: a sample of about `max_rows`, with the same folds for each candidate."""
        rows = self.rows
        used = stream(seed, "search").permutation(rows.row_count) < max_rows
        for mask in (rows.train_mask, rows.validation_mask):
            if not (mask & used).any(axis=1).all():  # The sample has no training or no validation row.
                used[mask.argmax(axis=1)] = True
        train_mask, validation_mask = (
            np.tile(mask & used, (candidates, 1)) for mask in (rows.train_mask, rows.validation_mask)
        )
        return replace(self, rows=replace(rows, train_mask=train_mask, validation_mask=validation_mask))
