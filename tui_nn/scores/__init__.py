"""Scores, curves and the linear baseline, computed from plain arrays."""

from tui_nn.scores.classes import class_scores, confusion, f1_by_class, recall_and_precision
from tui_nn.scores.curves import auc, calibration, gains, lift, precision_recall, roc
from tui_nn.scores.linear import Linear
from tui_nn.scores.numbers import number_scores

__all__ = [
    "Linear",
    "auc",
    "calibration",
    "class_scores",
    "confusion",
    "f1_by_class",
    "gains",
    "lift",
    "number_scores",
    "precision_recall",
    "recall_and_precision",
    "roc",
]
