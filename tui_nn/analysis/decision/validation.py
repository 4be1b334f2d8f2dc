"""The rows on which a decision may be tuned."""

import numpy as np

from tui_nn.model import Predictions, Results, taken
from tui_nn.settings import InputError


def validation_predictions(results: Results) -> tuple[np.ndarray, Predictions]:
    """A run's validation or out-of-fold rows, or all of a scored file, with their predictions.

    A run's test rows are never among them, or its test scores would be flattered.
    """
    samples = results.samples
    if "unseen" in samples:
        raise InputError(
            "This table holds training rows, so the rest may be test rows, which must steer nothing. "
            "Give other labelled rows, or name the model's project."
        )
    if results.out_of_fold:
        return results.out_of_fold_rows, results.out_of_fold
    rows = samples["validation"] if len(samples["train"]) else samples["test"]
    if not len(rows):
        raise InputError(
            "This run has no validation rows. Train with split.validation or ensemble.holdback above 0."
        )
    return rows, taken(results.predictions, rows)
