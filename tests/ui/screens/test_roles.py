from types import SimpleNamespace

from tui_nn.table import KINDS
from tui_nn.ui.screens.configure.roles import roles_for


def test_the_kinds_that_training_can_predict_are_offered_as_targets():
    for role in ("target", "extra target"):
        offered = {kind for kind in KINDS if role in roles_for(SimpleNamespace(kind=kind))}
        assert offered == {"number", "category", "duration", "time"}
