"""Which stopping rules apply to a training, and on which sample."""

from tui_nn.engine.stopping import RULES, TRAINING, VALIDATION, Rules
from tui_nn.settings import InputError, Stopping


def rules_for(
    stopping: Stopping, max_epochs: int | None, every: int, validated: bool, full_batch: bool
) -> Rules:
    if stopping.watch == "both" and not validated:
        raise InputError(
            'stopping.watch = "both" needs a validation sample. '
            "Set split.validation or ensemble.holdback above 0."
        )
    watched = {
        "auto": (VALIDATION,) if validated else (TRAINING,),
        "training": (TRAINING,),
        "both": (TRAINING, VALIDATION),
    }[stopping.watch]
    limits = {key: getattr(stopping, key) for key in RULES} | {"max_epochs": max_epochs or "off"}
    if full_batch and not validated:
        limits["patience"] = "off"
    if not full_batch and TRAINING not in watched:  # they would cost a pass for the training error
        limits["min_change"] = limits["min_error_ratio"] = "off"
    in_force = {key: float(limit) for key, limit in limits.items() if limit != "off"}
    return Rules(in_force, watched, stopping.scope == "ensemble", every)
