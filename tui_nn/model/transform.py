"""Which number targets are learnt as logarithms."""

from tui_nn.settings import Settings
from tui_nn.table import Dataset


def logged_targets(dataset: Dataset, settings: Settings) -> list[str]:
    numbers = [name for name, kind in dataset.targets.items() if kind == "number"]
    return numbers if settings.data.target_transform == "log" else []
