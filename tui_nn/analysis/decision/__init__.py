"""Change how a trained model decides, without training: its costs, its intervals and its limits."""

from tui_nn.analysis.decision.redecide import needs_training, redecided
from tui_nn.analysis.decision.threshold import find_threshold, threshold_section

__all__ = ["find_threshold", "needs_training", "redecided", "threshold_section"]
