"""Key bindings. Each is declared once, and feeds the footer, the help and the command palette."""

from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen

Keys = list[BindingType]


def key(keys: str, action: str, meaning: str, footer: str = "", shown: str | None = None) -> Binding:
    """Bind comma-separated keys to an action. `meaning` is its line in the help and the palette.

    `footer` is its word in the footer, if it belongs there, and `shown` replaces the key's name there. Every
    binding has priority, so its action ends before the next key is looked up.
    """
    return Binding(keys, action, footer, key_display=shown, priority=True, tooltip=meaning, id=action)


TRAIN = key("t", "screen.train", "Train the settings as a new run", "train")


def actions(screen: Screen[None]) -> list[tuple[list[str], ActiveBinding]]:
    """The actions available now, each with its keys' names: the page's, the focused widget's, the shell's."""
    found: dict[str, tuple[list[str], ActiveBinding]] = {}
    for active in screen.active_bindings.values():
        if active.binding.id:
            names, _ = found.setdefault(active.binding.id, ([], active))
            names.append(screen.app.get_key_display(active.binding.with_key(active.binding.key)))

    def rank(action: tuple[list[str], ActiveBinding]) -> tuple[bool, ...]:
        _, active = action
        is_main_key = active.binding.key in ("t", "enter")
        is_search = active.binding.key == "slash"
        return active.node is screen, not is_main_key, active.node is screen.focused, is_search

    return sorted(found.values(), key=rank)
