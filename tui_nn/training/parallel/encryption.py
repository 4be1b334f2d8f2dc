"""Nothing goes to another machine unencrypted, unless the user names the cluster that may get it so."""

import os
from ipaddress import ip_address
from typing import Any

from distributed import Security
from distributed.comm import parse_address, parse_host_port

from tui_nn.settings import InputError
from tui_nn.training.parallel.cluster_keys import client_security

# This is a variable of the environment and no setting, so that a project's files can never ask for it.
UNENCRYPTED = "TUI_NN_UNENCRYPTED"


def security_for(address: str) -> Any:
    """Dask's `Security` for a scheduler's address. It is judged by its text, with no name looked up."""
    if parse_address(address)[0] == "tls":
        return client_security()
    if not (_is_local(address) or _is_exempt(address)):
        raise InputError(f"{address!r} would get the table unencrypted. {_advice(address)}")
    return Security()


def check_links(client: Any, address: str) -> None:
    """The scheduler passes the table on, so its links to workers, present and future, must be safe too."""

    def links(dask_scheduler: Any) -> tuple[bool, list[str]]:
        listening = [listener.listen_address for listener in dask_scheduler.listeners]
        return dask_scheduler.security.require_encryption, [*listening, *dask_scheduler.workers]

    if _is_exempt(address):
        return
    encrypted, ends = client.run_on_scheduler(links)
    if not encrypted and (remote := [end for end in ends if not _is_local(end)]):
        raise InputError(
            f"The scheduler does not require encryption, and could pass the table on through {remote[0]!r}. "
            + _advice(address)
        )


def _is_local(address: str) -> bool:
    scheme, location = parse_address(address)
    if scheme not in ("tcp", "tls"):
        return scheme == "inproc"
    try:
        host, _ = parse_host_port(location, default_port=0)
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def _is_exempt(address: str) -> bool:
    return os.environ.get(UNENCRYPTED) == address


def _advice(address: str) -> str:
    return (
        "Start the cluster with the keys of `tui-nn cluster-keys`, and give its address as tls://HOST:PORT. "
        f"To do without encryption, set the environment variable {UNENCRYPTED} to {address!r}."
    )
