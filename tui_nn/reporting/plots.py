"""The plots and tables that show how a model does on one target."""

from collections.abc import Iterator

import numpy as np

from tui_nn import scores
from tui_nn.model import ClassPredictions, NumberPredictions, Results, taken
from tui_nn.reporting.formatting import Section, percent
from tui_nn.reporting.svg import COLOURS, Plot

MAX_MATRIX_CLASSES = 12  # A larger matrix would not fit a page, so its classes are listed.
MAX_CLASSES = 40
UNIT = np.array([0.0, 1.0])
CURVES = (
    (scores.roc, "ROC", "false positive rate", "true positive rate", (UNIT, UNIT)),
    (scores.precision_recall, "Precision and recall", "recall", "precision", None),
    (scores.gains, "Gains", "share of rows, likeliest first", "share of the class found", (UNIT, UNIT)),
    (scores.lift, "Lift", "share of rows, likeliest first", "times the class's share", (UNIT, np.ones(2))),
    (scores.calibration, "Calibration", "predicted probability", "actual share", (UNIT, UNIT)),
)
MAX_PLOTS = 1 + len(CURVES)


def target_plots(results: Results, target: str, in_time: bool) -> Iterator[Section | Plot]:
    """A target's plots and tables, for the sample that says most about new rows."""
    sample = results.quoted_sample
    rows = results.samples[sample]
    predictions = taken(results.predictions[target], rows)
    if sample == "train" and results.out_of_fold:
        sample, rows, predictions = "out-of-fold", results.out_of_fold_rows, results.out_of_fold[target]
    actual = results.actual[target][rows]
    if isinstance(predictions, ClassPredictions):
        yield _confusion(target, sample, actual, predictions)
        yield from _curves(sample, actual, predictions)
        return
    yield from _scatters(target, sample, actual, predictions)
    if in_time:
        positions = np.flatnonzero(np.isin(results.order, rows))
        order = np.argsort(rows)[np.searchsorted(np.sort(rows), results.order[positions])]
        lines = {
            "actual": (positions + 1, actual[order]),
            "predicted": (positions + 1, predictions.predicted[order]),
        }
        yield Plot(f"Series, {sample} rows", "place in time order", target, lines)


def _scatters(target: str, sample: str, actual: np.ndarray, predictions: NumberPredictions) -> Iterator[Plot]:
    predicted, residuals = predictions.predicted, actual - predictions.predicted
    rms = float(np.sqrt(np.mean(residuals**2)))
    ends = np.array([min(actual.min(), predicted.min()), max(actual.max(), predicted.max())])
    x_name, y_name, about = f"actual {target}", f"predicted {target}", f"{sample} rows, with a band of ± RMS"
    yield Plot(f"Scatter of {about}", x_name, y_name, dots=(actual, predicted), guide=(ends, ends), band=rms)
    level = np.array([predicted.min(), predicted.max()]), np.zeros(2)
    yield Plot(
        f"Residuals of {about}",
        y_name,
        "actual − predicted",
        dots=(predicted, residuals),
        guide=level,
        band=rms,
    )


def _curves(sample: str, actual: np.ndarray, predictions: ClassPredictions) -> Iterator[Plot]:
    """Of two classes, the rarer. Of more, the commonest few, each against the rest."""
    counts = np.bincount(actual, minlength=len(predictions.classes))[: len(predictions.classes)]
    shown = [counts.argmin()] if len(counts) == 2 else np.argsort(-counts, kind="stable")[: len(COLOURS)]
    shown = [code for code in shown if 0 < counts[code] < len(actual)]
    for curve, title, x_name, y_name, guide in CURVES if shown else ():
        lines = {
            predictions.classes[code]: curve(actual == code, predictions.probabilities[:, code])
            for code in shown
        }
        subject = f" of {next(iter(lines))}" if len(lines) == 1 else ""
        yield Plot(f"{title}{subject}, {sample} rows", x_name, y_name, lines, guide=guide)


def _confusion(target: str, sample: str, actual: np.ndarray, predictions: ClassPredictions) -> Section:
    names = predictions.classes
    counts = scores.confusion(actual, predictions.predicted, len(names))
    recall, precision = scores.recall_and_precision(counts)
    if len(names) <= MAX_MATRIX_CLASSES:
        grid = [["actual \\ predicted", *names, "rows", "recall"]]
        grid += [
            [name, *(f"{count:,}" for count in (*line, line.sum())), percent(share)]
            for name, line, share in zip([*names, "(unknown class)"], counts, [*recall, 0], strict=False)
        ]
        grid.append(["precision", *map(percent, precision), "", ""])
        return Section(f"{target}: confusion matrix, {sample} rows", grid)

    misses = counts[: len(names)] - np.diag(counts.diagonal())
    grid = [["class", "rows", "recall", "precision", "most often taken for"]]
    for code in np.argsort(-misses.sum(axis=1), kind="stable")[:MAX_CLASSES]:
        mistaken_for = (
            f"{names[misses[code].argmax()]} ({misses[code].max():,})" if misses[code].any() else ""
        )
        grid.append(
            [
                names[code],
                f"{counts[code].sum():,}",
                percent(recall[code]),
                percent(precision[code]),
                mistaken_for,
            ]
        )
    return Section(f"{target}: the {len(grid) - 1} classes most often missed, {sample} rows", grid)
