"""The Python interface. It calls what the commands and the app call, and makes no project."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tui_nn import model as models
from tui_nn.model import Model, Progress, Training, fit, open_workers, score_table
from tui_nn.settings import InputError, Settings, flatten, merge, resolve, values_of
from tui_nn.table import Dataset, OnProgress, Source, Table, prepare, read_new, read_table, unwatched

if TYPE_CHECKING:
    from tui_nn.analysis.explain import Explainer

__all__ = ["InputError", "Model"]

File = str | PathLike[str]
Data = pd.DataFrame | File
Target = str | Sequence[str] | None
Choices = Mapping[str, Any] | None


def train(
    data: Data,
    target: Target = None,
    settings: Choices = None,
    *,
    parent: Model | None = None,
    final: bool = False,
    jobs: int | None = None,
    on_progress: Callable[[Progress], None] = lambda event: None,
) -> Model:
    """Train on a frame or a file. `settings` go by dotted key, such as {"ensemble.members": 16}.

    `parent` is a model of the same table to train further; its settings are the starting point.
    `final` refits on all labelled rows: `parent`'s settings, or else those of a model that is trained first.
    """
    dataset, resolved = _prepared(data, target, settings, parent)
    dataset = dataset.without_cells()
    with open_workers(jobs, resolved.cluster) as workers:
        if not final:
            return fit(Training(dataset, resolved, parent), workers, on_progress)[0]
        earlier = parent or fit(Training(dataset, resolved), workers, on_progress)[0]
        return fit(Training(dataset, resolved, final_of=earlier), workers, on_progress)[0]


def load(path: File, run: int | None = None) -> Model:
    """A model file's model, or a project's: that run's, else the pinned one's, else the newest."""
    if Path(path).is_file() and Path(path).suffix != ".toml":
        return Model.load(path)
    from tui_nn.project import Project

    return Project.open(Path(path)).run(run).model()


def validate(
    data: Data,
    target: Target = None,
    settings: Choices = None,
    *,
    folds: int | None = None,
    steps: int | None = None,
    jobs: int | None = None,
    on_progress: OnProgress = unwatched,
) -> dict[str, Any]:
    """Cross-validate the settings or, with `steps`, backtest forecasts of that length."""
    from tui_nn.analysis.validate import validate

    dataset, resolved = _prepared(data, target, settings)
    with open_workers(jobs, resolved.cluster) as workers:
        return validate(dataset, resolved, folds, steps, workers, on_progress)


def report(model: Model, data: Data, output: File | None = None, settings: Choices = None) -> dict[str, Any]:
    """Score a labelled table, and write a .html or .md document if `output` names one."""
    results = score_table(model, _new_rows(model, data, settings))
    if output:
        from tui_nn.analysis.document import write_document

        write_document(Path(output), model, results, Path(output).stem)
    return results.report


def explain(model: Model, data: Data, settings: Choices = None) -> "Explainer":
    """Importance, response curves, what-if, nearest rows and rules, on a labelled table."""
    from tui_nn.analysis.explain import Explainer

    table = _new_rows(model, data, settings)
    return Explainer(model, score_table(model, table), table)


def forecast(
    model: Model,
    steps: int,
    future: Data | None = None,
    settings: Choices = None,
    *,
    on_progress: OnProgress = unwatched,
) -> pd.DataFrame:
    """The next periods of a time series. `future` holds its other inputs for those periods."""
    from tui_nn.analysis.forecast import forecast

    return forecast(model, steps, None if future is None else _new_rows(model, future, settings), on_progress)


def remember(model: Model, data: Data, settings: Choices = None) -> Model:
    """A model with these labelled rows added to its associative memory."""
    return models.remember(model, _new_rows(model, data, settings))


def export(model: Model, path: File) -> None:
    """Write a .tuinn model file, a .onnx graph, or the weights as .csv."""
    from tui_nn.analysis.export import export

    export(model, Path(path))


def _prepared(
    data: Data, target: Target, settings: Choices, parent: Model | None = None
) -> tuple[Dataset, Settings]:
    targets = {} if target is None else {"data.targets": target}
    inherited = values_of(parent.settings) | {"cluster": ""} if parent else {}  # A file never picks one.
    resolved = resolve(merge(inherited, flatten(settings or {}), flatten(targets)))
    return prepare(read_table(_source(data), resolved.data), resolved), resolved


def _new_rows(model: Model, data: Data, settings: Choices) -> Table:
    """Here `settings` say how to read the file, such as {"data.sheet": 2}."""
    return read_new(_source(data), model.encoder, model.settings.data, flatten(settings or {}))


def _source(data: Data) -> Source:
    if not isinstance(data, pd.DataFrame | str | PathLike):
        raise InputError(f"A table is a pandas DataFrame or a file's path, not {type(data).__name__}.")
    return data if isinstance(data, pd.DataFrame) else Path(data)
