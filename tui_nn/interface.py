"""The Python interface. It calls what the commands and the app call, and makes no project."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from tui_nn import model as models
from tui_nn.model import Model, Results
from tui_nn.model.sources import Data, File, as_source
from tui_nn.progress import OnProgress, no_progress, split_progress
from tui_nn.settings import Chosen, InputError, Settings, flatten, merge, resolve, values_of
from tui_nn.table import Dataset, Table, read_dataset, read_new, read_table
from tui_nn.training import Training, TrainingEvent, fit, open_workers
from tui_nn.training.parallel.workers import limit_jobs
from tui_nn.training.planning import duration
from tui_nn.training.preparation import prepare_alike

if TYPE_CHECKING:
    from tui_nn.analysis.explain.explainer import Explainer

__all__ = ["InputError", "Model"]

Target = str | Sequence[str] | None
Choices = Mapping[str, Any] | None


def train(
    data: Data,
    target: Target = None,
    settings: Choices = None,
    *,
    effort: str | float | None = None,
    parent: Model | None = None,
    final: bool = False,
    jobs: int | None = None,
    on_progress: Callable[[TrainingEvent], None] = lambda event: None,
    on_reading: OnProgress = no_progress,
    on_scoring: OnProgress = no_progress,
) -> Model:
    """Train on a frame or a file. `settings` go by dotted key, such as {"ensemble.members": 16}.

    `effort` is "quick", "standard", "best", or that many times standard's work.
    `parent` is a model of the same table to train further; its settings are the starting point.
    With more effort than it had, its members are kept as they are, and the search goes on.
    `final` refits on all labelled rows: `parent`'s settings, or else those of a model that is trained first.
    `on_reading` and `on_scoring` get the fraction done of the work before and after the members train.
    """
    _check_counts(jobs=jobs)
    with limit_jobs(jobs):
        dataset, resolved = _prepared(data, target, _with_effort(settings, effort), parent, on_reading)
    dataset = dataset.without_cells()
    with open_workers(jobs, resolved.cluster) as workers:

        def fitted(parent: Model | None = None, final_of: Model | None = None) -> Model:
            training = Training(dataset, resolved, parent, final_of=final_of)
            return fit(training, workers, on_progress, on_scoring)[0]

        return fitted(final_of=parent or fitted()) if final else fitted(parent)


def expected_seconds(
    data: Data,
    target: Target = None,
    settings: Choices = None,
    *,
    effort: str | float | None = None,
    jobs: int | None = None,
) -> float | None:
    """About how long `train` would train with these arguments, or None if that cannot be told."""
    _check_counts(jobs=jobs)
    with limit_jobs(jobs):
        return duration.expected_seconds(*_prepared(data, target, _with_effort(settings, effort)))


def load(path: File, run: int | None = None) -> Model:
    """A model file's model, or a project's: that run's, else the pinned one's, else the newest."""
    if _path(path).is_file() and _path(path).suffix != ".toml":
        return Model.load(path)
    from tui_nn.project import Project

    return Project.open(_path(path), create=False).run(run).model()


def validate(
    data: Data,
    target: Target = None,
    settings: Choices = None,
    *,
    folds: int | None = None,
    steps: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Cross-validate the settings or, with `steps`, backtest forecasts of that length."""
    from tui_nn.analysis.validation.cross_validation import validate

    _check_counts(jobs=jobs, folds=folds, steps=steps)
    with limit_jobs(jobs):
        dataset, resolved = _prepared(data, target, settings, on_progress=lambda _: on_progress(0))
    with open_workers(jobs, resolved.cluster) as workers:
        return validate(dataset, resolved, folds, steps, workers, on_progress)


