"""A column's role or kind, as a change to the settings."""

from typing import Any

from tui_nn.settings import Chosen, InputError
from tui_nn.table import Column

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
KINDS = {"number": "data.numbers", "category": "data.categories", "date": "data.dates"}


def with_role(chosen: Chosen, columns: list[Column], column: Column, role: str) -> Chosen:
    targets = chosen.get("data.targets") or [other.name for other in columns if other.role == "target"]
    others = [name for name in targets if name != column.name]
    if column.role == "target" and not others and "target" not in role:
        raise InputError(f"{column.name} is the only target. First move to another column and press p.")
    changed = _without(chosen, column.name, "data.ignore", "data.keep", *SINGLE_COLUMN_ROLES.values())
    if "target" in role or column.role == "target":
        changed["data.targets"] = others * (role != "target") + [column.name] * ("target" in role)
    if role in SINGLE_COLUMN_ROLES:
        changed[SINGLE_COLUMN_ROLES[role]] = column.name
    elif role == "ignored" or (role == "input" and column.set_aside):
        _add(changed, "data.ignore" if role == "ignored" else "data.keep", column.name)
    return changed


def with_kind(chosen: Chosen, column: Column, kind: str) -> Chosen:
    changed = _without(chosen, column.name, *KINDS.values())
    if kind in KINDS:
        _add(changed, KINDS[kind], column.name)
    return changed


def _add(chosen: Chosen, key: str, name: str) -> None:
    chosen[key] = [*chosen.get(key, []), name]


def _without(chosen: Chosen, name: str, *keys: str) -> Chosen:
    def rest(value: Any) -> Any:
        return (
            [other for other in value if other != name]
            if isinstance(value, list)
            else value != name and value
        )

    return {key: value for key, value in chosen.items() if key not in keys} | {
        key: rest(chosen[key]) for key in keys if key in chosen and rest(chosen[key])
    }
