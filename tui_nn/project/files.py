"""The small files of a project, and the data file that they point to."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from tui_nn.settings import Chosen, InputError, from_toml
from tui_nn.table import whole_file

PROJECT_FILE = "project.toml"


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise InputError(f"{path} is missing or damaged. Restore it, or train a new run.") from None


def read_chosen(path: Path) -> Chosen:
    try:
        return from_toml(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}. {error}") from None


def data_file(project: Path, chosen: Chosen) -> Path:
    """Where the settings of the project in that folder say that its table is."""
    return (project / Path(chosen.get("data.path", "")).expanduser()).resolve()


def seen_from(project: Path, data: Path) -> str:
    """A data file as `data.path` names it, so that the two can move together."""
    return os.path.relpath(data.parent.resolve() / data.name, project.resolve())


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_output(output: Path, *sources: Path) -> None:
    """Refuse, before any work, a file that cannot or must not be written."""
    if (output.exists() and not output.is_file()) or not output.parent.is_dir():
        raise InputError(f"Cannot write {output}. Name a file in a folder that exists.")
    if output.exists() and any(source.exists() and output.samefile(source) for source in sources):
        raise InputError(f"{output} is an input, and would be overwritten. Name another file.")
