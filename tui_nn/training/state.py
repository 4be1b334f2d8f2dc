"""The state of a training, which is what a checkpoint holds."""

from dataclasses import dataclass, field

from tui_nn.model.model import Model
from tui_nn.records import stored
from tui_nn.settings import Chosen
from tui_nn.training.stages.names import StageName
from tui_nn.training.stages.stage import Stage


@stored("State")
@dataclass
class State:
    """Everything that cannot be worked out again from the table and the settings."""

    parent: Model | None  # The model that is trained further.
    final_of: Model | None  # The model whose settings are trained on all labelled rows.
    found: Chosen = field(default_factory=dict)  # Settings that the training has chosen itself.
    stage: Stage = field(default_factory=lambda: Stage(StageName.TRAIN, [], [], []))
    best: Stage | None = None  # While pruning, the stage with the best inputs so far.
    evaluated: Stage | None = None  # During a refit, the finished stage whose members are to be scored.
    seconds: float = 0.0
    inherited_epochs: int = 0  # The epochs that the parent had trained for.
    ended: bool = False
    log: list[str] = field(default_factory=list)
    steered: dict[str, float] = field(default_factory=dict)  # The user's changes, which every stage obeys.
