"""What "auto" means for networks. Every choice follows from the number of training rows, never the clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from math import ceil

from tui_nn.engine.mlp.ranks import Pairing

# Tables are classed by their training rows. Each class has its own batch size and number of steps.
TINY = 1_000
MIDDLING = 4_000
LARGE = 7_500
HUGE = 100_000

# The most updates of a network, which bounds the time that a huge table takes.
MAX_STEPS = 2000
# A training with more updates than this has its weight decay scaled down.
DECAY_STEPS = 800
MIN_EPOCHS = 3
MAX_EPOCHS = 200

# For `Configuration.work`: a typical table's features, and Python's cost for a step, counted as weights.
TYPICAL_FEATURES = 40
OVERHEAD_WEIGHTS = 6000

CORRELATED_PAIRS = Pairing(min_correlation=0.5, pairs_per_number=1)
MANY_PAIRS = Pairing(min_correlation=0.0, pairs_per_number=2)


@dataclass(frozen=True)
class Configuration:
    """Values for the settings left at "auto", and a few that have no setting."""

    hidden: tuple[int, ...]
    activation: str
    embedding: str
    weight_decay: float
    dropout: float = 0.0
    relevance: float = 0.0
    learning_rate: float = 0.04  # for Muon; other optimizers keep their own
    width: int = 8  # features that the embedding makes of each number
    max_embedded: int = 256  # features that it makes in all
    fading: float = 0.05
    newton_steps: int = 2
    frequency: float = 0.7
    ranks: str = "off"
    pairing: Pairing = CORRELATED_PAIRS
    length: int = 1  # It trains for this many times the table's usual epochs.

    @property
    def work(self) -> float:
        """The nominal work of training it on a typical table, for comparison with other configurations."""
        inputs = TYPICAL_FEATURES + (0 if self.embedding == "none" else self.max_embedded)
        weights = sum(below * above for below, above in pairwise([inputs, *self.hidden]))
        return self.length * (weights + OVERHEAD_WEIGHTS)

    @property
    def name(self) -> str:
        """Such as "32×32 relu, ranks, bins"."""
        parts = [f"{'×'.join(map(str, self.hidden)) or 'no'} {self.activation}"]
        parts += ["ranks"] if self.ranks == "on" else []
        parts += [] if self.embedding == "none" else [self.embedding]
        parts += [f"{self.length}× epochs"] if self.length > 1 else []
        return ", ".join(parts)


# No configuration wins everywhere, so several train side by side and are blended out of fold. These were
# chosen greedily, by what each added to the blend on about 40 tables. docs/training.md has the method.
Ranked = partial(Configuration, ranks="on", relevance=3.5, fading=0.3)

# Thresholds on a few inputs, as trees find them.
THRESHOLDS = Ranked((32, 32), "relu", "bins", 0.15, width=24)
# Curved effects and interactions.
WAVES = Ranked((48, 48), "relu", "cosine", 0.3, relevance=3.0, width=4, max_embedded=192, frequency=1.5)
# Fine detail in a few inputs, such as places on a map.
FINE_WAVES = Ranked((32, 32), "relu", "cosine", 0.3, relevance=4.0, width=12, fading=0.4, frequency=4.0)
# Nearly additive effects, for noisy rows.
ADDITIVE = Ranked((32, 32), "tanh", "bins", 0.3, dropout=0.15, learning_rate=0.02)
FEW_THRESHOLDS = Ranked((16, 16), "relu", "bins", 0.25, learning_rate=0.05, width=12)
# Smooth interactions, where there is little noise.
SMOOTH = Ranked((48, 48), "elu", "none", 0.1, relevance=2.5, learning_rate=0.06, fading=0.2)
GENTLE_WAVES = Ranked((32, 32), "elu", "cosine", 0.4, width=4)
DEEP = Ranked((48, 48, 48), "relu", "none", 0.15, relevance=2.0, learning_rate=0.08, fading=0.1)
SPARSE = Ranked((64, 64), "relu", "none", 0.5, dropout=0.2, relevance=3.0, learning_rate=0.08)

# These read the features as they are encoded.
PLAIN_THRESHOLDS = Configuration(
    (32, 32), "relu", "bins", 0.15, relevance=3.5, width=24, max_embedded=192, fading=0.3
)
NEARLY_LINEAR = Configuration((32, 32), "tanh", "none", 0.05, dropout=0.1, relevance=1.0)
PLAIN_DETAIL = Configuration((64, 64), "tanh", "bins", 0.05, max_embedded=128, newton_steps=3)
PLAIN_SMOOTH = Configuration((32, 32, 32), "elu", "none", 0.1, relevance=1.5, learning_rate=0.06)
WIDE_THRESHOLDS = Configuration(
    (80, 80), "relu", "bins", 0.1, relevance=1.2, learning_rate=0.07, width=48, fading=0.1
)
WIDE_WAVES = Configuration(
    (112, 112), "relu", "cosine", 0.05, relevance=1.0, learning_rate=0.08, width=4, newton_steps=3
)

# With effort "off", which is also what runs stored in formats 1 and 2 were trained with.
SMALL_TABLE = (PLAIN_THRESHOLDS, NEARLY_LINEAR, PLAIN_DETAIL, PLAIN_SMOOTH)
LARGE_TABLE = (WIDE_THRESHOLDS, WIDE_WAVES)

# For each size of table, what `standard` trains and what more effort adds. `quick` trains the first alone.
SMALL_SEARCH = (
    (THRESHOLDS, replace(WAVES, pairing=MANY_PAIRS), ADDITIVE, NEARLY_LINEAR, SMOOTH),
    (FEW_THRESHOLDS, FINE_WAVES, DEEP, GENTLE_WAVES, PLAIN_DETAIL, PLAIN_THRESHOLDS, SPARSE),
)
LARGE_SEARCH = (
    (
        replace(FINE_WAVES, hidden=(48, 48), weight_decay=0.15, relevance=3.0, fading=0.3),
        replace(THRESHOLDS, weight_decay=0.1, learning_rate=0.05),
        WIDE_WAVES,
    ),
    (
        replace(WAVES, weight_decay=0.15, relevance=2.0, fading=0.2, learning_rate=0.06),
        replace(WIDE_THRESHOLDS, ranks="on"),
        FEW_THRESHOLDS,
        DEEP,
        ADDITIVE,
    ),
)
# Ranks take a second copy of the features in memory, so on huge tables they wait for more effort.
HUGE_SEARCH = (LARGE_TABLE, (*LARGE_SEARCH[0][:2], replace(WIDE_THRESHOLDS, ranks="on", weight_decay=0.05)))


def configurations(rows: int, searches: bool) -> list[list[Configuration]]:
    """The configurations that `standard` trains on so many rows, and those that more effort adds."""
    parts: Sequence[Sequence[Configuration]]
    if searches:
        parts = SMALL_SEARCH if rows < LARGE else LARGE_SEARCH if rows < HUGE else HUGE_SEARCH
    else:
        parts = (SMALL_TABLE if rows < LARGE else LARGE_TABLE), ()
    # A longer training gets less weight decay per step, so that the total decay does not grow.
    decay_factor = min(1, DECAY_STEPS / _steps(rows))
    return [[replace(each, weight_decay=each.weight_decay * decay_factor) for each in part] for part in parts]


def batch(rows: int) -> int:
    """The batch size for so many training rows."""
    for limit, size in ((TINY, 96), (LARGE, 256), (HUGE, 512)):
        if rows < limit:
            return size
    return 1024


def epochs(rows: int, member_rows: int) -> int:
    """The number of epochs, for a member that trains on `member_rows` of the table's training rows."""
    return min(max(round(_steps(rows) / ceil(member_rows / batch(rows))), MIN_EPOCHS), MAX_EPOCHS)


def _steps(rows: int) -> float:
    if rows < MIDDLING:
        return 240 if rows < TINY else 300
    return min(600 * max(1, rows / 16_000) ** 0.5, MAX_STEPS)
