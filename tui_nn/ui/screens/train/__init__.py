"""The Train screen."""

from tui_nn.ui.screens.train.screen import Train

__all__ = ["Train"]
