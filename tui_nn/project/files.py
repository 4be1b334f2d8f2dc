"""The small files of a project, and the data file that they point to."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from tui_nn.atomic import atomic_write
from tui_nn.settings import Chosen, InputError, from_toml

PROJECT_FILE = "project.toml"

T = TypeVar("T")


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text, whole or not at all."""
    with atomic_write(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Write indented JSON, whole or not at all."""
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path, kind: type[T]) -> T:
    """The file's content, checked against the type that it should have."""
    try:
        return TypeAdapter(kind).validate_json(path.read_bytes(), strict=True)
    except (OSError, ValueError):
        raise damaged(path) from None


def damaged(path: Path) -> InputError:
    """The error for a run's file that cannot be used."""
    return InputError(f"{path} is missing or damaged. Restore it, or train a new run.")


def read_chosen(path: Path) -> Chosen:
    """The settings in a TOML file, by dotted key."""
    try:
        return from_toml(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}. {error}") from None


def expand_home(path: Path | str) -> Path:
    """~ and ~user are home folders. A name such as ~data.csv, which is no user's, stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111  Path.expanduser raises for an unknown user.


def data_file(project: Path, chosen: Chosen) -> Path:
    """The absolute path of the table that a project's settings name."""
    return (project / expand_home(chosen.get("data.path", ""))).resolve()


def seen_from(project: Path, data: Path) -> str:
    """A data file's path relative to the project, so that the two can be moved together."""
    path = os.path.relpath(data.parent.resolve() / data.name, project.resolve())
    return f"./{path}" if path.startswith("~") else path  # A bare ~ would be read as a home folder.


def digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_output(output: Path, *sources: Path) -> None:
    """Refuse an output that cannot be written or that is one of `sources`, before any work is done."""
    if (output.exists() and not output.is_file()) or not output.parent.is_dir():
        raise InputError(f"Cannot write {output}. Name a file in a folder that exists.")
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise InputError(f"{output} is an input, and would be overwritten. Name another file.")
