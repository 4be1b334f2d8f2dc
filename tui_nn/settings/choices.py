"""What the user chose, and the full settings that follow from it."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from tui_nn.settings.catalogue import CATALOGUE, read_value
from tui_nn.settings.errors import InputError, nearest
from tui_nn.settings.old_presets import OLD_PRESETS
from tui_nn.settings.root import Settings

Chosen = dict[str, Any]
"""Checked values by dotted key, such as {"ensemble.members": 16}."""


def flatten(values: Mapping[str, Any]) -> Chosen:
    """Check dotted or nested values, and give them by dotted key."""
    return merge(*({key: CATALOGUE[key].check(value)} for key, value in _entries(values)))


def merge(*layers: Chosen) -> Chosen:
    """Later wins. Per-column tables are joined entry by entry, and an empty one clears."""
    merged: Chosen = {}
    for layer in layers:
        for key, value in layer.items():
            merged[key] = merged.get(key, {}) | value if value and CATALOGUE[key].is_table else value
    return merged


def parse_assignment(text: str) -> Chosen:
    """The checked value of KEY=VALUE, as given to --set."""
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{text!r} is not of the form KEY=VALUE, such as ensemble.members=16.")
    return flatten({key.strip(): read_value(value.strip())})


def resolve(chosen: Mapping[str, Any]) -> Settings:
    """The preset, then its sections for the model and the optimizer in use, then the user's choices."""
    chosen = flatten(chosen)
    return _over_preset(chosen, _preset(chosen.get("preset", "auto")))


def resolve_old(chosen: Mapping[str, Any]) -> Settings:
    """As `resolve`, for what was stored in format 1 or 2. Later settings take their declared default."""
    chosen = flatten(chosen)
    return _over_preset(chosen, tomllib.loads(OLD_PRESETS[chosen.get("preset", "auto")]))


def resolve_from(parent: Settings, parent_chosen: Chosen, chosen: Chosen) -> Settings:
    """The parent's settings, with only those changes that follow from the user's choosing otherwise.

    So a preset that has changed since the parent was trained changes nothing.
    """
    before, now = values_of(resolve(parent_chosen)), values_of(resolve(chosen))
    changes = {key: value for key, value in now.items() if key in chosen or value != before[key]}
    return with_values(parent, changes)


def values_of(settings: Settings) -> Chosen:
    """Every setting's value, by dotted key."""
    return dict(_entries(settings.model_dump(mode="json")))


def from_values(values: Mapping[str, Any]) -> Settings:
    """The inverse of `values_of`. A setting that is newer than the values takes its declared default."""
    return _build(flatten(values))


def with_values(settings: Settings, values: Chosen) -> Settings:
    """A copy of the settings with these values replaced."""
    return _build(values_of(settings) | values)


def to_toml(chosen: Chosen) -> str:
    """Chosen values as the text of a project file."""
    return tomli_w.dumps(_nested(chosen))


def from_toml(text: str) -> Chosen:
    """A project file's text as checked values."""
    try:
        return flatten(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The settings are not valid TOML: {error}.") from None


def _over_preset(chosen: Chosen, preset: Mapping[str, Any]) -> Settings:
    values = flatten({key: value for key, value in preset.items() if key != "when"})
    for key in ("model", "mlp.optimizer"):
        in_use = CATALOGUE[key].value(_build(values | chosen))
        values |= flatten(preset.get("when", {}).get(in_use, {}))
    return _build(values | chosen)


def _entries(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        key = f"{prefix}{name}"
        table = ".".join(key.split(".")[:2])
        if key in CATALOGUE:
            yield key, value
        elif table in CATALOGUE and CATALOGUE[table].is_table:
            yield table, {key.removeprefix(f"{table}.").strip('"'): value}
        elif isinstance(value, Mapping):
            yield from _entries(value, f"{key}.")
        else:
            same_name = [known for known in CATALOGUE if known.endswith(f".{key.rpartition('.')[2]}")]
            raise InputError(f"There is no setting {key!r}. {nearest(key, same_name or CATALOGUE)}")


def _nested(chosen: Chosen) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key in filter(chosen.__contains__, CATALOGUE):
        section, _, name = key.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[name] = chosen[key]
    return tree


def _build(values: Chosen) -> Settings:
    return Settings.model_validate(_nested(values))


@cache
def _preset(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "presets" / f"{name}.toml").read_text(encoding="utf-8"))
