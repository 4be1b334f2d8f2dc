"""Cut texts into words, pairs of words and parts of words, in any script. A term is known by its hash."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_nn.table.cells import Mask, Rows

Hashes = NDArray[np.uint32]
MAX_CHARACTERS = 20_000
"""The rest of a longer text is not read."""
MAX_WORD_CHARACTERS = 30
"""The rest of a longer word gives no parts."""
PART_LENGTHS = (2, 3, 4, 5)
BLOCK_TEXTS = 5000
# A sign or an emoji is a word of its own. So is each character of a script that has no spaces between words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_ALONE = rf"([{_UNSPACED}]|[^\pL\pN\pM\s])"
_PLAIN_SIGNS = str.maketrans("‘’“”–—", "''\"\"--")
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Odd, with its bits well mixed: 2^64 over the golden ratio.


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, in order."""

    words: list[str]  # The different words.
    codes: NDArray[np.int32]  # Each token's position in `words`.
    texts: NDArray[np.int32]  # Each token's text.
    count: int  # Of the texts.

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Split the texts into words."""
        starts = range(0, len(texts) or 1, BLOCK_TEXTS)
        lists = pa.chunked_array([_split(texts[start : start + BLOCK_TEXTS]) for start in starts])
        tokens, owners = pc.list_flatten(lists), pc.list_parent_indices(lists)
        filled = pc.not_equal(tokens, "")
        encoded = pc.dictionary_encode(tokens.filter(filled)).combine_chunks()
        owners = owners.filter(filled).cast(pa.int32()).to_numpy()
        return cls(encoded.dictionary.to_pylist(), encoded.indices.to_numpy(), owners, len(texts))

    def have(self, marked: Mask) -> Mask:
        """Which texts have one of the marked `words`."""
        return np.bincount(self.texts[marked[self.codes]], minlength=self.count) > 0

    def word_hashes(self) -> Hashes:
        """A hash for each of `words`."""
        return np.array([crc32(word.encode()) for word in self.words], np.uint32)

    def pairs(self) -> tuple[NDArray[np.int32], Hashes]:
        """For each two words that follow one another, their text and their hash."""
        hashes = self.word_hashes()[self.codes]
        follows = self.texts[1:] == self.texts[:-1]
        return self.texts[1:][follows], _short(_mixed(_mixed(np.uint64(1), hashes[:-1]), hashes[1:]))[follows]

    def parts(self) -> tuple[Rows, Hashes]:
        """For each run of a few characters in a word or at its ends, the word's position and the run's hash.

        A number has none, since its first digits would give away a row's place in the file.
        """
        padded = ["" if word.isdecimal() else f" {word[:MAX_WORD_CHARACTERS]} " for word in self.words]
        characters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
        owners = np.repeat(np.arange(len(padded)), list(map(len, padded)))
        words, hashes = [], []
        running = _mixed(np.uint64(2), characters)
        for length in range(2, max(PART_LENGTHS) + 1):
            running = _mixed(running[:-1], characters[length - 1 :])
            if length in PART_LENGTHS:
                within = owners[: len(running)] == owners[length - 1 :]
                words.append(owners[length - 1 :][within])
                hashes.append(_short(running[within]))
        return np.concatenate(words), np.concatenate(hashes)


def _split(texts: Sequence[str]) -> pa.Array:
    folded = [
        unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).casefold().translate(_PLAIN_SIGNS)
        for text in texts
    ]
    spaced = pc.replace_substring_regex(pa.array(folded, pa.string()), _ALONE, r" \1 ")
    return pc.utf8_split_whitespace(spaced)


def _mixed(state: NDArray[np.uint64] | np.uint64, more: NDArray[np.uint32]) -> NDArray[np.uint64]:
    mixed: Any = (state + more.astype(np.uint64)) * _MULTIPLIER
    return mixed ^ (mixed >> np.uint64(29))


def _short(hashes: NDArray[np.uint64]) -> Hashes:
    return (hashes >> np.uint64(32)).astype(np.uint32)
