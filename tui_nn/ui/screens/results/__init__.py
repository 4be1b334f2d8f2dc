"""The Results screen."""

from tui_nn.ui.screens.results.screen import Results

__all__ = ["Results"]
