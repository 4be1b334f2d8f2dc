"""The Runs screen."""

from tui_nn.ui.screens.runs.screen import Runs

__all__ = ["Runs"]
