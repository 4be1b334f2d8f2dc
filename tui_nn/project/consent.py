"""The clusters that this user has agreed to, each for one project.

A cluster is sent the table, and its answers can run code here. A project's files may come from anyone, so the
agreement is kept outside them, in the user's own state folder.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from tui_nn.project.places import state_folder
from tui_nn.settings import InputError

_given: set[Path] = set()  # For a home that cannot be written, as on some compute nodes.


def allow_cluster(project: Path, address: str) -> None:
    """Only for an address that the user has just typed or confirmed."""
    _given.add(mark := _mark(project, address))
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def is_allowed(project: Path, address: str) -> bool:
    mark = _mark(project, address)
    return not address or mark in _given or os.path.exists(mark)  # noqa: PTH110  Path.exists may raise.


def allowed_cluster(project: Path, address: str) -> str:
    if not is_allowed(project, address):
        raise InputError(
            f"The settings of {project} name the cluster {address!r}, which you have not given for it here. "
            'It would get the table, and could run code as you. Train here with --cluster "", or, if you '
            "trust it, give its address with --cluster once."
        )
    return address


def _mark(project: Path, address: str) -> Path:
    return state_folder() / "clusters" / sha256(os.fsencode(f"{project.resolve()}\0{address}")).hexdigest()
