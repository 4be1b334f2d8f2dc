"""Settings that cannot go together, or with this table."""

from tui_nn.settings import InputError, Settings, nearest
from tui_nn.table import Dataset
from tui_nn.training.finalize import trees


def check(dataset: Dataset, settings: Settings) -> None:
    """Refuse, before any training, what could not be trained or decided."""
    numbers = [name for name, kind in dataset.targets.items() if kind == "number"]
    if settings.member_kind.classes_only and numbers:
        raise InputError(
            f"{settings.model.upper()} predicts classes only, and the target {numbers[0]!r} is a number. "
            'Use model "mlp", or list the target in data.categories to treat its values as classes.'
        )
    if settings.ensemble.prune and not (len(dataset.samples["validation"]) or settings.ensemble.holdback):
        raise InputError(
            "ensemble.prune needs a validation sample. Set split.validation or ensemble.holdback above 0."
        )
    if settings.trees:
        trees.check_installed()
    classes = [
        level
        for name in dataset.targets
        if name not in numbers
        for level in dataset.values[name].cat.categories
    ]
    for name in settings.decision.costs:
        if name not in classes:
            raise InputError(
                f"decision.costs names {name!r}, which is no class of a target. {nearest(name, classes)}"
            )


def check_effort(dataset: Dataset, settings: Settings) -> None:
    """Refuse more effort where the search could not spend it."""
    if settings.effort_factor <= 1:
        return
    searches = f"effort = {settings.effort!r} searches for more recipes"
    if settings.model != "mlp":
        raise InputError(f'{searches}, which only model "mlp" has.')
    if settings.ensemble.members != "auto":
        raise InputError(f'{searches}, so it needs ensemble.members = "auto", as in the preset auto.')
    if not (len(dataset.samples["validation"]) or settings.ensemble.holdback):
        raise InputError(
            f"{searches}, and needs rows to compare them on. "
            "Set split.validation or ensemble.holdback above 0."
        )
