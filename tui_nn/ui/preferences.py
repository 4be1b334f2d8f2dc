"""What the app remembers about its user from one day to the next: the theme, and the commands in use."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path


class Preferences:
    """The chosen `theme`, and how often each command was run from the palette.

    They are a convenience, so a file that cannot be read or written is passed over.
    """

    def __init__(self) -> None:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        self.path = state / "tui-nn" / "app.json"
        self.theme = ""
        self.uses: Counter[str] = Counter()
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads(self.path.read_text("utf-8"))
            self.theme = str(stored["theme"])
            self.uses = Counter({name: int(count) for name, count in stored["uses"].items()})

    def save(self) -> None:
        """Write them to the user's state folder."""
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(json.dumps({"theme": self.theme, "uses": self.uses}), "utf-8")
