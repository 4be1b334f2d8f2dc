"""The small files of a project, and the data file that they point to."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from tui_nn.atomic import atomic_write
from tui_nn.settings import Chosen, InputError, from_toml
from tui_nn.table import source_files

PROJECT_FILE = "project.toml"

T = TypeVar("T")
TablePath = Path | list[Path]
"""A table's file, its folder of Parquet parts, or several of those."""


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


def data_file(project: Path, chosen: Chosen) -> TablePath:
    """The absolute path of the table that a project's settings name, or of each of its files."""
    named = chosen.get("data.path", "")
    paths = [
        (project / expand_home(name)).resolve() for name in (named if isinstance(named, list) else [named])
    ]
    return paths[0] if len(paths) == 1 else paths


def listed(data: TablePath) -> list[Path]:
    """A table's paths as a list, even if there is one."""
    return data if isinstance(data, list) else [data]


def absent(data: TablePath) -> Path | None:
    """The first of a table's paths that is neither a file nor a folder of Parquet parts."""
    for path in listed(data):
        files = source_files(path)
        if not files or not all(file.is_file() for file in files):
            return path
    return None


def seen_from(project: Path, data: Path) -> str:
    """A data file's path relative to the project, so that the two can be moved together."""
    path = os.path.relpath(data.parent.resolve() / data.name, project.resolve())
    return f"./{path}" if path.startswith("~") else path  # A bare ~ would be read as a home folder.


def digest(data: TablePath) -> str:
    """The SHA-256 of a table's file, or of its files' digests in order."""
    digests = []
    for path in source_files(data):
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def check_output(output: Path, *sources: TablePath) -> None:
    """Refuse an output that cannot be written or that is one of `sources`, before any work is done."""
    if (output.exists() and not output.is_file()) or not output.parent.is_dir():
        raise InputError(f"Cannot write {output}. Name a file in a folder that exists.")
    files = (file for source in sources for file in source_files(source))
    if output.exists() and any(file.exists() and output.samefile(file) for file in files):
        raise InputError(f"{output} is an input, and would be overwritten. Name another file.")
