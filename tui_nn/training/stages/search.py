"""Settings that are found by training their candidates side by side."""

from itertools import product

from tui_nn.settings import Chosen, Settings

HIDDEN_SIZES = (1, 2, 3, 4, 6, 8, 12, 17, 25, 35, 50)
VIGILANCES = (0.0, 0.75, 0.9)
CHOICES = (0.1, 1.0)
MAX_NETWORK_ROWS, MAX_VOTER_ROWS = 1000, 6000
HOLDBACK = 0.3  # for a search in a training that has no validation rows of its own


def candidates(settings: Settings) -> list[Chosen]:
    """Simplest first, since the first wins a tie. Empty when nothing is to be found."""
    if settings.model == "mlp":
        return [{"mlp.hidden": [size]} for size in HIDDEN_SIZES] if settings.mlp.hidden == "search" else []
    vigilance, choice = settings.sfam.vigilance, settings.sfam.choice
    if "auto" not in (vigilance, choice):
        return []
    pairs = product(
        VIGILANCES if vigilance == "auto" else [vigilance], CHOICES if choice == "auto" else [choice]
    )
    return [{"sfam.vigilance": rho, "sfam.choice": alpha} for rho, alpha in pairs]


def most_rows(settings: Settings) -> int:
    return min(MAX_NETWORK_ROWS, settings.max_cases) if settings.model == "mlp" else MAX_VOTER_ROWS
