"""Lists of tags, such as "pool; garage": a flag for each tag."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Values, as_text, tidy
from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.levels import level_counts, renamed
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import BLANKS
from tui_nn.table.kinds.base import Features, Input, Supervision

SEPARATORS = ";|,"
JOINER = ";"
"""It joins the tags of a value, and separates tags in any column."""
MAX_TAGS = 256
MIN_LISTS = 0.1
"""At least this fraction of the cells must hold several tags."""
MIN_ROWS_PER_TAG = 4
MIN_COVERAGE = 0.9
"""If the commonest `MAX_TAGS` make up less of all the tags than this, the column is better read as text."""
MAX_WORDS_PER_TAG = 3
MAX_DESCRIBED_TAGS = 6
MAX_SPELT_CELLS = 50_000
MAX_SPELLINGS = 8 * MAX_TAGS
_BRACKETED = re.compile(r"\s*[\[{].*[\]}]\s*")


@stored("TagsInput")
@dataclass(frozen=True)
class TagsInput(Input):
    """A flag for each of the commonest tags. A value is its tags in lower case, sorted and joined."""

    kind: ClassVar[Kind] = "tags"
    noun: ClassVar[str] = "tags"
    help: ClassVar[str] = "A list, such as pool; garage. Each tag becomes a flag."
    setting: ClassVar[str] = "tags"
    min_version: ClassVar[int] = 2

    tags: list[str]  # All that training saw, commonest first.

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        if column.holds_numbers or column.is_target or column.is_order:
            return ""
        if not (separator := _separator(column.texts)):
            return ""
        lists = [tags for text in column.sample.to_pylist() if (tags := _split(text, separator))]
        return f"lists separated by {separator!r}" if _are_tag_lists(lists) else ""

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        """The notation's levels are the commonest tags as they were typed, which ONNX needs."""
        separator = _separator(column.texts) or JOINER
        texts = pc.unique(as_text(column.cells.take(column.rows)))[:MAX_SPELT_CELLS].to_pylist()
        pieces = Counter(piece for text in texts for piece in _pieces(text, separator))
        spellings = [piece for piece, _ in pieces.most_common(MAX_SPELLINGS)]
        return replace(column.notation, separator=separator, levels=spellings), ""

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        """An empty cell is a list of no tags, and so is not missing."""
        encoded = pc.dictionary_encode(as_text(cells)).combine_chunks()
        lists = (_split(text, notation.separator) for text in encoded.dictionary.to_pylist())
        joined = [JOINER.join(sorted(set(tags))) for tags in lists]
        return renamed(encoded.indices.to_numpy(), joined), np.zeros(len(cells), bool)

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        counts: Counter[str] = Counter()
        for text, rows in zip(values.categories.tolist(), level_counts(values)[1:].tolist(), strict=True):
            if rows and text:
                counts.update(dict.fromkeys(text.split(JOINER), rows))
        return cls(name, sorted(counts, key=lambda tag: (-counts[tag], tag)))

    @property
    def flagged(self) -> list[str]:
        """The tags that have a feature."""
        return self.tags[:MAX_TAGS]

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} has {tag}" for tag in self.flagged]

    @property
    def continuous(self) -> list[bool]:
        return [False] * self.width

    def encode(self, values: Values, out: Features) -> Mask:
        codes, texts = pd.factorize(values[self.name])
        positions = {tag: position for position, tag in enumerate(self.tags)}
        # The last row is for a blank, whose code is -1.
        flags = np.zeros((len(texts) + 1, out.shape[1]), bool)
        unseen = np.zeros(len(flags), bool)
        for row, text in enumerate(texts.tolist()):
            for tag in filter(None, text.split(JOINER)):
                if tag not in positions:
                    unseen[row] = True
                elif positions[tag] < MAX_TAGS:
                    flags[row, positions[tag]] = True
        out[:] = flags[codes]
        return unseen[codes]

    def describe(self) -> str:
        more = ", …" if len(self.tags) > MAX_DESCRIBED_TAGS else ""
        return f"{len(self.tags):,} tags: {', '.join(self.tags[:MAX_DESCRIBED_TAGS])}{more}"

    def condition(self, low: Floats, high: Floats) -> str:
        groups = {"has": np.compress(low > 0.5, self.flagged), "lacks": np.compress(high < 0.5, self.flagged)}
        asked = " and ".join(f"{verb} {', '.join(tags)}" for verb, tags in groups.items() if len(tags))
        return asked and f"{self.name} {asked}"


def _separator(texts: list[str]) -> str:
    """The separator that most of these cells hold, or "" if too few hold any."""
    joined = "".join(texts)
    counts = {mark: sum(mark in text for text in texts) if mark in joined else 0 for mark in SEPARATORS}
    commonest = max(counts, key=counts.__getitem__)
    return commonest if counts[commonest] >= max(1, MIN_LISTS * len(texts)) else ""


def _split(text: str, separator: str) -> list[str]:
    """A cell's tags, in order. A list that a program wrote, such as ['a', 'b'], has commas and quotes."""
    if _BRACKETED.fullmatch(text):
        text = re.sub(r"""['"] ['"]|,""", JOINER, text)
    return [tag for tag in map(bare_tag, _pieces(text, separator)) if tag not in BLANKS]


def _pieces(text: str, separator: str) -> list[str]:
    return text.replace(separator or JOINER, JOINER).split(JOINER)


def bare_tag(piece: str) -> str:
    """A piece of a list in lower case, without the spaces, quotes and brackets round it."""
    return tidy(piece).lower().strip(" '\"[]{}")


def _are_tag_lists(lists: list[list[str]]) -> bool:
    """Whether short items repeat and combine freely, unlike the fixed parts of "Lyon, France"."""
    counts = Counter(chain.from_iterable(lists))
    total = counts.total()
    if not total or total < MIN_ROWS_PER_TAG * len(counts):
        return False
    covered = sum(count for _, count in counts.most_common(MAX_TAGS))
    words = sum(count * len(tag.split()) for tag, count in counts.items())
    first = {tags[0] for tags in lists}
    later = {tag for tags in lists for tag in tags[1:]}
    combine = len({frozenset(tags) for tags in lists}) > len(counts) and not first.isdisjoint(later)
    return combine and covered >= MIN_COVERAGE * total and words <= MAX_WORDS_PER_TAG * total
