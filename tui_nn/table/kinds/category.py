"""Categories: a flag for each common level and, where there are many levels, their mean targets."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from tui_nn.records import stored
from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Rows, Values, as_text, is_text
from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.levels import level_codes, level_counts, read_levels, respell, respellings
from tui_nn.table.columns.names import is_code_name, is_quantity_name
from tui_nn.table.columns.notation import Notation
from tui_nn.table.columns.numbers import all_whole
from tui_nn.table.kinds.base import Features, Input, Supervision

MAX_ONE_HOT_LEVELS = 64
PRIOR_ROWS = 10
"""A level's mean target is drawn towards the overall mean as if by this many more rows."""
CROSS_FIT_FOLDS = 3
"""A level's mean outside a small fold betrays that fold's targets to a network that can tell the level."""
MAX_PADDED_FRACTION = 0.02
"""With leading zeros on more of them than this, whole numbers are codes."""
MAX_CODE_NUMBERS = 100
_LETTER_CODE = re.compile(r"\d{0,3}[^\W\d_]{1,2}\d{0,3}")
MAX_DESCRIBED_LEVELS = 6
MAX_CONDITION_LEVELS = 3


@stored("CategoryInput")
@dataclass(frozen=True)
class CategoryInput(Input):
    """One-hot for the commonest levels; with more levels than that, also each level's mean targets."""

    kind: ClassVar[Kind] = "category"
    noun: ClassVar[str] = "a category"
    help: ClassVar[str] = "One of a set of levels. As a target, it is classified."
    setting: ClassVar[str] = "categories"
    target_kind: ClassVar[Kind | None] = "category"

    levels: list[str]  # Commonest first. A blank is the level "".
    means: Features  # [levels + 1, k]. The last row is for a level that training never saw.
    max_one_hot: int = MAX_ONE_HOT_LEVELS

    @classmethod
    def recognise(cls, column: Evidence) -> str:
        if not column.holds_numbers:
            return "text"
        if _has_leading_zeros(column):
            return "codes with leading zeros"
        if column.notation.version < 2 or column.is_order:
            return ""
        if _has_long_codes(column):
            return "codes with more digits than a number can hold"
        return "codes of digits and of letters" if _has_letter_codes(column) else ""

    @classmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        values = read_levels(cells, notation.value_labels)
        spellings = respellings(values, notation.levels, notation.version)
        return respell(values, spellings), np.zeros(len(cells), bool)

    @classmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        values = pd.Categorical(values)
        counts = dict(zip(["", *values.categories.tolist()], level_counts(values).tolist(), strict=True))
        levels = sorted(filter(counts.__getitem__, counts), key=lambda level: (-counts[level], level))
        if len(levels) <= MAX_ONE_HOT_LEVELS:
            return cls(name, levels, np.empty((len(levels) + 1, 0), np.float32))
        means = _level_means(_codes(values, levels), supervision.summary(), len(levels) + 1)
        common = sum(counts[level] >= scaling.min_level_share * len(values) for level in levels)
        return cls(name, levels, means, max(1, min(common, MAX_ONE_HOT_LEVELS)))

    @property
    def indicators(self) -> Features:
        """[one-hot levels + 1, features]. The last row serves all other levels."""
        if len(self.levels) == 2:
            return np.array([[0], [1], [0.5]], np.float32)
        shown = min(len(self.levels), self.max_one_hot)
        return np.eye(shown + 1, shown, dtype=np.float32)

    @property
    def feature_names(self) -> list[str]:
        flagged = self.levels[1:] if len(self.levels) == 2 else self.levels[: self.max_one_hot]
        means = [f"{self.name} (level mean {index + 1})" for index in range(self.means.shape[1])]
        return [*(f"{self.name} = {level or '(blank)'}" for level in flagged), *means]

    @property
    def continuous(self) -> list[bool]:
        return [False] * self.indicators.shape[1] + [True] * self.means.shape[1]

    @property
    def named_levels(self) -> Mask:
        """For each code, whether it stands for a level that training saw and that is not the blank."""
        return np.array([*(level != "" for level in self.levels), False])

    def codes(self, values: Values) -> Rows:
        """Each row's position in `levels`, or len(levels) for an unseen level."""
        return _codes(values[self.name], self.levels)

    def encode(self, values: Values, out: Features) -> Mask:
        codes, indicators = self.codes(values), self.indicators
        out[:, : indicators.shape[1]] = indicators.take(codes, axis=0, mode="clip")
        out[:, indicators.shape[1] :] = self.means[codes]
        return codes == len(self.levels)

    @property
    def supervised(self) -> bool:
        return bool(self.means.size)

    def cross_fit(self, values: Values, out: Features, supervision: Supervision) -> None:
        codes, targets = self.codes(values), supervision.summary()
        folds = np.unique(supervision.folds(), return_inverse=True)[1] % CROSS_FIT_FOLDS
        for fold in np.unique(folds):
            held = folds == fold
            means = _level_means(codes[~held], targets[~held], len(self.means))
            out[held, -targets.shape[1] :] = means[codes[held]]

    @property
    def category(self) -> Self:
        return self

    def describe(self) -> str:
        commonest = ", ".join(level or "(blank)" for level in self.levels[:MAX_DESCRIBED_LEVELS])
        more = ", …" if len(self.levels) > MAX_DESCRIBED_LEVELS else ""
        return f"{len(self.levels):,} levels: {commonest}{more}"

    def condition(self, low: Floats, high: Floats) -> str:
        indicators = self.indicators[: len(self.levels)]
        width = indicators.shape[1]
        inside = ((np.rint(low[:width]) <= indicators) & (indicators <= np.rint(high[:width]))).all(axis=1)
        names = [level or "blank" for level in self.levels[: len(indicators)]]
        if len(self.levels) > self.max_one_hot:
            names[-1] = "a rare level"
        if inside.all():
            return ""
        if inside.sum() > max(MAX_CONDITION_LEVELS, len(names) / 2):
            return f"{self.name} is anything but {' or '.join(np.compress(~inside, names))}"
        return f"{self.name} is {' or '.join(np.compress(inside, names))}"


