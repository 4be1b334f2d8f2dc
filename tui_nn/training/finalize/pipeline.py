"""The end of training, in one straight line.

Out-of-fold predictions → recipes' weights → correction → calibration → intervals → scores → the model.
"""

from dataclasses import dataclass, replace

import numpy as np

from tui_nn.engine.kinds import planner_for
from tui_nn.engine.stack import Stack
from tui_nn.model.combiner import Combiner
from tui_nn.model.lineage import Lineage, checksum_of
from tui_nn.model.model import Model
from tui_nn.model.predictor import Predictor
from tui_nn.model.results import Results
from tui_nn.model.summary import TrainingSummary
from tui_nn.progress import OnProgress, split_progress
from tui_nn.settings import Settings, with_values
from tui_nn.training.data import TrainingData
from tui_nn.training.finalize.baselines import fit_baselines
from tui_nn.training.finalize.blending import Blend
from tui_nn.training.finalize.calibration import calibrated, with_intervals
from tui_nn.training.finalize.correction import fit_correction
from tui_nn.training.finalize.leaderboard import Leaderboard
from tui_nn.training.finalize.report import make_report
from tui_nn.training.finalize.validation_rows import ValidationRows
from tui_nn.training.stages.stage import Stage
from tui_nn.training.state import State


@dataclass(frozen=True)
class Fitted:
    """A predictor whose every choice is made, with what is needed to score it."""

    predictor: Predictor
    stage: Stage  # With only the recipes that earned a weight.
    validation: ValidationRows
    own_positions: np.ndarray | None  # Each table row's position in the associative memory, or −1.
    leaderboard: Leaderboard | None


def fit_predictor(stage: Stage, data: TrainingData, settings: Settings, on_progress: OnProgress) -> Fitted:
    """Combine a finished stage's members. Every choice is made on rows that the members did not learn."""
    on_blending, on_correcting = split_progress(on_progress, 2, 1)
    blend = Blend.of(stage, data, settings, on_blending)
    chosen, weights = stage.only(blend.kept), blend.weights[blend.kept]
    validation = ValidationRows.of(data, blend.out_of_fold)

    team_sizes = [sum(len(group.members) for group in team) for team in chosen.teams]
    member_weights = np.repeat(weights / team_sizes, team_sizes)
    combiner = Combiner(member_weights, settings.ensemble.decision, settings.decision.costs)
    plain = Predictor(
        # A model that is sent elsewhere should not tell where its data lay.
        settings=with_values(settings, {"data.path": "", "cluster": ""}),
        encoder=data.encoder,
        stacks=[stack for _, _, stack in _stacks(chosen)],
        combiner=combiner,
        baselines=fit_baselines(data, np.arange(data.size)),
    )
    if correction := fit_correction(plain, validation, on_correcting):
        combiner = replace(combiner, memory=correction.memory)
        validation = replace(validation, correction=correction.shift)
    combiner = calibrated(combiner, validation, settings)
    leaderboard = Leaderboard(stage, blend, validation, combiner, settings) if len(validation) else None
    combiner = with_intervals(combiner, validation, settings.decision.interval)
    own_positions = correction.own_positions if correction else None
    return Fitted(replace(plain, combiner=combiner), chosen, validation, own_positions, leaderboard)


def build_model(
    fitted: Fitted, state: State, on_progress: OnProgress, refit: Model | None = None
) -> tuple[Model, Results]:
    """Score the predictor on its table, and make the model of it."""
    predictor, stage, data = fitted.predictor, fitted.stage, fitted.validation.data
    dataset = data.dataset
    on_predicting, on_reporting = split_progress(on_progress, 5, 2)
    results = _results(fitted, on_predicting)
    report = make_report(predictor, results, stage, data, state, refit, fitted.leaderboard, on_reporting)
    subject = dataset.splitter.subject if refit and dataset.splitter.subject not in dataset.inputs else ""
    fingerprint = data.encoder.fingerprint(dataset.values.take(dataset.samples["train"]))
    stacks = _stacks(stage)
    lineage = Lineage(
        found=state.found,
        recipes=[recipe for recipe, _, _ in stacks],
        members=[members for _, members, _ in stacks],
        epochs=state.inherited_epochs + stage.kept_epoch,
        final=state.final_of is not None,
        ignored=refit.lineage.ignored if refit else dataset.ignored,
    )
    model = Model(
        **vars(predictor),
        lineage=lineage,
        fingerprint=fingerprint,
        report=report,
        refit=refit,
        subject=subject if refit and subject in refit.inputs else "",
        checksum=checksum_of(fingerprint),
        summary=TrainingSummary.fit(data.encoder, dataset.values, results, dataset.splitter.in_order),
    )
    return model, replace(results, report=report)


def _stacks(stage: Stage) -> list[tuple[int, list[int], Stack]]:
    """The model's stacks, each with its recipe and its members. A recipe's are joined if they can be."""
    stacks = []
    for recipe, team in zip(stage.recipes, stage.teams, strict=True):
        first, *others = kept = [group.kept() for group in team]
        if (joined := first.joined(others)) is not None:
            stacks.append((recipe, [member for group in team for member in group.members], joined))
        else:
            stacks += [(recipe, group.members, stack) for group, stack in zip(team, kept, strict=True)]
    return stacks


def _results(fitted: Fitted, on_progress: OnProgress) -> Results:
    predictor, validation = fitted.predictor, fitted.validation
    data, dataset = validation.data, validation.data.dataset
    results = Results.of(predictor, dataset.values, dataset.samples, on_progress, fitted.own_positions)
    results = replace(results, order=dataset.order)
    if len(validation) and not len(dataset.samples["validation"]):
        out_of_fold = validation.predictions(predictor.combiner)
        results = replace(results, out_of_fold=out_of_fold, out_of_fold_rows=validation.positions)
    in_conflict = planner_for(predictor.settings).conflicts(data.rows)
    if in_conflict is not None:
        results = replace(results, conflicts=data.positions[in_conflict])
    return results
