"""Where a model is weak: its error by a column, and a search for its worst segments."""

from tui_nn.analysis.segments.held_out import HeldOut
from tui_nn.analysis.segments.tables import errors_by, segments_section, weak_segments

__all__ = ["HeldOut", "errors_by", "segments_section", "weak_segments"]
