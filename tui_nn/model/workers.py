"""Where rounds run: on this machine's threads, or on a cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any, Protocol, Self

import numpy as np
from threadpoolctl import ThreadpoolController


class Workers(Protocol):
    def share(self, data: Any) -> Any:
        """A handle that stands for the data among `submit`'s arguments."""

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]: ...


class Threads(ThreadPoolExecutor):
    def __enter__(self) -> Self:
        # Once it has freed a block this large, glibc keeps freed memory for reuse (see mallopt(3)).
        # Otherwise each piece of work would fault its arrays in anew, which adds a quarter to its time.
        np.empty(31 << 20, np.uint8)
        return self

    def share(self, data: Any) -> Any:
        return data

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)  # so that cancelled work ends at once


@contextmanager
def open_workers(jobs: int | None = None, cluster: str = "") -> Iterator[Workers]:
    if cluster:
        from tui_nn.model.cluster import open_cluster

        with open_cluster(cluster) as workers:
            yield workers
    else:
        with Threads(jobs or cores()) as threads:
            yield threads


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


_blas = cache(ThreadpoolController)
_lock, _limit, _holders = Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Members are spread over cores, not matrices, so no bit depends on the number of cores.

    The limit is the process's, so it is lifted only when the last thread that needs it leaves.
    """
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_blas().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()
