"""From trained members to a model: its recipes' shares, the judge's choices, and its results."""

from dataclasses import replace
from itertools import compress

import numpy as np

from tui_nn.engine.data import EncodedData
from tui_nn.engine.sfam.voters import conflicts
from tui_nn.model.combiner import Combiner
from tui_nn.model.model import Lineage, Model, checksum_of
from tui_nn.model.results import Results
from tui_nn.progress import OnProgress, in_turn, subrange
from tui_nn.settings import Chosen, Settings, with_values
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.baselines import fit_baselines
from tui_nn.training.finalize.blending import recipe_weights
from tui_nn.training.finalize.calibration import Calibration
from tui_nn.training.finalize.out_of_fold import OutOfFold
from tui_nn.training.finalize.report import report
from tui_nn.training.stages.stage import Stage


def finalize(
    stage: Stage, training_data: TrainingData, settings: Settings, found: Chosen, on_progress: OnProgress
) -> tuple[Model, Results]:
    rows, dataset = training_data.rows, training_data.dataset
    may_drop = settings.ensemble.members == "auto"
    stage, shares, held = _selected(stage, rows, may_drop, subrange(on_progress, 0, 0.2))
    checked = np.flatnonzero(held.covered)
    judge = Calibration(training_data, checked, held.voters[:, checked], held.mean[checked])

    model = _assembled(stage, training_data, settings, found, shares)
    model, own_place = judge.corrected(model, subrange(on_progress, 0.2, 0.3))
    model = judge.with_intervals(judge.calibrated(model))

    results = Results.of(model, dataset.values, dataset.samples, subrange(on_progress, 0.3, 0.8), own_place)
    results.order = dataset.order
    if len(checked) and not len(dataset.samples["validation"]):
        results.out_of_fold, results.out_of_fold_rows = (
            judge.predictions(model),
            training_data.positions[checked],
        )
    if settings.model == "sfam":
        trained = rows.trained
        results.conflicts = training_data.positions[trained[conflicts(rows.x[trained], rows.labels[trained])]]
    model.report.update(report(model, results, stage, training_data, subrange(on_progress, 0.8, 1)))
    results.report = model.report
    return model, results


def _selected(
    stage: Stage, rows: EncodedData, may_drop: bool, on_progress: OnProgress
) -> tuple[Stage, np.ndarray, OutOfFold]:
    """The recipes that earn a share of the mean, their shares, and their out-of-fold predictions."""
    held = [OutOfFold.of(team, rows, step) for team, step in in_turn(stage.teams, on_progress)]
    checked = np.flatnonzero(np.all([team.covered for team in held], axis=0))
    shares = np.full(len(held), 1 / len(held))
    if len(checked) and len(held) > 1:
        shares = recipe_weights(
            [team.mean[checked] for team in held], rows.y[checked], rows.weights[checked], may_drop
        )
    stage = replace(stage, recipes=[*compress(stage.recipes, shares)], teams=[*compress(stage.teams, shares)])
    return stage, shares[shares > 0], OutOfFold.blend([*compress(held, shares)], shares[shares > 0])


def _assembled(
    stage: Stage, training_data: TrainingData, settings: Settings, found: Chosen, shares: np.ndarray
) -> Model:
    sizes = [sum(len(group.members) for group in team) for team in stage.teams]
    recipes = [recipe for recipe, team in zip(stage.recipes, stage.teams, strict=True) for _ in team]
    known = training_data.dataset.values.take(training_data.dataset.samples["train"])
    fingerprint = training_data.encoder.fingerprint(known)
    return Model(
        # A model that is sent elsewhere should not tell where its data lay.
        with_values(settings, {"data.path": "", "cluster": ""}),
        training_data.encoder,
        [group.kept() for group in stage.groups],
        Combiner(np.repeat(shares / sizes, sizes), settings.ensemble.decision, settings.decision.costs),
        Lineage(found, recipes, [group.members for group in stage.groups]),
        fit_baselines(training_data, np.arange(training_data.size)),
        fingerprint,
        checksum=checksum_of(fingerprint),
    )
