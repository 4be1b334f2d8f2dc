"""The stages that a run goes through."""

from enum import StrEnum


class StageName(StrEnum):
    """In their order. A run always has TRAIN and SCORING, and repeats TRAIN while it prunes inputs."""

    SEARCH = "search"  # Candidates for a setting train side by side, on a sample of the rows.
    TRAIN = "train"
    REFIT = "refit"  # The same settings train again, on all the labelled rows.
    SCORING = "scoring"  # No member learns any more: the model is finalized and scored.
