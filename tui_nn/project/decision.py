"""A change to `decision.*` alone makes a child run without training."""

from collections.abc import Iterable

from tui_nn.analysis.decision import needs_training
from tui_nn.project.runs.run import Run
from tui_nn.settings import Chosen, InputError, resolve, values_of, with_values

UNRELATED_KEYS = ("data.path", "cluster")  # Neither bears on the model. The table is compared by content.


def decision_change(runs: Iterable[Run], chosen: Chosen) -> tuple[Run, Chosen] | None:
    """The first of these runs that was trained with the same choices, and how `decision.*` has changed since.

    None if there is no such run, or nothing has changed, or the change takes training.
    """
    wanted = values_of(resolve(chosen))
    for run in runs:
        try:
            if run.status != "finished" or run.final:
                continue
            had = values_of(resolve(run.chosen))
        except InputError:  # A damaged run must not stand in the way of a new one.
            continue
        changes = {
            key: value for key, value in wanted.items() if value != had[key] and key not in UNRELATED_KEYS
        }
        if all(key.startswith("decision.") for key in changes):
            is_instant = changes and not needs_training(run.settings, with_values(run.settings, changes))
            return (run, changes) if is_instant else None
    return None
