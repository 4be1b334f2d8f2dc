"""The Series screen."""

from tui_nn.ui.screens.series.screen import Series

__all__ = ["Series"]
