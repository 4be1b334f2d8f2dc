"""How the stages of a training share its limits on time and epochs."""

from tui_nn.engine.kinds import planner_for
from tui_nn.engine.rounds import Group
from tui_nn.settings import Settings
from tui_nn.training.stages import pruning
from tui_nn.training.stages.names import StageName
from tui_nn.training.stages.stage import Stage

SEARCH_FRACTION = 0.5  # A search sees only some of the rows, so it must leave room for the training.
REFIT_FRACTION = 0.6  # A refit has more rows than the training before it.
MIN_MINUTES = 1e-12  # A stage that starts late still makes one pass.


def minutes_left(settings: Settings, seconds: float) -> float:
    """What remains of stopping.max_minutes after `seconds` of training."""
    limit = settings.stopping.max_minutes
    return float("inf") if limit == "off" else limit - seconds / 60


def share_minutes(
    stage: Stage, settings: Settings, seconds: float, prunes: bool, refit_follows: bool
) -> None:
    """Limit a new stage to its share of the time that is left after `seconds` of training."""
    if settings.stopping.max_minutes == "off":
        return
    minutes = minutes_left(settings, seconds)
    if refit_follows:
        minutes *= 1 - REFIT_FRACTION
    if stage.name == StageName.SEARCH:
        minutes *= SEARCH_FRACTION
    elif prunes and list(stage.groups[0].early_stopping.rules.limits) == ["max_minutes"]:
        # Only the clock ends such a round, so the first would otherwise leave nothing for the rest.
        minutes /= pruning.rounds_left(len(stage.inputs))
    for group in stage.groups:
        group.early_stopping.set_limit("max_minutes", max(minutes, MIN_MINUTES))


def share_epochs_with_training(search: Stage, settings: Settings) -> None:
    """Cut a search's epochs, so that its winner has some left to train on."""
    for group, limit in _epoch_limits(search, settings):
        group.limit_epochs(max(1, int(limit * SEARCH_FRACTION)))


def deduct_epochs(stage: Stage, settings: Settings, spent: int) -> bool:
    """Take a search's epochs off the stage's limit. If none would be left, change nothing and say False."""
    limits = _epoch_limits(stage, settings)
    if any(limit <= spent for _, limit in limits):
        return False
    for group, limit in limits:
        group.limit_epochs(limit - spent)
    return True


def _epoch_limits(stage: Stage, settings: Settings) -> list[tuple[Group, int]]:
    """Each group with its limit on epochs, if a search and the training after it draw on the same limit."""
    sized_per_stage = settings.stopping.max_epochs in ("auto", "off")
    if sized_per_stage or not planner_for(settings).CONTINUES_SEARCH_WINNER:
        return []
    return [(group, int(group.early_stopping.rules.limits["max_epochs"])) for group in stage.groups]
