"""The Configure screen."""

from tui_nn.ui.screens.configure.screen import Configure

__all__ = ["Configure"]
