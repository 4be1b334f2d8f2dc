"""A worker process, and the form in which work goes to any worker. It imports little, to start quickly."""

import io
import pickle
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from tui_nn.blas import one_blas_thread
from tui_nn.engine.rounds import Group


@dataclass(frozen=True)
class SharedData:
    """A placeholder among a task's arguments for the data that the worker was last sent."""


class _LeanPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle a group without its caches, such as its row orders, which grow with the table."""
        if isinstance(value, Group):
            return replace(value).__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return NotImplemented


def packed(value: Any) -> bytes:
    """A task or its result as bytes, which `pickle.loads` reads."""
    file = io.BytesIO()
    _LeanPickler(file).dump(value)
    return file.getvalue()


def keep_freed_memory() -> None:
    """Allocate and free one large block, after which glibc keeps freed memory for reuse; see mallopt(3).

    Otherwise each round's buffers would cause page faults, which add a quarter to a small training's time.
    """
    np.empty(31 << 20, np.uint8)


def serve(connection: Connection) -> None:
    """Run tasks until the process that started this one closes the connection, or ends."""
    keep_freed_memory()
    data = None
    with one_blas_thread(), suppress(EOFError):
        connection.send_bytes(b"ready")
        while True:
            new_data, function, arguments = pickle.loads(connection.recv_bytes())
            data = data if new_data is None else new_data
            arguments = [data if isinstance(given, SharedData) else given for given in arguments]
            connection.send_bytes(packed(function(*arguments)))
