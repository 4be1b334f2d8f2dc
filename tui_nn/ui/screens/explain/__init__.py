"""The Explain screen."""

from tui_nn.ui.screens.explain.screen import Explain

__all__ = ["Explain"]
