"""The screen that shows a table's own rows."""

from tui_nn.ui.screens.data.screen import Data

__all__ = ["Data"]
