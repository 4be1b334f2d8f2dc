"""Rounds on the workers of a Dask cluster."""

import asyncio
import logging
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib import metadata, util
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import ref

from tui_nn.blas import one_blas_thread
from tui_nn.engine.worker import packed
from tui_nn.settings import InputError
from tui_nn.training.parallel.cluster_keys import NEEDS_EXTRA

try:
    import dask
    import distributed

    from tui_nn.training.parallel.encryption import check_links, security_for
except ImportError:
    raise InputError(NEEDS_EXTRA) from None

CONNECT_SECONDS = 3
WITHOUT_WORKERS_SECONDS = 60
POLL_SECONDS = 5
MAX_IN_FLIGHT = 512
# A round carries its members' state, which Dask would warn of as a large task.
QUIET = {"distributed.admin.large-graph-warning-threshold": "1 TB"}
DASK_LOGS = ("distributed", "tornado")
INSTEAD = 'Or train here, with cluster set to "".'
GONE = "The cluster's scheduler is gone. Start it again, and resume."


@dataclass(frozen=True)
class Handle:
    """The name of data that lies on the workers. The data is dropped once nothing holds its handle."""

    name: str


@dataclass
class Shared(distributed.WorkerPlugin):  # type: ignore[misc]
    """Data that each worker gets once, also one that joins later.

    Scattering would not do: Dask drops spare copies between rounds, and the last copy dies with its worker.
    """

    data: Any


