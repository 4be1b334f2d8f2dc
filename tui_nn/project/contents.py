"""What a run's folder holds."""

from pathlib import Path

from tui_nn.model import Model, Results
from tui_nn.project.files import write_json

SETTINGS, ORIGIN, HISTORY, LOCK = "settings.toml", "origin.json", "history.jsonl", "lock"
CHECKPOINT, MODEL, RESULTS, REPORT = "checkpoint.npz", "model.tuinn", "results.npz", "report.json"
DETACHED_LOG = "detached.log"


def folder_name(number: int) -> str:
    return f"{number:04}"


def seal(folder: Path, model: Model, results: Results) -> None:
    model.save(folder / MODEL)
    results.save(folder / RESULTS)
    write_json(folder / REPORT, model.report)  # Last: it is the seal.
    for leftover in [folder / CHECKPOINT, *folder.glob(".*.partial.*")]:
        leftover.unlink(missing_ok=True)
