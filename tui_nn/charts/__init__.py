"""Charts drawn with characters, from plain arrays. Nothing here knows Textual."""

from tui_nn.charts.bars import bar, heat, sparkline
from tui_nn.charts.chart import Chart, Layer
from tui_nn.charts.picture import Picture, draw
from tui_nn.charts.viewport import Span, Viewport

__all__ = ["Chart", "Layer", "Picture", "Span", "Viewport", "bar", "draw", "heat", "sparkline"]