def report(
    model: Model,
    data: Data,
    output: File | None = None,
    settings: Choices = None,
    *,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Score a labelled table, and write a .html or .md document if `output` names one."""
    on_scoring, on_writing = split_progress(on_progress, 1, 1 if output else 0)
    table, results = _scored(model, data, settings, on_scoring)
    if output:
        from tui_nn.exporting.report import write_report

        write_report(_path(output), model, results, lambda: table, _path(output).stem, on_writing)
    return results.report


def explain(
    model: Model, data: Data, settings: Choices = None, *, on_progress: OnProgress = no_progress
) -> "Explainer":
    """Importance, contributions, weak segments, response curves, what-if and more, on a table's rows."""
    from tui_nn.analysis.explain.explainer import Explainer

    on_reading, on_scoring = split_progress(on_progress, 3, 7)
    return Explainer.of_table(model, _new_rows(_model(model), data, settings, on_reading), on_scoring)


def compare(
    source: File | Sequence[Model],
    *runs: int | Sequence[int],
    data: Data | None = None,
    target: str | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Compare a project's runs, or a list of models, on the rows that none of them learnt.

    `data` is a labelled table, which models need. They are numbered from 1. `better` in the result is the
    number of the best, or None if its lead could be chance.
    """
    from tui_nn.analysis.comparison import Comparison
    from tui_nn.project import Project

    if not isinstance(source, list | tuple):
        numbers = [int(number) for run in runs for number in np.atleast_1d(run)]
        rows = None if data is None else as_source(data)
        project = Project.open(_path(cast(File, source)), create=False)
        return project.compare(numbers, rows, None, target, on_progress).content()
    if data is None or not source:
        raise InputError("Models are compared on a labelled table: compare([one, other], data=table).")
    by_number = dict(enumerate(map(_model, source), 1))
    table = _new_rows(by_number[1], data, None)
    return Comparison.of(by_number, table, np.arange(len(table)), on_progress, target).content()


def threshold(
    source: File | Model,
    data: Data | None = None,
    *,
    costs: Mapping[Any, float] | None = None,
    recall: float | None = None,
    precision: float | None = None,
    label: object = None,
    target: str | None = None,
    run: int | None = None,
) -> dict[str, Any]:
    """The threshold between two classes for given costs, a recall or a precision.

    It is found on a project's validation rows, or for a model on the labelled rows of `data`. The result's
    `costs` are the `decision.costs` that apply it.
    """
    from tui_nn.analysis.decision import find_threshold
    from tui_nn.project import Project

    if isinstance(source, Model):
        model, results = source, _scored(source, _labelled(data), None, no_progress)[1]
    else:
        found = Project.open(_path(source), create=False).run(run)
        model = found.model()
        results = found.results() if data is None else _scored(model, data, None, no_progress)[1]
    return find_threshold(
        model, results, costs=costs, recall=recall, precision=precision, label=label, target=target
    )


def decide(
    source: File | Model,
    settings: Choices,
    data: Data | None = None,
    *,
    run: int | None = None,
    on_progress: OnProgress = no_progress,
) -> Model:
    """The model with other `decision.*` settings, without training.

    A project gets a child run. A model needs labelled `data`, on which the new model's report is scored.
    """
    from tui_nn.analysis.decision import redecided
    from tui_nn.project import Project

    if not isinstance(source, Model):
        project = Project.open(_path(source), create=False)
        return project.decide(project.run(run), _chosen(settings), on_progress).model()
    on_scoring, on_deciding = split_progress(on_progress, 1, 1)
    table, results = _scored(source, _labelled(data), None, on_scoring)
    return redecided(source, results, source.read(table), _chosen(settings), None, on_deciding)[0]


def drift(
    model: Model, data: Data, settings: Choices = None, *, on_progress: OnProgress = no_progress
) -> dict[str, Any]:
    """How new rows differ from the training rows. `drifted` lists the inputs that moved, most first."""
    from tui_nn.analysis.drift import measure_drift

    return measure_drift(_model(model), as_source(data), _chosen(settings), on_progress)


def forecast(
    model: Model,
    steps: int,
    future: Data | None = None,
    settings: Choices = None,
    *,
    on_progress: OnProgress = no_progress,
) -> pd.DataFrame:
    """The next periods of each series. `future` holds the other inputs that are known for those periods.

    The frame's `attrs` hold "backtest", each target's scores over as many steps, and "unknown_inputs".
    """
    from tui_nn.analysis.forecast.forecast import forecast

    _check_counts(steps=steps)
    encoder = _model(model).encoder
    known = None if future is None else _new_rows(model, future, settings)
    return forecast(model, steps, known, on_progress).frame(encoder)


def remember(
    model: Model, data: Data, settings: Choices = None, *, on_progress: OnProgress = no_progress
) -> Model:
    """A model with these labelled rows added to its associative memory."""
    on_reading, on_remembering = split_progress(on_progress, 3, 7)
    return models.remember(_model(model), _new_rows(model, data, settings, on_reading), on_remembering)


def export(model: Model, path: File, *, on_progress: OnProgress = no_progress) -> list[str]:
    """Write a .tuinn model file, a .onnx graph, or the weights as .csv.

    Returns a sentence for each kind of row or name that the file has to hold.
    """
    from tui_nn.exporting.files import export

    return export(_model(model), _path(path), on_progress)


def _with_effort(settings: Choices, effort: str | float | None) -> Chosen:
    return _chosen(settings) | ({} if effort is None else {"effort": effort})


def _prepared(
    data: Data,
    target: Target,
    settings: Choices,
    parent: Model | None = None,
    on_progress: OnProgress = no_progress,
) -> tuple[Dataset, Settings]:
    targets = {} if target is None else {"data.targets": target}
    # A parent's cluster is not inherited, since a model file must not decide where the rows are sent.
    inherited = values_of(_model(parent).settings) | {"cluster": ""} if parent else {}
    resolved = resolve(merge(inherited, _chosen(settings), flatten(targets)))
    if not (parent and prepare_alike(parent.settings, resolved)):
        return read_dataset(as_source(data), resolved, on_progress), resolved
    from tui_nn.project.runs.migration import dataset_of_model

    on_reading, on_preparing = split_progress(on_progress, 2, 3)
    table = read_table(as_source(data), resolved.data, on_progress=on_reading)
    return dataset_of_model(table, resolved, parent, on_preparing), resolved


def _new_rows(model: Model, data: Data, settings: Choices, on_progress: OnProgress = no_progress) -> Table:
    """New rows for a model. `settings` say how to read the file, such as {"data.sheet": 2}."""
    return read_new(as_source(data), model.encoder, model.settings.data, _chosen(settings), on_progress)


def _scored(model: Model, data: Data, settings: Choices, on_progress: OnProgress) -> tuple[Table, Results]:
    return models.score_file(_model(model), as_source(data), _chosen(settings), on_progress)


def _model(model: Model) -> Model:
    if not isinstance(model, Model):
        raise InputError(f"A model is what train or load returns, not {type(model).__name__}.")
    return model


def _labelled(data: Data | None) -> Data:
    if data is None:
        raise InputError("A model holds no rows. Give labelled rows as data, or name its project instead.")
    return data


def _path(path: File) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"A file is named by a string or a path, not {type(path).__name__}.")
    return Path(path)


def _chosen(settings: Choices) -> Chosen:
    if not isinstance(settings, Mapping | None):
        raise InputError(f'Settings are a dict, such as {{"seed": 1}}, not {type(settings).__name__}.')
    return flatten(settings or {})


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if not (count is None or (isinstance(count, Integral) and count > 0)):
            raise InputError(f"{name} must be a whole number above 0, not {count!r}.")
