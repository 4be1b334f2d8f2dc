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

# The portfolio suits this many outputs. More classes need wider layers and more updates to tell them apart.
USUAL_OUTPUTS = 8
MAX_OUTPUTS_FACTOR = 2

# For `Configuration.work`: a typical table's features, and Python's cost for a step, counted as weights.
TYPICAL_FEATURES = 40
OVERHEAD_WEIGHTS = 6000

NO_PAIRS = Pairing(min_correlation=1.0, pairs_per_number=0)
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
    swap_noise: float = 0.0
    length: float = 1  # It trains for this many times the table's usual epochs.

    @property
    def work(self) -> float:
        """The nominal work of training it on a typical table, for comparison with other configurations."""
        inputs = TYPICAL_FEATURES + (0 if self.embedding == "none" else self.max_embedded)
        weights = sum(below * above for below, above in pairwise([inputs, *self.hidden]))
        return self.length * (weights + OVERHEAD_WEIGHTS)


# No configuration wins everywhere, so several train side by side and are blended out of fold. These were
# chosen greedily, by what each added to the blend on about 40 tables. docs/training.md has the method.
Ranked = partial(Configuration, ranks="on", relevance=3.5, fading=0.3, max_embedded=128)

# Thresholds on a few inputs, as trees find them.
THRESHOLDS = Ranked(
    (32, 32), "relu", "bins", 0.12, dropout=0.05, relevance=4.0, learning_rate=0.055, width=16, fading=0.2
)
SOFT_THRESHOLDS = Ranked(
    (24, 24, 24), "tanh", "bins", 0.05, relevance=2.7, width=24, max_embedded=192, fading=0.1, length=1.5
)
# Nearly additive effects, for noisy rows.
ADDITIVE = Ranked((16, 16), "elu", "bins", 0.45, relevance=3.0, max_embedded=96, fading=0.22)
# Smooth interactions, where there is little noise.
SMOOTH = Ranked((48, 48), "elu", "none", 0.1, relevance=2.5, learning_rate=0.06, fading=0.2, length=1.5)
SPARSE = Ranked((64, 64), "relu", "none", 0.5, dropout=0.2, relevance=3.0, learning_rate=0.08)

# Curved effects and interactions. High frequencies find fine detail, such as places on a map.
Waves = partial(Ranked, activation="relu", embedding="cosine", relevance=3.0, length=1.5)
WAVES = Waves((32, 32), weight_decay=0.25, learning_rate=0.045, width=4, max_embedded=160, frequency=1.5)
DEEP_WAVES = Waves((24, 24, 24), weight_decay=0.05, learning_rate=0.065, frequency=2.0, pairing=NO_PAIRS)
FINE_WAVES = Waves((48, 48), weight_decay=0.08, learning_rate=0.03, width=12, frequency=3.0)
GENTLE_WAVES = Ranked((24, 24), "elu", "cosine", 0.2, learning_rate=0.065, fading=0.15, frequency=3.4)
SOFT_WAVES = Waves((48, 48), activation="tanh", weight_decay=0.12, width=12, fading=0.15, frequency=4.0)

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

# For each size of table, what `standard` trains and what more effort adds. `quick` trains the first quarter.
SMALL_SEARCH = (
    (
        THRESHOLDS,
        NEARLY_LINEAR,
        replace(FINE_WAVES, relevance=4.5, max_embedded=96, pairing=NO_PAIRS),
        replace(DEEP_WAVES, swap_noise=0.04),
        replace(SOFT_THRESHOLDS, swap_noise=0.03),
        replace(ADDITIVE, pairing=MANY_PAIRS),
        replace(WAVES, pairing=MANY_PAIRS),
    ),
    (
        replace(DEEP_WAVES, hidden=(32, 32, 32), swap_noise=0.15),
        replace(THRESHOLDS, dropout=0.0, swap_noise=0.1, length=1.5),
        replace(SMOOTH, activation="tanh", hidden=(32, 32), swap_noise=0.08),
        SMOOTH,
        PLAIN_DETAIL,
        PLAIN_THRESHOLDS,
        SPARSE,
    ),
)
MANY_THRESHOLDS = replace(THRESHOLDS, weight_decay=0.08, dropout=0.0, width=24, max_embedded=192, fading=0.3)
MANY_WAVES = replace(
    FINE_WAVES, weight_decay=0.12, learning_rate=0.04, width=16, max_embedded=192, frequency=4.0
)
LARGE_SEARCH = (
    (
        MANY_THRESHOLDS,
        replace(GENTLE_WAVES, max_embedded=96, pairing=NO_PAIRS),
        MANY_WAVES,
        replace(SOFT_WAVES, swap_noise=0.012),
    ),
    (
        replace(MANY_THRESHOLDS, hidden=(48, 48, 48), weight_decay=0.05, length=1.5),
        replace(DEEP_WAVES, hidden=(48, 48, 48), swap_noise=0.05),
        replace(WIDE_WAVES, hidden=(64, 64), length=1.5),
        ADDITIVE,
    ),
)
# Ranks take a second copy of the features in memory, so on huge tables they wait for more effort.
HUGE_SEARCH = (
    LARGE_TABLE,
    (MANY_WAVES, MANY_THRESHOLDS, replace(WIDE_THRESHOLDS, ranks="on", weight_decay=0.05)),
)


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


def for_outputs(configuration: Configuration, outputs: int) -> Configuration:
    """The configuration, enlarged if the targets have many classes."""
    factor = min(max(1, outputs / USUAL_OUTPUTS) ** 0.5, MAX_OUTPUTS_FACTOR)
    hidden = tuple(round(units * factor) for units in configuration.hidden)
    return replace(configuration, hidden=hidden, length=configuration.length * factor)


def batch(rows: int, searches: bool) -> int:
    """The batch size for so many training rows. A search gains more from further recipes than from rows."""
    for limit, size in ((TINY, 96), (LARGE, 256), (HUGE, 512)):
        if rows < limit:
            return size // 2 if searches else size
    return 1024


def epochs(rows: int, member_rows: int, searches: bool) -> int:
    """The number of epochs, for a member that trains on `member_rows` of the table's training rows."""
    return min(max(round(_steps(rows) / ceil(member_rows / batch(rows, searches))), MIN_EPOCHS), MAX_EPOCHS)


def _steps(rows: int) -> float:
    if rows < MIDDLING:
        return 240 if rows < TINY else 300
    return min(600 * max(1, rows / 16_000) ** 0.5, MAX_STEPS)
