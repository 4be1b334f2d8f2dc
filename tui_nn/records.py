"""The table from the names in stored files to today's classes and fields.

A stored name never changes. A class or a field can be renamed, since its `stored` line keeps that name.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Record:
    """How one dataclass is stored."""

    name: str
    cls: type
    stored_fields: dict[str, str]  # The stored name of each field.

    def contents(self, value: object) -> dict[str, Any]:
        """The values of its fields, by their stored names."""
        return {stored_name: getattr(value, name) for name, stored_name in self.stored_fields.items()}

    def build(self, contents: Mapping[str, Any], old: bool = False) -> Any:
        """A missing field takes its default, unless the file is `old` and the class has `migrated`."""
        names = {stored_name: name for name, stored_name in self.stored_fields.items()}
        values = {names[stored_name]: value for stored_name, value in contents.items()}
        if old and hasattr(self.cls, "migrated"):
            values = self.cls.migrated(values)
        return self.cls(**values)


RECORDS: dict[str, Record] = {}
"""The only classes that a file may name."""
_BY_CLASS: dict[type, Record] = {}


def stored(name: str, /, **renamed: str) -> Callable[[type[T]], type[T]]:
    """Enter a dataclass in the table as `name`. `renamed` maps fields to their stored names."""

    def enter(cls: Any) -> Any:
        stored_fields = {each.name: renamed.get(each.name, each.name) for each in fields(cls) if each.init}
        RECORDS[name] = _BY_CLASS[cls] = Record(name, cls, stored_fields)
        return cls

    return enter


def record_of(value: object) -> Record:
    """The table's entry for the value's class."""
    return _BY_CLASS[type(value)]
