"""The trained model: its encoder, members and combiner, its scores and its file."""

from tui_nn.model.correction import remember
from tui_nn.model.model import Model
from tui_nn.model.predictions import (
    ClassPredictions,
    NumberPredictions,
    Predictions,
    decide,
    prediction_columns,
    taken,
)
from tui_nn.model.quoting import quoted_sample, sample_scores
from tui_nn.model.results import Results
from tui_nn.model.scoring import score_file, score_table, scores

__all__ = [
    "ClassPredictions",
    "Model",
    "NumberPredictions",
    "Predictions",
    "Results",
    "decide",
    "prediction_columns",
    "quoted_sample",
    "remember",
    "sample_scores",
    "score_file",
    "score_table",
    "scores",
    "taken",
]
