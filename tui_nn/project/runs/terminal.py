"""Keeping a training alive when its terminal hangs up."""

import os
import signal
from collections.abc import Callable

from tui_nn.project.runs.run import Run


def outlive_terminal(current: Callable[[], Run | None], *options: str) -> None:
    """When the terminal hangs up, hand the run that this process trains to a detached one, and exit.

    `options` are passed to that process's `train --resume`.
    """

    def hang_up(*_: object) -> None:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # The shell and the system may each send one.
        try:
            if run := current():
                run.hand_over(*options)
        finally:
            # No orderly exit: the app's loop can spin for ever on a dead terminal.
            os._exit(128 + signal.SIGHUP)

    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup this process itself lives on.
        signal.signal(signal.SIGHUP, hang_up)
