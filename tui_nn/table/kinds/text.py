"""Free text: scores from linear models of its words and their parts, flags for keywords, and its length."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Rows, Values
from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.levels import read_levels
from tui_nn.table.columns.notation import Notation
from tui_nn.table.kinds.base import Features, Folds, Input, Supervision
from tui_nn.table.limits import check_memory
from tui_nn.table.text.outcomes import Outcomes
from tui_nn.table.text.recognition import MAX_NAME_WORDS, mean_words, why_text
from tui_nn.table.text.scorer import VIEWS, Scorer
from tui_nn.table.text.terms import MAX_CHARACTERS, Tokens
from tui_nn.table.text.tfidf import Weights, word_presence

FOLDS = 5
BYTES_PER_CHARACTER = 15
MAX_KEYWORDS = 16
MIN_KEYWORD_ROWS = 10
MIN_KEYWORD_Z = 5
"""Keywords are chosen among thousands on all training rows, so only a sure effect counts."""
MAX_TOP_WORDS = 30
MIN_TOP_WORD_ROWS = 3
MIN_ID_FRACTION = 0.8


@stored("TextInput")
@dataclass(frozen=True)
class TextInput(Input):
    """Each scorer's score for each outcome; then a flag for each keyword; then the length."""

    kind: ClassVar[Kind] = "text"
    noun: ClassVar[str] = "free text"
    help: ClassVar[str] = "Sentences, names or addresses. Their words and parts of words count."
    setting: ClassVar[str] = "texts"
    min_version: ClassVar[int] = 2

    outcomes: list[str]
    scorers: list[Scorer]
    keywords: list[str]
    max_words: int  # In a training row.
    word_weights: dict[str, list[tuple[str, float]]]  # By outcome, the heaviest first.

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        return "" if column.holds_numbers or column.is_target or column.is_order else why_text(column)

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        return read_levels(cells, notation.value_labels), np.zeros(len(cells), bool)

    @classmethod
    def why_useless(cls, values: Any, targets: Values, rows: Rows) -> str:
        """A name for each row is an ID after all, unless its words predict a target."""
        values = values[rows]
        known = pd.Series(values).dropna()
        if (
            known.nunique() < MIN_ID_FRACTION * len(known)
            or mean_words(known[:200].tolist()) > MAX_NAME_WORDS
        ):
            return ""
        tokens, outcomes = (
            _tokens(values),
            Outcomes.of({str(name): target[rows] for name, target in targets.items()}, {}).values,
        )
        folds = (np.arange(len(values)) % FOLDS).astype(np.uint8)
        if any(Scorer.fit(view, tokens, outcomes, folds, "none") for view in VIEWS):
            return ""
        return "an ID: nearly every row has its own value, and its words predict nothing"

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        tokens, outcomes = _tokens(values), supervision.outcomes()
        # Robust scaling would squash the few high scores of a rare class.
        method = "normalized" if scaling.inputs == "normalized" else "standardized"
        fitted = {
            view: Scorer.fit(view, tokens, outcomes.values, _folds(supervision), method) for view in VIEWS
        }
        return cls(
            name,
            outcomes.names,
            [scorer for scorer in fitted.values() if scorer],
            _keywords(tokens, outcomes.values),
            int(_lengths(tokens).max()),
            _word_weights(tokens, fitted["words"], outcomes.names),
        )

    @property
    def feature_names(self) -> list[str]:
        scores = [
            f"{self.name} ({each.view} for {outcome})" for each in self.scorers for outcome in self.outcomes
        ]
        return [*scores, *(f"{self.name} has {word}" for word in self.keywords), f"{self.name} (length)"]

    @property
    def continuous(self) -> list[bool]:
        return [True] * self._score_count + [False] * len(self.keywords) + [True]

    def encode(self, values: Values, out: Features) -> Mask:
        """A text is unfamiliar if training saw none of its words."""
        codes, texts = pd.factorize(values[self.name])
        tokens = Tokens.of([*texts.tolist(), ""])  # The last is for a blank, whose code is -1.
        flags = [
            tokens.have(np.array([word == keyword for word in tokens.words], bool))
            for keyword in self.keywords
        ]
        lengths = _lengths(tokens)
        relative_lengths = np.minimum(np.log1p(lengths) / np.log1p(max(self.max_words, 1)), 1)
        out[:] = np.column_stack(
            [*(each.features(tokens) for each in self.scorers), *flags, relative_lengths]
        )[codes]
        words = next((each.vocabulary for each in self.scorers if each.view == "words"), None)
        if words is None:
            return np.zeros(len(codes), bool)
        return (~tokens.have(words.positions(tokens.word_hashes()) < len(words)) & (lengths > 0))[codes]

    @property
    def supervised(self) -> bool:
        return bool(self.scorers)

    def cross_fit(self, values: Values, out: Features, supervision: Supervision) -> None:
        tokens, outcomes = _tokens(values[self.name]), supervision.outcomes().values
        scores = [each.out_of_fold_features(tokens, outcomes, _folds(supervision)) for each in self.scorers]
        out[:, : self._score_count] = np.hstack(scores)

    def describe(self) -> str:
        keywords = f"; keywords: {', '.join(self.keywords[:6])}" if self.keywords else ""
        return f"up to {self.max_words:,} words{keywords}"

    def condition(self, low: Floats, high: Floats) -> str:
        flags = slice(self._score_count, -1)
        has = np.compress(low[flags] > 0.5, self.keywords)
        return f"{self.name} has {', '.join(has)}" if len(has) else f"{self.name} has certain words"

    def top_words(self, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        return {outcome: words[:count] for outcome, words in self.word_weights.items()}

    @property
    def _score_count(self) -> int:
        return len(self.scorers) * len(self.outcomes)


def _tokens(values: Any) -> Tokens:
    texts = pd.Series(values).astype(object).fillna("").tolist()
    characters = sum(min(len(text), MAX_CHARACTERS) for text in texts)
    check_memory(BYTES_PER_CHARACTER * characters, f"The words of {len(texts):,} texts")
    return Tokens.of(texts)


def _lengths(tokens: Tokens) -> np.ndarray:
    return np.bincount(tokens.texts, minlength=tokens.count)


def _folds(supervision: Supervision) -> Folds:
    return supervision.folds() % FOLDS


def _keywords(tokens: Tokens, outcomes: Weights) -> list[str]:
    """Forward selection of words. A flag gives a word's effect exactly, where a score blurs it."""
    presence = word_presence(tokens).tocsc()
    rows = np.diff(presence.indptr)
    variances = rows * (1 - rows / tokens.count)
    usable = np.minimum(rows, tokens.count - rows) >= MIN_KEYWORD_ROWS
    chosen: list[int] = []
    residuals = outcomes
    while usable.any() and len(chosen) < MAX_KEYWORDS:
        z = (np.abs(presence.T @ residuals) / (residuals.std(axis=0) + 1e-3)).max(axis=1)
        z = np.where(usable, z / np.sqrt(np.maximum(variances, 1)), 0)
        if z.max() < MIN_KEYWORD_Z:
            break
        chosen.append(int(z.argmax()))
        flags = presence[:, chosen].toarray()
        flags -= flags.mean(axis=0)
        residuals = outcomes - flags @ np.linalg.lstsq(flags, outcomes)[0]
    return [tokens.words[index] for index in chosen]


def _word_weights(
    tokens: Tokens, scorer: Scorer | None, outcomes: list[str]
) -> dict[str, list[tuple[str, float]]]:
    if scorer is None:
        return {}
    positions = scorer.vocabulary.positions(tokens.word_hashes())
    common = word_presence(tokens).sum(axis=0) >= MIN_TOP_WORD_ROWS
    words = np.flatnonzero(common & (positions < len(scorer.vocabulary)))
    heaviest = {}
    for outcome, weights in zip(outcomes, scorer.weights[positions[words]].T, strict=True):
        order = np.argsort(-np.abs(weights), kind="stable")[:MAX_TOP_WORDS]
        heaviest[outcome] = [(tokens.words[words[index]], float(weights[index])) for index in order]
    return heaviest
