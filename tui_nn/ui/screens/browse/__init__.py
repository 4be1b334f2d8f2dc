"""The Browse screen."""

from tui_nn.ui.screens.browse.screen import Browse

__all__ = ["Browse"]
