"""The Start screen."""

from tui_nn.ui.screens.start.screen import Start

__all__ = ["Start"]
