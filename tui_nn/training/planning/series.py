"""What "auto" means for the networks that learn many rows of series."""

from tui_nn.settings import Chosen, Settings, values_of
from tui_nn.table import Dataset, SeriesSet

MIN_ROWS = 7_500
RECIPE: Chosen = {
    "mlp.hidden": [64, 64, 64],
    "mlp.activation": "relu",
    "mlp.ranks": "off",
    "mlp.embedding": "none",
    "mlp.weight_decay": 0.03,
    "mlp.dropout": 0.05,
    "mlp.relevance": 0.0,
}
"""A remainder is mostly noise, and smooth in its inputs. The usual portfolio is no better, and far slower."""
MUON_RATE = 0.07


def series_recipe(dataset: Dataset, settings: Settings) -> Chosen:
    """Values for the settings that are left at "auto". Empty for a small table, or one of no series."""
    if not isinstance(dataset.series, SeriesSet) or len(dataset.samples["train"]) < MIN_ROWS:
        return {}
    if settings.effort_factor > 1:  # More effort searches for recipes, as on any table.
        return {}
    given = values_of(settings)
    recipe = RECIPE | ({"mlp.learning_rate": MUON_RATE} if settings.mlp.optimizer == "muon" else {})
    return {key: value for key, value in recipe.items() if given[key] == "auto"}
