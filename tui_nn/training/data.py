"""What one stage of training works on: the encoded rows, and which member learns from which."""

from dataclasses import dataclass, replace

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.rounds import stream
from tui_nn.model.combiner import heads
from tui_nn.settings import Ensemble
from tui_nn.table import Dataset, Encoder, check_memory

TRIAL_SHARE = 0.1


@dataclass(frozen=True)
class TrainingData:
    dataset: Dataset
    encoder: Encoder
    positions: np.ndarray  # the table row behind each encoded row: training rows, then validation rows
    rows: EncodedData

    @classmethod
    def of(
        cls, dataset: Dataset, encoder: Encoder, members: int, ensemble: Ensemble, seed: int
    ) -> "TrainingData":
        train, validation = dataset.samples["train"], dataset.samples["validation"]
        places = np.concatenate([train, validation])
        check_memory(members * (8 * len(places) + 2000), f"{members:,} members on {len(places):,} rows")
        x = encoder.encode_training(dataset.values.take(train))
        if len(validation):
            checked = np.zeros((members, len(places)), bool)
            x = np.concatenate([x, encoder.encode(dataset.values.take(validation))])
            checked[:, len(train) :] = True
        else:
            checked = dataset.held_back(train, members, ensemble.holdback, seed)
            if ensemble.correction == "auto":
                # All the members find a row's neighbours, so a fair trial needs rows that none learnt.
                trial = dataset.held_back(train, 1, TRIAL_SHARE, seed + 2)
                checked |= trial & ~(checked | trial).all(axis=1, keepdims=True)
        y = encoder.encode_targets(encoder.outcomes(dataset.values).take(places))
        weights = np.ones(len(places)) if dataset.weights is None else dataset.weights[places]
        rows = EncodedData.of(x, y, weights, heads(encoder), encoder.continuous, ~checked, checked)
        return cls(dataset, encoder, places, rows)

    @property
    def size(self) -> int:
        return len(self.dataset.samples["train"])

    def for_search(self, candidates: int, most_rows: int, seed: int) -> "TrainingData":
        """At most so many rows, with the same members' folds once for each candidate."""
        rows = self.rows
        used = stream(seed, "search").permutation(rows.row_count) < most_rows
        for side in (rows.train_mask, rows.validation_mask):
            if not (side & used).any(axis=1).all():  # too few rows for a draw to reach both sides
                used[side.argmax(axis=1)] = True
        learned, checked = (
            np.tile(side & used, (candidates, 1)) for side in (rows.train_mask, rows.validation_mask)
        )
        return replace(self, rows=replace(rows, train_mask=learned, validation_mask=checked))
