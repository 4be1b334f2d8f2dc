"""Cross-validation that respects classes, groups and time, with the spread over folds."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tui_nn.analysis.validation.backtest import backtest
from tui_nn.analysis.validation.fold_trainer import FoldTrainer
from tui_nn.progress import OnProgress, no_progress
from tui_nn.settings import InputError, Settings
from tui_nn.table import Dataset
from tui_nn.training import Workers

FOLDS = 5
ORIGINS = 10


def validate(
    dataset: Dataset,
    settings: Settings,
    folds: int | None = None,
    steps: int | None = None,
    workers: Workers | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Cross-validate the settings in `folds` folds or, with `steps`, backtest them from that many origins."""
    if folds is None:
        folds = FOLDS if steps is None else ORIGINS
    if folds < 2:
        raise InputError(f"Validation needs at least 2 folds, not {folds}.")
    trainer = FoldTrainer(dataset, settings, workers, folds, on_progress)
    if steps is not None:
        return backtest(dataset, trainer, steps)
    reports = [
        trainer.fit(dataset.table, trainer.settings, samples).report
        for samples in _folds(dataset, settings, folds)
    ]
    return {
        "method": "forward" if dataset.splitter.in_order else "cross-validation",
        "folds": folds,
        "rows": [report["rows"]["test"] for report in reports],
        "ignored": dataset.ignored,
        "warnings": dataset.warnings,
        "targets": {
            name: _summary([report["targets"][name] for report in reports]) for name in dataset.targets
        },
    }


def _folds(dataset: Dataset, settings: Settings, count: int) -> Iterator[dict[str, np.ndarray]]:
    """Each fold's samples. For rows in order, the folds are blocks of the later half, trained on the past."""
    splitter, split = dataset.splitter, settings.split
    rows = np.sort(np.concatenate([dataset.samples[name] for name in ("train", "validation", "test")]))
    tests = splitter.held_back(rows, count, 1 / (2 * count if splitter.in_order else count), settings.seed)
    if (tests.sum(axis=0) > 1).any():
        raise InputError(
            f"The rows or groups are too few, or too uneven, for {count} folds. Use fewer (--folds)."
        )
    left_out = tests.cumsum(axis=0) > 0 if splitter.in_order else tests
    for test, out in zip(tests[::-1], left_out[::-1], strict=True):
        yield splitter.by_fractions(rows[~out], 0, split.validation, settings.seed) | {"test": rows[test]}


def _summary(targets: list[dict[str, Any]]) -> dict[str, Any]:
    folds = [target["test"] for target in targets]
    figures = {key: [fold[key] for fold in folds if isinstance(fold.get(key), float)] for key in folds[0]}
    return {
        "kind": targets[0]["kind"],
        "mean": {key: float(np.mean(values)) for key, values in figures.items() if values},
        "spread": {key: float(np.std(values, ddof=1)) for key, values in figures.items() if len(values) > 1},
        "folds": folds,
    }
