"""The clusters that this user has agreed to, each for one project.

A cluster is sent the table, and its answers can run code here. A project's files may come from anyone, so the
agreement is kept outside them, in the user's own state folder.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from tui_nn.project.locations import state_folder
from tui_nn.settings import InputError

_given: set[Path] = set()  # Kept in memory too, since some compute nodes have a read-only home.


def allow_cluster(project: Path, address: str) -> None:
    """Record the user's consent. Call it only for an address that the user has just typed or confirmed."""
    mark = _mark(project, address)
    _given.add(mark)
    with suppress(OSError):
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def is_allowed(project: Path, address: str) -> bool:
    """Whether the user has agreed to this cluster for this project. No address needs no consent."""
    mark = _mark(project, address)
    return not address or mark in _given or os.path.exists(mark)  # noqa: PTH110  Path.exists may raise.


def allowed_cluster(project: Path, address: str) -> str:
    """The address, if the user has agreed to it. Otherwise raises `InputError`."""
    if not is_allowed(project, address):
        raise InputError(
            f"The settings of {project} name the cluster {address!r}, which you have not given for it here. "
            'It would get the table, and could run code as you. Train here with --cluster "", or, if you '
            "trust it, give its address with --cluster once."
        )
    return address


def _mark(project: Path, address: str) -> Path:
    """The empty file whose existence records the consent."""
    return state_folder() / "clusters" / sha256(os.fsencode(f"{project.resolve()}\0{address}")).hexdigest()
