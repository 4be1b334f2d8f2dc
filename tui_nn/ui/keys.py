"""A key is declared once, and from that come the footer, the help and the command palette."""

from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen

Keys = list[BindingType]


def key(keys: str, action: str, meaning: str, footer: str = "", shown: str | None = None) -> Binding:
    """`footer` is the word for the footer, if the key belongs there.

    With priority, an action ends before the next key is looked up, so keys that a slow link delivers
    together still act in order.
    """
    return Binding(keys, action, footer, key_display=shown, priority=True, tooltip=meaning, id=action)


TRAIN = key("t", "screen.train", "Train the settings as a new run", "train")


def actions(screen: Screen[None]) -> list[tuple[list[str], ActiveBinding]]:
    """Each action on offer with the names of its keys: the page's, its widget's, and then the shell's."""
    found: dict[str, tuple[list[str], ActiveBinding]] = {}
    for active in screen.active_bindings.values():
        if active.binding.id:
            names, _ = found.setdefault(active.binding.id, ([], active))
            names.append(screen.app.get_key_display(active.binding.with_key(active.binding.key)))

    def rank(action: tuple[list[str], ActiveBinding]) -> tuple[bool, ...]:
        node, binding, *_ = action[1]
        first, last = binding.key in ("t", "enter"), binding.key == "slash"
        return node is screen, not first, node is screen.focused, last

    return sorted(found.values(), key=rank)
