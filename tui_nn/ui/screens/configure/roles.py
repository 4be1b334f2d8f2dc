"""Turning a choice of a column's role or kind into a change to the settings."""

from tui_nn.settings import Chosen, InputError
from tui_nn.table import KINDS, Column, kind_settings

ROLES = {
    "input": "Predict from it, even if it was set aside.",
    "target": "Predict it, and nothing else.",
    "extra target": "Predict it as well.",
    "ignored": "Leave it out.",
    "label": "It names the rows.",
    "time": "It puts the rows in order, so that they can be forecast.",
    "weight": "It weights the rows in training.",
}
SINGLE_COLUMN_ROLES = {"label": "data.label", "time": "data.order", "weight": "data.weight"}
TARGET_KINDS = tuple(name for name, kind in KINDS.items() if kind.target_kind)
# The kinds of column that can take a role, for the roles that not every kind can take.
ROLE_KINDS = {
    "target": TARGET_KINDS,
    "extra target": TARGET_KINDS,
    "time": ("number", "date"),
    "weight": ("number",),
}


def roles_for(column: Column) -> dict[str, str]:
    """The ROLES that a column of this kind can take."""
    return {
        role: about for role, about in ROLES.items() if column.kind in ROLE_KINDS.get(role, [column.kind])
    }


def with_role(chosen: Chosen, columns: list[Column], column: Column, role: str) -> Chosen:
    """The chosen settings once `column` has one of the ROLES. The only target cannot be given up."""
    targets = chosen.get("data.targets") or [other.name for other in columns if other.role == "target"]
    other_targets = [name for name in targets if name != column.name]
    changed = _without(chosen, column.name, "data.ignore", "data.keep", *SINGLE_COLUMN_ROLES.values())
    if role == "target":
        changed["data.targets"] = [column.name]
    elif role == "extra target":
        changed["data.targets"] = [*other_targets, column.name]
    elif column.role == "target":
        if not other_targets:
            raise InputError(f"{column.name} is the only target. First move to another column and press p.")
        changed["data.targets"] = other_targets

    if role in SINGLE_COLUMN_ROLES:
        changed[SINGLE_COLUMN_ROLES[role]] = column.name
    elif role == "ignored":
        _add(changed, "data.ignore", column.name)
    elif role == "input" and column.set_aside:
        _add(changed, "data.keep", column.name)
    return changed


def with_kind(chosen: Chosen, column: Column, kind: str) -> Chosen:
    """The chosen settings once `column` is read as that kind. With any other word, its kind is guessed."""
    settings = kind_settings()
    changed = _without(chosen, column.name, *settings.values())
    if kind in settings:
        _add(changed, settings[kind], column.name)
    return changed


def _add(chosen: Chosen, key: str, name: str) -> None:
    chosen[key] = [*chosen.get(key, []), name]


def _without(chosen: Chosen, name: str, *keys: str) -> Chosen:
    """Take a column's name out of these settings, and drop those that it leaves empty."""
    changed = dict(chosen)
    for key in keys:
        value = changed.pop(key, None)
        if isinstance(value, list):
            value = [other for other in value if other != name]
        if value and value != name:
            changed[key] = value
    return changed
