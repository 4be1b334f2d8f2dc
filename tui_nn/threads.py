"""Share work among the cores. Arrow and numpy let go of the interpreter while they do it."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from threading import Thread
from typing import TypeVar

from tui_nn.progress import OnProgress

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_THREADS = 8
WATCH_SECONDS = 0.1
LONG = 50_000
"""On shorter columns, threads would mostly wait for the interpreter."""

_limit: ContextVar[int | None] = ContextVar("limit", default=None)


@contextmanager
def limit_threads(count: int | None) -> Iterator[None]:
    """Bound the pools that this thread opens meanwhile. With None, any outer limit stays."""
    token = _limit.set(count or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


def thread_count() -> int:
    """The limit, or else the number of cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit.get() or cores or 1


class Pool(ThreadPoolExecutor):
    """Under a limit, each of its threads gets a limit of one, so that pools within it do not multiply."""

    def __init__(self, count: int, prepare_thread: Callable[[], None] = lambda: None) -> None:
        inner_limit = 1 if _limit.get() else None

        def prepare() -> None:
            _limit.set(inner_limit)
            prepare_thread()

        super().__init__(count, initializer=prepare)


def ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, on threads. Few items are taken before their turn, so memory stays bounded."""
    count = min(thread_count(), MAX_THREADS)
    if count == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Result]] = deque()
    with Pool(count) as threads:
        for item in items:
            pending.append(threads.submit(function, item))
            if len(pending) > count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def by_column(function: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> Iterator[Result]:
    """As `map`, on threads if the columns have `rows` enough to gain by it."""
    return ahead(function, columns) if rows > LONG else map(function, columns)


def cancellable(work: Callable[[OnProgress], Result], on_progress: OnProgress) -> Result:
    """Do work that waits long in a library. If it is cancelled, it is left to end on its own thread."""
    outcome: Future[Result] = Future()
    shares = [0.0]

    def run() -> None:
        try:
            outcome.set_result(work(shares.append))
        except BaseException as error:
            outcome.set_exception(error)

    # An executor would hold up the program's exit.
    Thread(target=copy_context().run, args=[run], daemon=True).start()
    while not wait([outcome], WATCH_SECONDS).done:
        on_progress(shares[-1])
    return outcome.result()
