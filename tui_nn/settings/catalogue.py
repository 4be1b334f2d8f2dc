"""The declarations as a flat list, for `--set`, the forms and the reference page."""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from tui_nn.settings.errors import InputError, nearest
from tui_nn.settings.root import Settings
from tui_nn.settings.values import CONFIG, Section, Words


@dataclass(frozen=True)
class Setting:
    """One declared setting, by its dotted key."""

    key: str
    help: str
    only: str | None
    annotation: Any

    @property
    def section(self) -> str:
        """The part of the key before the dot."""
        return self.key.rpartition(".")[0]

    @property
    def choices(self) -> list[str]:
        """The fixed words that it takes."""
        return [
            word for option in self._options if get_origin(option) is Literal for word in get_args(option)
        ]

    @property
    def free_forms(self) -> list[str]:
        """Descriptions of the other values that it takes."""
        return [note.text for option in self._options for note in get_args(option) if isinstance(note, Words)]

    @property
    def accepts(self) -> str:
        """All that it takes, in words."""
        *others, last = [*map(json.dumps, self.choices), *self.free_forms]
        return f"{', '.join(others)} or {last}" if others else last

    @property
    def is_table(self) -> bool:
        """Whether it holds one entry per column or class."""
        return get_origin(self.annotation) is Annotated and get_origin(self.annotation.__origin__) is dict

    def applies(self, settings: Settings) -> bool:
        """Whether the chosen kind of model uses it."""
        return self.only in (None, settings.model)

    def value(self, settings: Settings) -> Any:
        """Its value in these settings, as plain JSON."""
        return self._adapter.dump_python(reduce(getattr, self.key.split("."), settings), mode="json")

    def check(self, value: Any) -> Any:
        """The value in its stored form, or a refusal by name."""
        try:
            return self._adapter.dump_python(self._adapter.validate_python(value), mode="json")
        except ValidationError:
            hint = nearest(value, self.choices) if isinstance(value, str) else ""
            raise InputError(
                f"{self.key} cannot be {value!r}: it takes {self.accepts}. {hint}".strip()
            ) from None

    def parse(self, text: str) -> Any:
        """The checked value of what a user typed."""
        return self.check(read_value(text))

    def show(self, value: Any) -> str:
        """The text that `parse` reads back as `value`."""
        return value if isinstance(value, str) and read_value(value) == value else _as_toml(value)

    @property
    def _options(self) -> tuple[Any, ...]:
        return get_args(self.annotation) if get_origin(self.annotation) is Union else (self.annotation,)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation, config=CONFIG)


def read_value(text: str) -> Any:
    """TOML, or else a bare word."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_toml(key)} = {_as_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def _declared(section: type[Section], name: str = "") -> Iterator[Setting]:
    hints = get_type_hints(section, include_extras=True)
    for key, field in section.model_fields.items():
        if isinstance(extra := field.json_schema_extra, dict):
            only = name if name in get_args(Settings.model_fields["model"].annotation) else extra["only"]
            yield Setting(
                f"{name}.{key}".lstrip("."), str(field.description), str(only) if only else None, hints[key]
            )
        else:
            yield from _declared(hints[key], key)


CATALOGUE = {setting.key: setting for setting in _declared(Settings)}
