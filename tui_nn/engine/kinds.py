"""The planner of each kind of member in `MEMBER_KINDS`.

Importing this module also registers every kind's stored classes, which a model file may name.
"""

from importlib import import_module

from tui_nn.engine.planner import Planner
from tui_nn.settings import Settings
from tui_nn.settings.member_kinds import MEMBER_KINDS

PLANNERS: dict[str, type[Planner]] = {
    name: import_module(kind.module).PLANNER for name, kind in MEMBER_KINDS.items()
}


def planner_for(settings: Settings) -> Planner:
    """The planner of the kind of member that the `model` setting names."""
    return PLANNERS[settings.model](settings)
