"""The order in which warnings are shown."""

PROPOSED_TARGET = "No target was named"
# A leak or a wrong split makes the scores untrue, so warnings with these words come before the others.
WEIGHTY_WORDS = ("known before the target", "not for the future", "test row", "The rows follow")


def ranked(warnings: list[str], *, with_guesses: bool) -> list[str]:
    """The warnings, the weightiest first. The note on a proposed target is last, or else left out."""
    guesses = [text for text in warnings if text.startswith(PROPOSED_TARGET)]
    others = [text for text in warnings if text not in guesses]
    others.sort(key=lambda text: not any(word in text for word in WEIGHTY_WORDS))
    return [*others, *guesses] if with_guesses else others
