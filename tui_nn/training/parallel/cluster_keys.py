"""The key that a cluster's machines share, in a Dask configuration file that makes them require it."""

import json
import os
from pathlib import Path
from typing import Any

from tui_nn.settings import InputError

NEEDS_EXTRA = "A cluster needs Dask and cryptography. Install tui-nn with its cluster extra: '.[cluster]'."


def keys_file() -> Path:
    """Where this user's cluster keys are kept."""
    return Path.home() / ".config/tui-nn/cluster.yaml"


def make_keys(replace: bool = False) -> Path:
    """Write a new key and its certificate, for this user's eyes only."""
    try:
        from distributed import Security

        security = Security.temporary()
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    # The file holds the key itself and no paths, so a copy works on any machine.
    pair = {"cert": security.tls_client_cert, "key": security.tls_client_key}
    tls = {"ca-file": security.tls_ca_file, "scheduler": pair, "worker": pair, "client": pair}
    # Dask always opens an HTTP port, which asks for no key. It is left with no pages to serve.
    no_pages: dict[str, Any] = {"http": {"routes": []}}
    config = {"comm": {"require-encryption": True, "tls": tls}, "scheduler": no_pages, "worker": no_pages}

    path = keys_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    if replace:
        path.unlink(missing_ok=True)
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise InputError(
            f"{path} already holds keys. --replace makes new ones, which every machine then needs."
        ) from None
    with os.fdopen(descriptor, "w") as file:
        json.dump({"distributed": config}, file, indent=2)  # JSON is also YAML.
    return path


def client_security() -> Any:
    """Dask's `Security` for a TLS client: from the keys file, or else from the user's Dask configuration."""
    import dask
    from distributed import Security

    path = keys_file()
    try:
        with dask.config.set(_stored_tls(path)):
            security = Security(require_encryption=True)
        context = security.get_connection_args("client")["ssl_context"]
    except (OSError, ValueError, LookupError, TypeError) as error:
        source = path if path.exists() else "Dask's configuration"
        raise InputError(
            f"The keys in {source} cannot be used ({error}). `tui-nn cluster-keys --replace` makes new ones."
        ) from None
    if context is None:
        raise InputError(f"There are no keys in {path}. Copy the cluster's, or run `tui-nn cluster-keys`.")
    return security


def _stored_tls(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    tls = json.loads(path.read_bytes())["distributed"]["comm"]["tls"]
    return {
        "distributed.comm.tls.ca-file": tls["ca-file"],
        "distributed.comm.tls.client.cert": tls["client"]["cert"],
        "distributed.comm.tls.client.key": tls["client"]["key"],
    }