class Cleanup(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a client's data off the cluster when it leaves, however it leaves."""

    name, idempotent = "tui-nn", True

    def remove_client(self, scheduler: Any, client: str) -> None:
        names = [name for name in scheduler.worker_plugins if name.startswith(client)]
        asyncio.gather(*(scheduler.unregister_worker_plugin(None, name) for name in names))


class Cluster:
    """Workers on a Dask cluster."""

    def __init__(self, client: Any, waiters: ThreadPoolExecutor) -> None:
        self._client, self._waiters = client, waiters
        self._handles: dict[str, ref[Handle]] = {}

    def check_versions(self) -> None:
        """Refuse a cluster whose software differs from this machine's, since it might train differently."""
        if not self._client.nthreads():
            raise InputError(f"The cluster has no worker yet. Start one, and try again. {INSTEAD}")
        builds = {"scheduler": self._client.run_on_scheduler(_build_reader())}
        builds |= {f"worker {at}": build for at, build in self._client.run(_build_reader()).items()}
        for who, build in builds.items():
            _require_same(who, build, _own_build())

    def share(self, data: Any) -> Handle:
        handle = Handle(f"{self._client.id}-{uuid4()}")
        with _plain_errors(self._client):
            for name in [name for name, held in self._handles.items() if held() is None]:
                self._client.unregister_worker_plugin(name)
                del self._handles[name]
            self._client.register_plugin(Shared(data), name=handle.name)
        self._handles[handle.name] = ref(handle)
        return handle

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        # As bytes, so that Dask neither walks the state nor runs a task twice on arrays changed in place.
        return self._waiters.submit(self._result, packed((function, arguments)))

    def _result(self, task: bytes) -> Any:
        with _plain_errors(self._client):
            future = self._client.submit(_work, task, _own_build(), key=f"round-{uuid4().hex}")
            worker_seen = time.monotonic()
            while True:
                with suppress(TimeoutError):
                    return pickle.loads(future.result(POLL_SECONDS))
                # Asking also finds out a scheduler that has gone without cancelling the round.
                if self._client.nthreads():
                    worker_seen = time.monotonic()
                elif time.monotonic() - worker_seen > WITHOUT_WORKERS_SECONDS:
                    raise InputError("The cluster has no worker left. Start one, and resume.")


@contextmanager
def open_cluster(address: str) -> Iterator[Cluster]:
    """Connect to the scheduler at this address, and check its encryption and versions."""
    security = security_for(address)
    with dask.config.set(QUIET), _without_dask_logs(), ThreadPoolExecutor(MAX_IN_FLIGHT) as waiters:
        try:
            # This thread may have an event loop already.
            waiters.submit(asyncio.run, _probe(address, security)).result()
            client = distributed.Client(
                address,
                timeout=CONNECT_SECONDS,
                security=security,
                set_as_default=False,
                direct_to_workers=False,
            )
        except Exception as error:  # Whatever else listens there can make Dask fail in any way.
            raise _no_answer(address, security, error) from None
        try:
            cluster = Cluster(client, waiters)
            with _plain_errors(client):
                check_links(client, address)
                cluster.check_versions()
                client.register_plugin(Cleanup())
            yield cluster
        finally:
            # Closing ends the threads that wait on the client. A scheduler that dies now takes no work along.
            with suppress(Exception):  # A client that is reconnecting can fail in any way.
                client.close()


async def _probe(address: str, security: Any) -> None:
    """Check that a scheduler answers. A client's timeout skips the handshake, so it could wait for ever."""
    arguments = security.get_connection_args("client")
    async with (
        asyncio.timeout(2 * CONNECT_SECONDS),
        distributed.rpc(address, timeout=CONNECT_SECONDS, connection_args=arguments) as scheduler,
    ):
        await scheduler.identity()


def _no_answer(address: str, security: Any, error: Exception) -> InputError:
    cause = " ".join(str(error).split()).rstrip(".") or "it is silent"
    keys = " with this machine's keys, which last a year" if security.require_encryption else ""
    return InputError(
        f"No Dask scheduler answers at {address!r}: {cause}. "
        f"Check the address, such as tls://host:8786, and that the scheduler runs{keys}. {INSTEAD}"
    )


@contextmanager
def _without_dask_logs() -> Iterator[None]:
    """Dask logs a lost connection with tracebacks, where the user needs only our one line."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    names = [name for name in list(logging.root.manager.loggerDict) if name.startswith(DASK_LOGS)]
    for name in names:
        logging.getLogger(name).addFilter(drop)
    try:
        yield
    finally:
        for name in names:
            logging.getLogger(name).removeFilter(drop)


@contextmanager
def _plain_errors(client: Any) -> Iterator[None]:
    """Turn Dask's failures into errors that tell the user what to do."""
    try:
        yield
    except distributed.KilledWorker:
        raise InputError("One round killed several workers. Give them more memory, and resume.") from None
    except (CancelledError, asyncio.CancelledError, OSError):
        raise InputError(GONE) from None
    except Exception:
        if client.status == "running":
            raise
        raise InputError(GONE) from None  # A client that has lost its scheduler fails in many ways.


def _work(task: bytes, build: dict[str, str]) -> bytes:
    """Run one pickled task on a worker, with each handle replaced by its data."""
    worker = distributed.get_worker()
    _require_same(f"worker {worker.address}", _own_build(), build)  # It may have joined after the check.
    function, arguments = pickle.loads(task)
    if any(isinstance(given, Handle) and given.name not in worker.plugins for given in arguments):
        raise InputError("The cluster lost the table when its scheduler was restarted or cut off. Resume.")
    arguments = [
        worker.plugins[given.name].data if isinstance(given, Handle) else given for given in arguments
    ]
    with one_blas_thread():
        return packed(function(*arguments))


def _require_same(who: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, version in ours.items():
        if theirs[name] != version:
            raise InputError(
                f"The cluster's {who} has {name} {theirs[name]}, and this machine has {version}. "
                "Install the same version on both."
            )


def _build_reader() -> Callable[[], dict[str, str]]:
    """A reader of versions. It is nested, so Dask sends it whole, even where tui-nn is missing."""

    def build() -> dict[str, str]:
        installed = {"Python": "{}.{}".format(*sys.version_info)}
        for name in ("tui-nn", "numpy", "distributed"):
            installed[name] = next((found.version for found in metadata.distributions(name=name)), "missing")
        # Two commits can share a version, and still train differently.
        package = util.find_spec("tui_nn")
        files = sorted(Path(str(package.origin)).with_name("engine").rglob("*.py")) if package else []
        return installed | {"engine": sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:8]}

    return build


_own_build = cache(_build_reader())
