"""The one error that is the user's to mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in the user's file or settings. The message names the cause and the cure."""


def nearest(word: str, valid: Iterable[str]) -> str:
    """A sentence that offers the valid choice most like `word`."""
    by_folded = {choice.casefold(): choice for choice in valid}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0)
    return f"Did you mean {by_folded[close[0]]!r}?" if close else ""
