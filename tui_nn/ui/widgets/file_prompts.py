"""Asking for a file to read or to write."""

from collections.abc import Callable
from glob import escape, glob
from os.path import expanduser
from pathlib import Path

from textual.suggester import Suggester

from tui_nn.ui.widgets.dialogs import Prompt

TABLE_FILE = "A .csv, .xlsx, .parquet or .sav file."
COMPLETES = "→ completes the name."


class PathSuggester(Suggester):
    """Completes a partly typed path."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        """The first path that starts with the text, with a slash after it if it is a folder."""
        start = expanduser(value)  # noqa: PTH111  A Path would drop a final slash.
        first = min(glob(escape(start) + "*"), default=None)  # noqa: PTH207
        if first is None:
            return None
        completed = value + first.removeprefix(start)
        return f"{completed}/" if Path(first).is_dir() else completed


def input_prompt(title: str, use: Callable[[Path], object], about: str = "") -> Prompt:
    """Ask for a path that exists, and pass it to `use`."""

    def submit(text: str) -> object:
        path = _typed(text)
        path.stat()
        return use(path)

    return Prompt(title, submit, about=f"{about} {COMPLETES}".strip(), suggester=PathSuggester())


def output_prompt(
    title: str, use: Callable[[Path], object], name: str, about: str, *inputs: Path | list[Path]
) -> Prompt:
    """Ask for a file to write, suggesting `name`, and pass it to `use`.

    A file that exists is replaced only after a second Enter, and one of the `inputs` never.
    """
    from tui_nn.project import check_output
    from tui_nn.settings import InputError

    warned: set[Path] = set()

    def submit(text: str) -> None:
        path = _typed(text)
        check_output(path, *inputs)
        if path.exists() and path not in warned:
            warned.add(path)
            raise InputError(f"{path} exists. Enter again replaces it.")
        use(path)

    return Prompt(title, submit, value=name, about=about)


def _typed(text: str) -> Path:
    return Path(expanduser(text.strip()))  # noqa: PTH111  Path.expanduser raises for an unknown user.
