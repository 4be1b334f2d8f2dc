"""Train one set of settings several times over, with one measure of progress."""

from collections.abc import Callable

from tui_nn.model import Model, Progress, Training, Workers, fit
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset


class Refit:
    def __init__(
        self,
        dataset: Dataset,
        settings: Settings,
        workers: Workers | None,
        count: int,
        on_progress: Callable[[float], None] | None,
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
        self.settings = with_values(settings, kinds | {"data.targets": names})
        self.workers, self.count, self.on_progress = workers, count, on_progress
        self.done = 0

    def fit(self, dataset: Dataset, settings: Settings) -> Model:
        model, _ = fit(Training(dataset, settings), self.workers, self._tell)
        self.done += 1
        return model

    def _tell(self, event: Progress) -> None:
        if self.on_progress:
            self.on_progress((self.done + (event.done or 0)) / self.count)
