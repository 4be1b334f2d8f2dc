"""Which sample's score is quoted, where only one is."""

from collections.abc import Iterable
from typing import Any

EARLIER = "earlier estimate"  # A final model's stand-in: the scores of the model before it.
SAMPLES = ("train", "overlap", "validation", "test", "unseen", EARLIER)
"""From the sample that says least about new rows to the one that says most."""


def quoted_sample(available: Iterable[str]) -> str:
    """Of these samples, the one that says most about new rows. "train" if there is none."""
    return max((name for name in available if name in SAMPLES), key=SAMPLES.index, default="train")


def sample_scores(report: dict[str, Any], target: str) -> dict[str, dict[str, Any]]:
    """A target's scores on each sample that has rows, in the order of SAMPLES."""
    scores = report["targets"][target] | {EARLIER: report.get("estimate", {}).get(target)}
    return {name: scores[name] for name in SAMPLES if scores.get(name) and scores[name]["rows"]}
