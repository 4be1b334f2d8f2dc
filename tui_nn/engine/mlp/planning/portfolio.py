"""What "auto" means for networks. Every choice follows from the number of training rows, never the clock."""

from dataclasses import dataclass, replace
from math import ceil

TINY, MIDDLING, LARGE = 1_000, 4_000, 7_500  # training rows
MAX_STEPS, DECAY_STEPS = 2000, 800
MIN_EPOCHS, MAX_EPOCHS = 3, 200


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
    most_embedded: int = 256  # features that it makes in all
    fading: float = 0.05
    newton_steps: int = 2


# No one style wins everywhere, so several train side by side and are weighted on out-of-fold predictions.
SMALL_TABLE = (
    # Thresholds on a few inputs, as trees find them.
    Configuration((32, 32), "relu", "bins", 0.15, relevance=3.5, width=24, most_embedded=192, fading=0.3),
    # Nearly linear, for few or noisy rows.
    Configuration((32, 32), "tanh", "none", 0.05, dropout=0.1, relevance=1.0),
    # Fine detail in all the inputs.
    Configuration((64, 64), "tanh", "bins", 0.05, most_embedded=128, newton_steps=3),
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
    # A longer training decays more gently, so that it forgets no more in all.
    gentler = min(1, DECAY_STEPS / _steps(rows))
    table = SMALL_TABLE if rows < LARGE else LARGE_TABLE
    return [replace(style, weight_decay=style.weight_decay * gentler) for style in table]


def batch(rows: int) -> int:
    return 96 if rows < TINY else 256 if rows < LARGE else 512 if rows < 100_000 else 1024


def epochs(rows: int, learnt: int) -> int:
    """The budget of work, for a member that learns from `learnt` of the rows."""
    return min(max(round(_steps(rows) / ceil(learnt / batch(rows))), MIN_EPOCHS), MAX_EPOCHS)


def _steps(rows: int) -> float:
    if rows < MIDDLING:
        return 240 if rows < TINY else 300
    return min(600 * max(1, rows / 16_000) ** 0.5, MAX_STEPS)
