"""Matrix products on one thread each, whatever limits the calling program has set."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from threadpoolctl import OpenBLASController, get_cached_controller

_lock = Lock()
_holders = 0
_threads_before: dict[str, int] = {}


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Members are spread over cores, not matrices, so no bit depends on the number of cores.

    The limit is the process's, so it is lifted only when the last thread that needs it leaves.
    """
    global _holders
    with _lock:
        for library in _libraries():
            _threads_before.setdefault(library.filepath, library.num_threads)
        # threadpoolctl obeys only the thread that set a limit first, and ignores the others in silence.
        OpenBLASController.clear_controlling_thread(force=True)
        limit_this_thread()
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _restore()


def limit_this_thread() -> None:
    """For a thread started under `one_blas_thread`: some libraries, such as MKL, keep a limit for each."""
    for library in _libraries():
        library.set_num_threads(1)


def _restore() -> None:
    OpenBLASController.clear_controlling_thread(force=True)
    for library in _libraries():
        if library.filepath in _threads_before:
            library.set_num_threads(_threads_before.pop(library.filepath))
    OpenBLASController.clear_controlling_thread()


def _libraries() -> list[Any]:
    return [library for library in get_cached_controller().lib_controllers if library.user_api == "blas"]
