"""Start a stage: encode its rows, and lay out its members."""

from dataclasses import replace
from itertools import chain

from tui_nn.engine.rounds import Group
from tui_nn.model.model import Model
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset
from tui_nn.training.data import TrainingData
from tui_nn.training.planning import teams
from tui_nn.training.planning.targets import fit_encoder
from tui_nn.training.stages import search, waves
from tui_nn.training.stages.names import StageName
from tui_nn.training.stages.stage import Stage


def data_for(stage: StageName, dataset: Dataset, settings: Settings, parent: Model | None) -> TrainingData:
    """The encoded rows of a stage, with each member's folds. A parent's encoder is kept."""
    encoder = parent.encoder if parent else fit_encoder(dataset, settings)
    ensemble, seed = settings.ensemble, settings.seed
    if stage is StageName.SEARCH:
        ensemble = ensemble.model_copy(update={"holdback": ensemble.holdback or search.HOLDBACK})
        data = TrainingData.of(dataset, encoder, 1, ensemble, seed)
        return data.for_search(len(search.candidates(settings)), search.most_rows(settings), seed)
    members = teams.rosters(settings, len(dataset.samples["train"]))[-1].stop
    if parent and settings.searches:  # The parent may have had more effort, and so more folds.
        members = max(members, 1 + max(map(max, parent.lineage.members)))
    return TrainingData.of(dataset, encoder, members, ensemble, seed)


def search_stage(settings: Settings, data: TrainingData) -> Stage:
    """One member for each candidate."""
    candidates = [with_values(settings, candidate) for candidate in search.candidates(settings)]
    # An ensemble that is too large even with the simplest candidate need not wait for the search.
    teams.check_ensemble_memory(candidates[0], data)
    by_candidate = {index: [teams.group(each, 0, [index], data)] for index, each in enumerate(candidates)}
    return _stage(StageName.SEARCH, by_candidate, data)


def fresh_stage(name: StageName, settings: Settings, data: TrainingData, final_of: Model | None) -> Stage:
    """The first wave's members, untrained."""
    teams.check_ensemble_memory(settings, data)
    rosters = dict(enumerate(teams.first_wave(settings, data.size)))
    tried = len(rosters)
    selects = settings.searches and settings.ensemble.members == "auto"
    if final_of and selects and not data.rows.max_validation_rows:
        # No rows are left to choose recipes on, so the earlier model's choice stands.
        recipes = dict.fromkeys(final_of.lineage.recipes)
        rosters, tried = dict(zip(recipes, teams.rosters(settings, data.size), strict=False)), 0
    return replace(_stage(name, teams.wave(settings, rosters, data), data), tried=tried)


def child_stage(name: StageName, settings: Settings, data: TrainingData, parent: Model) -> Stage:
    """The parent's members, as they were trained. With more effort they stay so, and the search goes on."""
    teams.check_ensemble_memory(settings, data)
    lineage = parent.lineage
    by_recipe: dict[int, list[Group]] = {}
    for recipe, members, stack in zip(lineage.recipes, lineage.members, parent.stacks, strict=True):
        # In formats 1 and 2, the winner of a search that was finished early has its candidate's number.
        members = [member % len(data.rows.train_mask) for member in members]
        by_recipe.setdefault(recipe, []).append(teams.group(settings, recipe, members, data, stack))
    stage = _stage(name, by_recipe, data)
    stage.inherit(parent.stacks, data.rows)
    rosters = teams.rosters(settings, data.size)
    last_member = max(map(max, lineage.members))
    tried = max(
        len(teams.schedule(parent.settings, data.size)), sum(own.start <= last_member for own in rosters)
    )
    if settings.effort_factor > parent.settings.effort_factor and tried < len(rosters):
        stage.tried = stage.tried_by_parent = tried
        waves.start_next(stage, data, settings)
        for group in chain.from_iterable(stage.teams[: stage.finished]):
            group.early_stopping.stop(group.early_stopping.active, "max_epochs")
    return stage


def _stage(name: StageName, by_recipe: dict[int, list[Group]], data: TrainingData) -> Stage:
    return Stage(name, list(data.dataset.inputs), list(by_recipe), list(by_recipe.values()))
