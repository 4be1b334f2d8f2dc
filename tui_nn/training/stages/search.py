"""Settings that are found by training their candidates side by side."""

from tui_nn.engine.kinds import planner_for
from tui_nn.settings import Chosen, Settings

# The fraction of rows that a search validates on, when the training holds back none of its own.
HOLDBACK = 0.3


def candidates(settings: Settings) -> list[Chosen]:
    """The values to try, simplest first, since the first wins a tie. Empty when nothing is to be found."""
    return planner_for(settings).search_candidates()


def most_rows(settings: Settings) -> int:
    """The most rows that the candidates train on."""
    return planner_for(settings).max_search_rows()
