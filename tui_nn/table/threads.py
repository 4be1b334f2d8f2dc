"""Share work among the cores. Arrow and numpy let go of the interpreter while they do it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Thread
from typing import TypeVar

import pyarrow as pa

from tui_nn.table.progress import OnProgress

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 8
WATCH_SECONDS = 0.1
LONG = 50_000
"""On shorter columns, threads would mostly wait for the interpreter."""


def ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`, on threads. Few items are taken before their turn, so memory stays bounded."""
    count = min(pa.cpu_count(), MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(count) as threads:
        for item in items:
            pending.append(threads.submit(function, item))
            if len(pending) > count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def by_column(function: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> Iterator[Result]:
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

    Thread(target=run, daemon=True).start()  # An executor would hold up the program's exit.
    while not wait([outcome], WATCH_SECONDS).done:
        on_progress(shares[-1])
    return outcome.result()
