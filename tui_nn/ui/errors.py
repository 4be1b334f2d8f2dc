"""Errors that the user can mend become messages. Any other is a bug, and is not hidden."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def report_errors(tell: Callable[[str], object]) -> Iterator[None]:
    """Catch bad input, a file error or a lack of memory, and pass one sentence about it to `tell`."""
    try:
        yield
    except OSError as error:
        tell(f"{error.strerror}: {error.filename}" if error.filename else str(error))
    except MemoryError:
        tell("There is not enough memory for that.")
    except ValueError as error:
        from tui_nn.settings import InputError  # The first paint must not wait for pydantic.

        if not isinstance(error, InputError):
            raise
        tell(str(error))
