"""The sizes past which a table is refused, checked before the memory is taken."""

import os
import resource
from contextlib import suppress
from pathlib import Path

from tui_nn.settings import InputError

MAX_COLUMNS = 10_000
MAX_CLASSES = 1_000
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_columns(count: int) -> None:
    """Refuse a table with too many columns."""
    if count > MAX_COLUMNS:
        raise InputError(
            f"The table has {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Keep fewer, or swap rows and columns if each case is a column."
        )


def check_classes(target: str, count: int) -> None:
    """Refuse a target with too many classes."""
    if count > MAX_CLASSES:
        raise InputError(
            f"The target {target!r} has {count:,} classes, and the limit is {MAX_CLASSES:,}. "
            "Merge some, choose another target, or list it in data.numbers."
        )


def check_memory(needed: float, what: str) -> None:
    """Refuse work that would take `needed` bytes, if there are not so many. `what` starts the message."""
    if needed > (limit := memory_limit()):
        raise InputError(
            f"{what} would take about {needed / 1e9:,.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:,.1f} GB. Use fewer rows or columns, or a larger machine."
        )


def memory_limit() -> int:
    """The least of the machine's memory, its container's and this process's, in bytes."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    with suppress(OSError, ValueError):
        limits.append(int(CONTAINER_LIMIT.read_bytes()))
    return min(limit for limit in limits if limit > 0)
