"""Texts as sparse rows of TF-IDF weights: by their words and word pairs, or by the parts of their words."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tui_nn.records import stored
from tui_nn.table.cells import Rows
from tui_nn.table.text.terms import Hashes, Tokens

Weights = NDArray[np.float32]
Sparse = Any
"""A scipy array in CSR form."""


@stored("Vocabulary")
@dataclass(frozen=True)
class Vocabulary:
    """The commonest terms of the training texts."""

    hashes: Hashes  # Sorted.
    idf: Weights  # For each term, and last for any other.

    @classmethod
    def fit(cls, hashes: Hashes, counts: Rows | None, texts: int, limit: int) -> Self:
        """From each occurrence's hash. With `counts`, each stands for so many occurrences."""
        if counts is None:
            distinct, totals = np.unique(hashes, return_counts=True)
        else:
            distinct, positions = np.unique(hashes, return_inverse=True)
            totals = np.bincount(positions, counts, len(distinct))
        kept = np.sort(np.argsort(-totals, kind="stable")[:limit])
        # The number of texts that would have a term if its occurrences fell at random.
        frequencies = -texts * np.expm1(-np.append(totals[kept], 1) / texts)
        return cls(distinct[kept], (1 + np.log((1 + texts) / (1 + frequencies))).astype(np.float32))

    def __len__(self) -> int:
        return len(self.hashes)

    def positions(self, hashes: Hashes) -> NDArray[np.int32]:
        """Each term's position, or len(self) for one that is not in the vocabulary."""
        positions = self.hashes.searchsorted(hashes).astype(np.int32)
        positions[np.append(self.hashes, np.uint32(0))[positions] != hashes] = len(self)
        return positions

    def weigh(self, owners: Any, hashes: Hashes, count: int) -> tuple[Sparse, Weights]:
        """TF-IDF [count, terms] of these occurrences, and each row's squared length.

        Unknown terms count towards the length, or a new text's few known terms would weigh too much.
        """
        positions = self.positions(hashes)
        known = positions < len(self)
        matrix = _log_counts(owners[known], positions[known], (count, len(self)))
        matrix.data *= self.idf[matrix.indices]
        unknown = np.bincount(owners[~known], minlength=count) * self.idf[-1] ** 2
        return matrix, (matrix.power(2).sum(axis=1) + unknown).astype(np.float32)


@dataclass(frozen=True)
class Design:
    """A matrix [texts, terms] whose rows have about unit length, kept as a product of sparse factors.

    Parts of words are [texts, words] times [words, parts]. Multiplied out, they would take twenty times
    the memory.
    """

    factors: list[Sparse]

    @classmethod
    def of_words(cls, tokens: Tokens, vocabulary: Vocabulary) -> Self:
        """The TF-IDF matrix of the texts' words and pairs of words."""
        matrix, squares = vocabulary.weigh(*_word_terms(tokens), tokens.count)
        return cls([_normalized(matrix, squares)])

    @classmethod
    def of_parts(cls, tokens: Tokens, vocabulary: Vocabulary) -> Self:
        """The TF-IDF matrix of the parts of the texts' words."""
        parts, squares = vocabulary.weigh(*tokens.parts(), len(tokens.words))
        words = _log_counts(tokens.texts, tokens.codes, (tokens.count, len(tokens.words)))
        return cls([_normalized(words, words.power(2) @ squares), parts])

    def dot(self, weights: Weights) -> Weights:
        """[terms, k] to [texts, k]."""
        for factor in reversed(self.factors):
            weights = factor @ weights
        return weights

    def transposed_dot(self, values: Weights) -> Weights:
        """[texts, k] to [terms, k]."""
        for factor in self.factors:
            values = factor.T @ values
        return values


def word_vocabulary(tokens: Tokens, limit: int) -> Vocabulary:
    """The commonest words and pairs of words."""
    return Vocabulary.fit(_word_terms(tokens)[1], None, tokens.count, limit)


def part_vocabulary(tokens: Tokens, limit: int) -> Vocabulary:
    """The commonest parts of words."""
    words, hashes = tokens.parts()
    return Vocabulary.fit(hashes, np.bincount(tokens.codes)[words], tokens.count, limit)


def word_presence(tokens: Tokens) -> Sparse:
    """[texts, words]: 1 where the text has the word."""
    return _log_counts(tokens.texts, tokens.codes, (tokens.count, len(tokens.words))).sign()


def _word_terms(tokens: Tokens) -> tuple[NDArray[np.int32], Hashes]:
    """The text and the hash of each word and of each pair of words."""
    texts, hashes = tokens.pairs()
    return np.concatenate([tokens.texts, texts]), np.concatenate([tokens.word_hashes()[tokens.codes], hashes])


def _log_counts(rows: Any, columns: Any, shape: tuple[int, int]) -> Sparse:
    """1 + log of how often each row has each column, so that a repeated word does not swamp the others."""
    from scipy.sparse import csr_array

    matrix = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
    matrix.data = 1 + np.log(matrix.data)
    return matrix


def _normalized(matrix: Sparse, squares: Weights) -> Sparse:
    matrix.data /= np.repeat(np.sqrt(np.maximum(squares, 1)), np.diff(matrix.indptr))
    return matrix
