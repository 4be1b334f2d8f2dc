"""Where rounds run: on this machine's cores, or on a cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Protocol

from tui_nn.blas import one_blas_thread
from tui_nn.threads import limit_threads
from tui_nn.training.parallel.processes import LocalWorkers

__all__ = ["Workers", "limit_jobs", "one_blas_thread", "open_workers"]


class Workers(Protocol):
    """An executor of rounds."""

    def share(self, data: Any) -> Any:
        """A handle that stands for the data among `submit`'s arguments."""

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        """Start `function(*arguments)` on a worker."""


@contextmanager
def open_workers(jobs: int | None = None, cluster: str = "") -> Iterator[Workers]:
    """This machine's cores, or a Dask cluster. `jobs` also bounds what the caller does meanwhile."""
    with limit_jobs(jobs):
        if cluster:
            from tui_nn.training.parallel.cluster import open_cluster

            with open_cluster(cluster) as workers:
                yield workers
        else:
            with LocalWorkers() as local:
                yield local


@contextmanager
def limit_jobs(jobs: int | None) -> Iterator[None]:
    """Bound the cores that this thread's work takes, in our own pools and in the BLAS library's."""
    with limit_threads(jobs), one_blas_thread():
        yield
