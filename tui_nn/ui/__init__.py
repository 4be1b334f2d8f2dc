"""The terminal app."""

from tui_nn.ui.app import run_app

__all__ = ["run_app"]
