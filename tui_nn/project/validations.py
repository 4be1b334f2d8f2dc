"""The results of `validate`, kept under the settings and the table that they are for."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from tui_nn.project.files import read_json, write_json
from tui_nn.settings import Chosen, resolve, values_of

FOLDER = "runs/validations"


def keep_validation(project: Path, chosen: Chosen, data_sha256: str, result: dict[str, Any]) -> None:
    """Store a result, for every run with these choices and this table, past or future."""
    path = _path(project, chosen, data_sha256, list(result["targets"]))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_json(path, result)


def kept_validation(
    project: Path, chosen: Chosen, data_sha256: str, targets: list[str]
) -> dict[str, Any] | None:
    """The latest result for these choices and this table, if there is one."""
    path = _path(project, chosen, data_sha256, targets)
    return read_json(path, dict[str, Any]) if path.exists() else None


def _path(project: Path, chosen: Chosen, data_sha256: str, targets: list[str]) -> Path:
    """The targets are named apart, because they may have been proposed and not chosen."""
    identity = values_of(resolve(chosen)) | {"data.path": data_sha256, "data.targets": targets, "cluster": ""}
    return project / FOLDER / f"{sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:16]}.json"
