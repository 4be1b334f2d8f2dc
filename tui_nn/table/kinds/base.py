"""What every kind of input does, from recognising a column to encoding it as features."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from tui_nn.settings import Scaling
from tui_nn.table.cells import Cells, Floats, Kind, Mask, Rows, Values
from tui_nn.table.columns.evidence import Evidence
from tui_nn.table.columns.notation import Notation
from tui_nn.table.text.outcomes import Outcomes

Features = NDArray[np.float32]
Folds = NDArray[np.uint8]


@dataclass(frozen=True)
class Supervision:
    """The training rows' targets, for a kind that learns from them. Each part is worked out on demand."""

    summary: Callable[[], Floats]  # [rows, a few], within 0..1: a number's rank, or the commonest classes.
    outcomes: Callable[[], Outcomes]  # The targets in more detail, for a linear model.
    folds: Callable[[], Folds]  # Each row's fold, for features that must not see the row's own target.


@dataclass(frozen=True)
class Input(ABC):
    """One column's encoding, fitted on training rows. The class methods deal with columns of its kind.

    A column's values are floats, dates or a pandas Categorical, so that splits and guards work on any kind.
    Exporters keep their own tables of kinds, and refuse the others.
    """

    kind: ClassVar[Kind]
    noun: ClassVar[str]  # As in "it is read as a number".
    help: ClassVar[str] = ""
    setting: ClassVar[str] = ""  # The key in the section `data` that lists columns of this kind.
    target_kind: ClassVar[Kind | None] = None  # What it is as a target: "number", "category" or neither.
    min_version: ClassVar[int] = 1  # Under an earlier data.reading_version, no column is guessed to be one.

    name: str

    @classmethod
    @abstractmethod
    def recognise(cls, column: Evidence) -> str:
        """Why the column is of this kind, or "" if it is not."""

    @classmethod
    def settle(cls, column: Evidence) -> tuple[Notation, str]:
        """How this column of the kind is written, and a remark if that took a guess."""
        return column.notation, ""

    @classmethod
    def adapt(cls, notation: Notation, cells: Cells, chosen_order: str) -> Notation:
        """The notation for a new table's cells. `chosen_order` is data.date_order for that table."""
        return notation

    @classmethod
    @abstractmethod
    def parse(cls, notation: Notation, cells: Cells) -> tuple[Any, Mask]:
        """The cells' values, and which cells hold text that is neither a value nor a sign of none."""

    @classmethod
    def write(cls, values: Any) -> list[str]:
        """Values as a user would type them."""
        return [str(value) for value in values]

    @classmethod
    def why_useless(cls, values: Any, targets: Values, rows: Rows) -> str:
        """The kind's own reason, if any, to set a column aside. It looks only at the training `rows`."""
        return ""

    @classmethod
    @abstractmethod
    def fit(cls, name: str, values: Any, scaling: Scaling, supervision: Supervision) -> Self:
        """The encoding for these values of the training rows."""

    @property
    @abstractmethod
    def feature_names(self) -> list[str]:
        """A name for each feature, in order."""

    @property
    def width(self) -> int:
        """The number of features."""
        return len(self.feature_names)

    @property
    def continuous(self) -> list[bool]:
        """For each feature, whether it varies smoothly. The others are flags."""
        return [True] * self.width

    @abstractmethod
    def encode(self, values: Values, out: Features) -> Mask | bool:
        """Fill in `out` [rows, width], and tell which rows are unlike the training rows.

        Under normalized scaling, which SFAM needs, features lie within 0..1.
        The features of `self.number` are left out: the encoder scales all such numbers together.
        """

    @property
    def supervised(self) -> bool:
        """Whether some features were fitted to the targets, so that training rows need `cross_fit`."""
        return False

    def cross_fit(self, values: Values, out: Features, supervision: Supervision) -> None:
        """Rewrite the training rows' supervised features, each from the other folds alone."""
        raise NotImplementedError

    @property
    def number(self) -> Any:
        """The `NumberInput` that makes the last features, if there is one. It may have a linear effect."""
        return None

    @property
    def category(self) -> Any:
        """The `CategoryInput` that tells this input's levels, if it has levels."""
        return None

    @abstractmethod
    def describe(self) -> str:
        """What the training rows held, in a line."""

    def condition(self, low: Floats, high: Floats) -> str:
        """In words, what a box with these corners in the input's features asks of a row."""
        bounds = zip(self.feature_names, low, high, strict=True)
        return ", ".join(f"{name} {start:.2f} to {end:.2f}" for name, start, end in bounds if end - start < 1)

    def top_words(self, count: int = 10) -> dict[str, list[tuple[str, float]]]:
        """By outcome, the words that weigh most and their signed weights. Only text has any."""
        return {}
