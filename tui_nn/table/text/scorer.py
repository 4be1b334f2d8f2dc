"""A linear model that scores texts for each outcome, by one view of their terms."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tui_nn.records import stored
from tui_nn.table.encoding.scaling import Scale
from tui_nn.table.text.ridge import best_step, fit_ridge, out_of_fold
from tui_nn.table.text.terms import Tokens
from tui_nn.table.text.tfidf import Design, Vocabulary, Weights, part_vocabulary, word_vocabulary

MAX_TERMS = 1 << 17
MAX_WEIGHTS = 1 << 21
"""With many classes, fewer terms are kept, which bounds the memory and the model's file."""
MIN_Z = 2.5
"""Scores that correlate with the outcomes by fewer standard errors than this would only add noise."""


@dataclass(frozen=True)
class View:
    """One way to see a text as terms."""

    vocabulary: Callable[[Tokens, int], Vocabulary]
    design: Callable[[Tokens, Vocabulary], Design]
    penalty: float


VIEWS = {
    "words": View(word_vocabulary, Design.of_words, penalty=0.3),
    # A word has many parts, which say much the same, so they need more shrinking.
    "word parts": View(part_vocabulary, Design.of_parts, penalty=1.5),
}


@stored("TextScorer")
@dataclass(frozen=True)
class Scorer:
    """A ridge regression from TF-IDF weights to the outcomes, with the scaling of its scores."""

    view: str  # A key of VIEWS.
    vocabulary: Vocabulary
    weights: Weights  # [terms, outcomes]
    intercept: Weights
    steps: int
    scales: list[Scale]  # For each outcome.

    @classmethod
    def fit(
        cls, view: str, tokens: Tokens, outcomes: Weights, folds: NDArray[np.uint8], scaling: str
    ) -> Self | None:
        """None if the texts predict nothing out of fold. `scaling` is a method of `Scale.fit`."""
        how = VIEWS[view]
        vocabulary = how.vocabulary(tokens, min(MAX_TERMS, MAX_WEIGHTS // outcomes.shape[1]))
        design = how.design(tokens, vocabulary)
        steps, scores, correlation = best_step(out_of_fold(design, outcomes, folds, how.penalty), outcomes)
        if correlation * np.sqrt(len(outcomes)) < MIN_Z:
            return None
        model = fit_ridge(design, outcomes, how.penalty, steps)
        scales = [Scale.fit(column, scaling, None, clip=scaling == "normalized") for column in scores.T]
        return cls(view, vocabulary, model.weights, model.intercept, steps, scales)

    def features(self, tokens: Tokens) -> Weights:
        """The scaled scores [texts, outcomes]."""
        return self._scaled(
            VIEWS[self.view].design(tokens, self.vocabulary).dot(self.weights) + self.intercept
        )

    def out_of_fold_features(self, tokens: Tokens, outcomes: Weights, folds: NDArray[np.uint8]) -> Weights:
        """As `features`, for the training texts, each scored by a model of the other folds."""
        how = VIEWS[self.view]
        path = out_of_fold(how.design(tokens, self.vocabulary), outcomes, folds, how.penalty)
        return self._scaled(next(islice(path, self.steps - 1, None)))

    def _scaled(self, scores: Weights) -> Weights:
        columns = zip(self.scales, scores.T.astype(np.float64), strict=True)
        return np.stack([scale.apply(column) for scale, column in columns], axis=1).astype(np.float32)
