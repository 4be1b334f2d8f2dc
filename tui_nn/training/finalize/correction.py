"""Build the associative memory, and decide whether its correction is used."""

from dataclasses import dataclass

import numpy as np

from tui_nn.engine.associative import AssociativeMemory
from tui_nn.model.correction import member_outputs
from tui_nn.model.predictor import Predictor
from tui_nn.progress import OnProgress, split_progress
from tui_nn.training.finalize.validation_rows import ValidationRows

MAX_ROWS = 50_000  # Each prediction is compared with every row in the memory.


@dataclass(frozen=True)
class Correction:
    """A memory, and what it does to the rows that it was built from."""

    memory: AssociativeMemory
    own_positions: np.ndarray  # Each table row's position in the memory, or −1. No row corrects itself.
    shift: np.ndarray  # [validation rows, outputs]


def fit_correction(
    predictor: Predictor, validation: ValidationRows, on_progress: OnProgress
) -> Correction | None:
    """The correction, or None if `ensemble.correction` is off, or is "auto" and it does not clearly help."""
    ensemble, data = predictor.settings.ensemble, validation.data
    on_trial = ensemble.correction == "auto"
    if ensemble.correction == "off" or (on_trial and not validation.unlearnt.any()):
        return None
    on_fitting, on_correcting = split_progress(on_progress, 1, 4)

    kept = np.arange(0, data.size, -(-data.size // MAX_ROWS))
    outputs = member_outputs(predictor, data.rows.x[kept], on_fitting)
    k = None if ensemble.neighbours == "auto" else ensemble.neighbours
    sigma = None if ensemble.sigma == "auto" else ensemble.sigma
    memory = AssociativeMemory.fit(outputs, data.rows.y[kept] - predictor.combiner.mean(outputs), k, sigma)
    own_positions = np.full(len(data.dataset.values), -1)
    own_positions[data.positions[kept]] = np.arange(len(kept))

    def correct_block(rows: slice) -> np.ndarray:
        leave_out = own_positions[validation.positions[rows]]
        return memory.correction(predictor.outputs(validation.x[rows]), leave_out)

    shift = np.concatenate(predictor.in_blocks(correct_block, len(validation), on_correcting))
    if on_trial and not _clearly_helps(validation, shift):
        return None
    return Correction(memory, own_positions, shift)


def _clearly_helps(validation: ValidationRows, shift: np.ndarray) -> bool:
    """Whether the squared errors of the rows that no member learnt fall by more than a standard error."""
    residuals = (validation.y - validation.mean)[validation.unlearnt]
    gains = (residuals**2 - (residuals - shift[validation.unlearnt]) ** 2).sum(axis=1)
    return bool(len(gains) > 2 and gains.mean() > gains.std(ddof=1) / len(gains) ** 0.5)
