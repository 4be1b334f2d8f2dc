"""Every setting, declared once."""

from tui_nn.settings.catalogue import CATALOGUE, Setting
from tui_nn.settings.choices import (
    Chosen,
    flatten,
    from_toml,
    from_values,
    merge,
    parse_assignment,
    resolve,
    to_toml,
    values_of,
    with_values,
)
from tui_nn.settings.data import Data, Scaling, Split
from tui_nn.settings.errors import InputError, nearest
from tui_nn.settings.learning import Decision, Ensemble, Mlp, Sfam, Stopping
from tui_nn.settings.root import Settings

__all__ = [
    "CATALOGUE",
    "Chosen",
    "Data",
    "Decision",
    "Ensemble",
    "InputError",
    "Mlp",
    "Scaling",
    "Setting",
    "Settings",
    "Sfam",
    "Split",
    "Stopping",
    "flatten",
    "from_toml",
    "from_values",
    "merge",
    "nearest",
    "parse_assignment",
    "resolve",
    "to_toml",
    "values_of",
    "with_values",
]
