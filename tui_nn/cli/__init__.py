"""The commands: parse, call, print.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import atexit
import gc
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from tui_nn.cli.commands import (
    app,
    cluster_keys,
    compare,
    drift,
    explain,
    export,
    forecast,
    predict,
    remember,
    report,
    runs,
    stop,
    threshold,
    train,
    validate,
)
from tui_nn.cli.console import discard, say

HELP = """A neural-network workbench for tables.

Without a command it opens the app, on a data file, a project or a sample if you name one.
--ascii draws the app with ASCII alone.
"""
COMMANDS: dict[str, Callable[..., None]] = {
    "train": train.train,
    "validate": validate.validate,
    "remember": remember.remember,
    "predict": predict.predict,
    "report": report.report,
    "explain": explain.explain,
    "compare": compare.compare,
    "threshold": threshold.threshold,
    "drift": drift.drift,
    "forecast": forecast.forecast,
    "export": export.export,
    "runs": runs.runs,
    "stop": stop.stop,
    "cluster-keys": cluster_keys.cluster_keys,
}
# Imports make many objects and no garbage, so at Python's 700 the collector adds a tenth to a short command.
ALLOCATIONS_PER_COLLECTION = 50_000


def main(arguments: list[str] | None = None) -> None:
    """Run the command that the arguments name, or open the app if they name none."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # A last collection would only free memory that the exit frees anyway.
    arguments = sys.argv[1:] if arguments is None else arguments
    program = typer.Typer(
        help=HELP,
        subcommand_metavar="COMMAND [ARGS]...\n       tui-nn [DATA | PROJECT] [--ascii]",
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    commands = {"app": app.app} if _opens_app(arguments) else COMMANDS
    for name, command in commands.items():
        program.command(name)(_with_plain_errors(_within_jobs(command)))
    program(arguments, prog_name="tui-nn")


def _opens_app(arguments: list[str]) -> bool:
    words = [word for word in arguments if not word.startswith("-")]
    return len(words) <= 1 and not {*COMMANDS, "-h", "--help"} & set(arguments)


def _within_jobs(command: Callable[..., None]) -> Callable[..., None]:
    """Make --jobs bound the whole command: reading and scoring as well as training."""

    @wraps(command)
    def run(**options: Any) -> None:
        if not options.get("jobs"):
            return command(**options)
        from tui_nn.training.parallel.workers import limit_jobs

        with limit_jobs(options["jobs"]):
            return command(**options)

    return run


def _with_plain_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Report the faults that are the user's to mend as one line, and exit with status 2."""

    @wraps(command)
    def run(**options: object) -> None:
        from tui_nn.settings import InputError

        try:
            command(**options)
            sys.stdout.flush()
            return
        except BrokenPipeError:  # The reader has all that it wants.
            discard(sys.stdout)
            return
        except InputError as error:
            say(str(error))
        except OSError as error:
            say(f"{error.filename or 'The work could not be written'}: {error.strerror or error}.")
            discard(sys.stdout)
        except MemoryError:
            say("Out of memory. Use fewer rows, columns or members.")
        raise typer.Exit(2)

    return run
