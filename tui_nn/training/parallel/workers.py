"""Where rounds run: on this machine's threads, or on a cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Protocol

from tui_nn.blas import limit_this_thread, one_blas_thread
from tui_nn.threads import Pool, limit_threads, thread_count

__all__ = ["Threads", "Workers", "limit_jobs", "one_blas_thread", "open_workers"]


class Workers(Protocol):
    """An executor of rounds."""

    def share(self, data: Any) -> Any:
        """A handle that stands for the data among `submit`'s arguments."""

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        """Start `function(*arguments)` on a worker."""


class Threads(Pool):
    """Workers that are threads of this process, so data needs no copying."""

    def __init__(self) -> None:
        super().__init__(thread_count(), limit_this_thread)

    def share(self, data: Any) -> Any:
        return data

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)  # so that cancelled work ends at once


@contextmanager
def open_workers(jobs: int | None = None, cluster: str = "") -> Iterator[Workers]:
    """Threads, or the Dask cluster at an address. `jobs` also bounds what the caller does meanwhile."""
    with limit_jobs(jobs):
        if cluster:
            from tui_nn.training.parallel.cluster import open_cluster

            with open_cluster(cluster) as workers:
                yield workers
        else:
            with Threads() as threads:
                yield threads


@contextmanager
def limit_jobs(jobs: int | None) -> Iterator[None]:
    """Bound the cores that this thread's work takes, in our own pools and in the BLAS library's."""
    with limit_threads(jobs), one_blas_thread():
        yield
