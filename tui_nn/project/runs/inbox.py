"""Controls on their way to whichever process trains a run.

Each is an empty file whose name says it all, so that it appears whole and takes no room on a full disk.
"""

import json
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui_nn.training import Control


@dataclass(frozen=True)
class Inbox:
    """The waiting controls in a run's folder."""

    folder: Path

    def send(self, control: Control) -> None:
        """Leave a control for the trainer."""
        (self.folder / f"{time.time_ns()} {control.action} {json.dumps(control.value)}.control").touch()

    def take(self, only: str = "*") -> list[Control]:
        """Remove and return the waiting controls, oldest first."""
        controls = []
        for file in sorted(self.folder.glob(f"* {only} *.control")):
            action: Any
            _, action, value = file.stem.split()
            controls.append(Control(action, json.loads(value)))
            file.unlink()
        return controls
