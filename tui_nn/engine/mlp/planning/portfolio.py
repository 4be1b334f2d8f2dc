"""What "auto" means for networks. Every choice follows from the number of training rows, never the clock."""

from dataclasses import dataclass, replace
from math import ceil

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


# No configuration wins everywhere, so several train side by side and are blended out of fold.
SMALL_TABLE = (
    # Thresholds on a few inputs, as trees find them.
    Configuration((32, 32), "relu", "bins", 0.15, relevance=3.5, width=24, max_embedded=192, fading=0.3),
    # Nearly linear, for few or noisy rows.
    Configuration((32, 32), "tanh", "none", 0.05, dropout=0.1, relevance=1.0),
    # Fine detail in all the inputs.
    Configuration((64, 64), "tanh", "bins", 0.05, max_embedded=128, newton_steps=3),
    # Smooth interactions, where there is little noise.
    Configuration((32, 32, 32), "elu", "none", 0.1, relevance=1.5, learning_rate=0.06),
)
LARGE_TABLE = (
    Configuration((80, 80), "relu", "bins", 0.1, relevance=1.2, learning_rate=0.07, width=48, fading=0.1),
    Configuration(
        (112, 112), "relu", "cosine", 0.05, relevance=1.0, learning_rate=0.08, width=4, newton_steps=3
    ),
)


def configurations(rows: int) -> list[Configuration]:
    """The configurations to train on so many rows."""
    # A longer training decays more gently, so that it forgets no more in all.
    gentler = min(1, DECAY_STEPS / _steps(rows))
    table = SMALL_TABLE if rows < LARGE else LARGE_TABLE
    return [
        replace(configuration, weight_decay=configuration.weight_decay * gentler) for configuration in table
    ]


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
