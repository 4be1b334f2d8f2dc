"""The table of the kinds of member that an ensemble can be made of. The `model` setting picks one.

A new kind takes one line here and one module, which defines a `Stack`, a `Group` and a `Planner` (see
engine/planner.py). The table lies this low so that the code that reads and encodes data can consult it too.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class MemberKind:
    """What the rest of the program needs to know about a kind of member before any is trained."""

    module: str  # Its `PLANNER` creates the members. engine/kinds.py imports it.
    classes_only: bool = False  # It cannot predict a number, so a target is read as classes.
    unit_inputs: bool = False  # Its inputs must lie between 0 and 1.
    pass_name: str = "epoch"  # What a pass over the training rows is called.
    rows_held: str = ""  # How a trained member gives away training rows, if it does.


MEMBER_KINDS = {
    "mlp": MemberKind("tui_nn.engine.mlp.planning.planner"),
    "sfam": MemberKind(
        "tui_nn.engine.sfam.planner",
        classes_only=True,
        unit_inputs=True,
        pass_name="cycle",
        rows_held="training rows, as SFAM's smallest nodes",
    ),
}
