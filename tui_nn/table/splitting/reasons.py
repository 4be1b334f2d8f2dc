"""One sentence for the user on how the rows were split, and why."""

from tui_nn.settings import Settings
from tui_nn.table.splitting.splitter import Splitter


def plain_reason(splitter: Splitter, method: str, settings: Settings) -> str:
    """Explain a split that the settings alone decide."""
    split, order = settings.split, settings.data.order
    if given := _given(method, settings):
        return f"{given}, and folds are stretches of time." if splitter.in_order else f"{given}."
    if method == "group":
        return f"Rows with the same {split.column!r} stay together, because split.column names it."
    if method == "ordered":
        chosen = "The latest rows are tested" if split.test else "Folds are stretches of time"
        if order:
            return f"{chosen}, because data.order puts the rows in the order of {order!r}."
        cause = "data.lags makes the rows a series" if splitter.by == "time" else 'split.method is "ordered"'
        return f"{chosen}, in the file's order, because {cause}."
    if split.method == "random":
        return 'Rows are split at random, because split.method is "random".'
    if split.detect:
        return "Rows are split at random, because no time order or repeated subjects were found."
    return "Rows are split at random, because no setting gives an order, groups or ranges."


def detected_reason(splitter: Splitter, method: str, settings: Settings) -> str:
    """Explain a split that follows what was detected in the table, which `splitter.reason` names."""
    whole = splitter.by == "subject" or bool(settings.data.order)
    given = _given(method, settings)
    if given or not settings.split.test:
        folds = "keep each subject whole" if whole else "are stretches of time"
        chosen = f"{given}, and folds {folds}" if given else f"Folds {folds}"
    elif whole:
        chosen = (
            "The latest subjects are tested whole"
            if splitter.in_order
            else "Each subject's rows stay together"
        )
    else:
        chosen = "The latest rows are tested"
    return f"{chosen}, because {splitter.reason} (split.detect turns this off)."


def _given(method: str, settings: Settings) -> str:
    """Where the samples come from, if they are not drawn by fractions."""
    return {
        "column": f"The column {settings.split.column!r} gives the samples",
        "ranges": "The row ranges in the settings give the samples",
        "counts": "The counts on the file's first line give the samples",
    }.get(method, "")
