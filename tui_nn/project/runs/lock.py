"""The right to train a run.

It is an advisory lock on an open file. The system drops it when its last holder dies, so it is never stale,
and a child process that inherits the file holds it too, so a hand-over leaves no gap.
"""

import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

STANDARD_INPUT = 0
MAX_TRIES = 20
RETRY_SECONDS = 0.01


def acquire(path: Path) -> BinaryIO | None:
    """Take the lock, and return the open file, whose closing releases it. None if another process has it."""
    file = _inherited(path) or path.open("ab")
    # `is_held` takes the lock for an instant, so one refusal proves nothing.
    for _ in range(MAX_TRIES):
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return file
        time.sleep(RETRY_SECONDS)
    file.close()
    return None


def is_held(path: Path) -> bool:
    """Whether some process holds the lock."""
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def _inherited(path: Path) -> BinaryIO | None:
    """A detached process gets the locked file as its standard input."""
    with suppress(OSError):
        if os.path.samestat(os.fstat(STANDARD_INPUT), path.stat()):
            return os.fdopen(STANDARD_INPUT, "ab")
    return None
