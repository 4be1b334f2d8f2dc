"""The command with no subcommand, which opens the app."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from tui_nn.cli.console import say, show


def app(
    path: Annotated[Path | None, Argument(metavar="[DATA | PROJECT]")] = None,
    ascii_only: Annotated[bool, Option("--ascii")] = False,
    version: Annotated[bool, Option("--version")] = False,
) -> None:
    if version:
        from importlib import metadata

        show(f"tui-nn {metadata.version('tui-nn')}")
        return
    from tui_nn.ui import run_app

    message, status = run_app(path, ascii_only)
    if message:
        say(message)
    raise Exit(status)