def _has_leading_zeros(column: Evidence) -> bool:
    if not is_text(column.sample) or not len(column.numbers):
        return False
    padded = pc.sum(pc.match_substring_regex(column.sample, r"^\s*0\d+\s*$")).as_py()
    return padded > MAX_PADDED_FRACTION * len(column.numbers)


def _has_long_codes(column: Evidence) -> bool:
    """Whether whole numbers repeat that are too long for a float, which would round them into one another."""
    if np.abs(column.numbers).max(initial=0) < 2**53:
        return False
    texts = as_text(column.head).to_pylist()
    is_whole = all(text.strip().isdecimal() for text in texts if text)
    return is_whole and (len(set(texts)) <= len(texts) / 2 or len(set(texts)) > len(set(column.numbers)))


def _has_letter_codes(column: Evidence) -> bool:
    """Whether a few whole numbers stand beside short codes, such as A or 12B, and not beside remarks."""
    if not column.has_words or column.unit or not all_whole(column.numbers):
        return False
    codes = Counter(text.strip() for text in column.other_texts if _LETTER_CODE.fullmatch(text.strip()))
    repeated = [count for count in codes.values() if count > 1]
    needed = 1 if is_code_name(column.notation.name) else 2
    few_numbers = len(np.unique(column.numbers)) <= min(MAX_CODE_NUMBERS, len(column.numbers) / 3)
    return few_numbers and len(repeated) >= needed and not is_quantity_name(column.notation.name)


def _codes(column: Any, levels: list[str]) -> Rows:
    return level_codes(column, levels, blank=levels.index("") if "" in levels else len(levels))


def _level_means(codes: Rows, targets: Floats, count: int) -> Features:
    sums = np.stack([np.bincount(codes, target, count) for target in targets.T], axis=1)
    rows = np.bincount(codes, minlength=count)[:, None]
    return ((sums + PRIOR_ROWS * targets.mean(axis=0)) / (rows + PRIOR_ROWS)).astype(np.float32)
