"""The trained whole, its file, and the coordinator that trains it from a table and settings."""

from tui_nn.model.controls import Control
from tui_nn.model.coordinator import coordinate, fit
from tui_nn.model.correction import remember
from tui_nn.model.estimates import Classes, Estimates, Numbers, decide, prediction_columns, taken
from tui_nn.model.model import Model
from tui_nn.model.progress import Progress
from tui_nn.model.results import Results
from tui_nn.model.scoring import score_table, scores
from tui_nn.model.training import Training
from tui_nn.model.workers import Workers, one_blas_thread, open_workers

__all__ = [
    "Classes",
    "Control",
    "Estimates",
    "Model",
    "Numbers",
    "Progress",
    "Results",
    "Training",
    "Workers",
    "coordinate",
    "decide",
    "fit",
    "one_blas_thread",
    "open_workers",
    "prediction_columns",
    "remember",
    "score_table",
    "scores",
    "taken",
]
