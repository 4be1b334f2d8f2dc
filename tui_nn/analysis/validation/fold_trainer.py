"""Train one set of settings several times over, with one measure of progress."""

import numpy as np

from tui_nn.model import Model
from tui_nn.progress import OnProgress
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset, Table, prepare
from tui_nn.training import Training, TrainingEvent, Workers, fit


class FoldTrainer:
    """Trains the `count` models of a cross-validation or a backtest, and reports their joint progress."""

    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        workers: Workers | None,
        count: int,
        on_progress: OnProgress,
    ) -> None:
        # Every training must predict the same thing, whatever its own rows would suggest.
        names, data = dataset.one_hot or list(dataset.targets), settings.data
        kinds = {
            f"data.{key}": [
                *getattr(data, key),
                *(name for name in names if dataset.targets.get(name) == kind),
            ]
            for key, kind in {"numbers": "number", "categories": "category"}.items()
        }
        self.settings = with_values(settings, kinds | {"data.targets": names, "split.refit": False})
        self.workers, self.count, self.on_progress = workers, count, on_progress
        self.fitted, self.done = 0, 0.0

    def fit(self, table: Table, settings: Settings, samples: dict[str, np.ndarray] | None = None) -> Model:
        """Train the next model. `samples` replaces the split that the settings would make."""
        training = Training(prepare(table, settings, samples, self.wait), settings)
        model, _ = fit(training, self.workers, self._report, self.wait)
        self.fitted += 1
        return model

    def wait(self, fraction: float) -> None:
        """The progress callback between trainings. It adds no progress, but lets the user cancel."""
        self.on_progress(self.done)

    def _report(self, event: TrainingEvent) -> None:
        if event.stage != "search":  # Each stage counts from 0.
            self.done = max(self.done, (self.fitted + (event.done or 0)) / self.count)
        self.on_progress(self.done)
