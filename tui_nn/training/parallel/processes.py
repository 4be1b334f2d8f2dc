"""Local workers. Threads would wait for Python's GIL, so they hand their rounds to processes.

`multiprocessing` would run the user's script again in each process, and cannot start one under the app.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from multiprocessing import Pipe
from threading import Lock
from typing import Any, Self

from tui_nn.blas import limit_this_thread
from tui_nn.engine.worker import SharedData, keep_freed_memory, packed
from tui_nn.threads import Pool, thread_count

# A training that is over sooner would gain nothing, since a process takes about as long to start.
MIN_SECONDS_BEFORE_START = 0.15
# Each process has its own copy of the data. On more than this, numpy's calls are long enough for threads.
MAX_COPIED_BYTES = 64 << 20
PROGRAM = (
    "import sys; from multiprocessing.connection import Connection; from tui_nn.engine.worker import serve; "
    "serve(Connection(int(sys.argv[1])))"
)


class WorkerProcess:
    """A Python process that runs one task at a time. It ends by itself if this process does."""

    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        self._data: Any = None
        self._ready = False
        import_path = os.pathsep.join(map(os.path.abspath, sys.path))
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", PROGRAM, str(theirs.fileno())],
                env=os.environ | {"PYTHONPATH": import_path, "OPENBLAS_NUM_THREADS": "1"},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C and a hang-up are for the coordinator to handle.
            )

    def is_ready(self) -> bool:
        """Whether it has started up, or has failed to."""
        return self._ready or self._connection.poll()

    def run(self, function: Callable[..., Any], arguments: tuple[Any, ...], data: Any) -> Any:
        """`function(*arguments)`. The shared `data` is sent only if the process lacks it."""
        if not self._ready:
            self._ready = bool(self._connection.recv_bytes())
        light = [SharedData() if given is data else given for given in arguments]
        self._connection.send_bytes(packed((None if data is self._data else data, function, light)))
        self._data = data
        return pickle.loads(self._connection.recv_bytes())

    def kill(self) -> None:
        """End the process now."""
        self._process.kill()
        self._process.wait()
        self._connection.close()


class LocalWorkers:
    """One thread for each core. One works in this process, and each other drives a worker process.

    A thread that has no process ready does the work itself, so nothing ever waits for one to start.
    """

    def __init__(self) -> None:
        self._threads = Pool(thread_count(), limit_this_thread)
        self._max_processes = thread_count() - 1
        self._processes: list[WorkerProcess] = []
        self._idle: list[WorkerProcess] = []
        self._busy_here = 0
        self._lock = Lock()
        self._data: Any = None
        self._start_at = float("inf")

    def __enter__(self) -> Self:
        keep_freed_memory()
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)  # Cancelled work ends at once.
        for process in self._processes:
            process.kill()

    def share(self, data: Any) -> Any:
        """The data itself. `data.nbytes` tells whether it is small enough to copy."""
        self._data = data
        self._start_at = min(self._start_at, time.monotonic() + MIN_SECONDS_BEFORE_START)
        return data

    def submit(self, function: Callable[..., Any], /, *arguments: Any) -> Future[Any]:
        """Start `function(*arguments)` on a thread or in a process."""
        return self._threads.submit(self._run, function, arguments)

    def _run(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if process := self._take_process():
            try:
                result = process.run(function, arguments, self._data)
            except (EOFError, OSError, pickle.PicklingError):
                # The process had only a copy, so the task can run here, and raise any error of its own.
                process.kill()
                with self._lock:
                    self._busy_here += 1
            else:
                with self._lock:
                    self._idle.append(process)
                return result
        try:
            return function(*arguments)
        finally:
            with self._lock:
                self._busy_here -= 1

    def _take_process(self) -> WorkerProcess | None:
        """An idle worker process if the main one is busy. With None, the caller must run the task itself."""
        with self._lock:
            if self._busy_here and self._data is not None and self._data.nbytes <= MAX_COPIED_BYTES:
                for process in self._idle:
                    if process.is_ready():
                        self._idle.remove(process)
                        return process
                # Each thread that works here beside the first needs a process, unless one is starting up.
                if len(self._idle) < self._busy_here:
                    self._start_process()
            self._busy_here += 1
            return None

    def _start_process(self) -> None:
        if time.monotonic() >= self._start_at and len(self._processes) < self._max_processes:
            with suppress(OSError):  # A limit on processes leaves the work to the threads.
                self._processes.append(WorkerProcess())
                self._idle.append(self._processes[-1])
