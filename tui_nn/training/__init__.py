"""Training a model from a dataset and settings."""

from tui_nn.training.controls import Control
from tui_nn.training.coordinator import coordinate, fit
from tui_nn.training.events import TrainingEvent
from tui_nn.training.parallel.workers import Workers, open_workers
from tui_nn.training.planning.duration import expected_seconds
from tui_nn.training.stages.names import StageName
from tui_nn.training.training import Training

__all__ = [
    "Control",
    "StageName",
    "Training",
    "TrainingEvent",
    "Workers",
    "coordinate",
    "expected_seconds",
    "fit",
    "open_workers",
]
