"""The stages that a training can start, each with its material."""

from tui_nn.model.model import Model
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset
from tui_nn.training.data import TrainingData
from tui_nn.training.planning import teams
from tui_nn.training.planning.targets import fit_encoder
from tui_nn.training.stages import search
from tui_nn.training.stages.stage import Stage


def data_for(stage: str, dataset: Dataset, settings: Settings, parent: Model | None = None) -> TrainingData:
    encoder = parent.encoder if parent else fit_encoder(dataset, settings)
    ensemble, seed = settings.ensemble, settings.seed
    if stage == "search":
        ensemble = ensemble.model_copy(update={"holdback": ensemble.holdback or search.HOLDBACK})
        training_data = TrainingData.of(dataset, encoder, 1, ensemble, seed)
        return training_data.for_search(len(search.candidates(settings)), search.most_rows(settings), seed)
    members = teams.rosters(settings, len(dataset.samples["train"]))[-1].stop
    return TrainingData.of(dataset, encoder, members, ensemble, seed)


def search_stage(settings: Settings, training_data: TrainingData) -> Stage:
    """One member for each candidate."""
    # An ensemble that is too large even with the simplest candidate need not wait for the search.
    teams.check_ensemble_memory(with_values(settings, search.candidates(settings)[0]), training_data)
    baselines = {
        index: [teams.group(with_values(settings, candidate), 0, [index], training_data)]
        for index, candidate in enumerate(search.candidates(settings))
    }
    return _stage("search", baselines, training_data)


def fresh_stage(settings: Settings, training_data: TrainingData) -> Stage:
    teams.check_ensemble_memory(settings, training_data)
    rosters = enumerate(teams.rosters(settings, training_data.size))
    return _stage(
        "train", {r: teams.team(settings, r, members, training_data) for r, members in rosters}, training_data
    )


def child_stage(settings: Settings, training_data: TrainingData, parent: Model) -> Stage:
    teams.check_ensemble_memory(settings, training_data)
    by_recipe: dict[int, list[teams.AnyGroup]] = {}
    for recipe, members, stack in zip(
        parent.lineage.recipes, parent.lineage.members, parent.stacks, strict=True
    ):
        # In formats 1 and 2, the winner of a search that was finished early has its candidate's number.
        members = [member % len(training_data.rows.train_mask) for member in members]
        by_recipe.setdefault(recipe, []).append(teams.group(settings, recipe, members, training_data, stack))
    stage = _stage("train", by_recipe, training_data)
    stage.inherit(parent.stacks, training_data.rows)
    return stage


def _stage(name: str, by_recipe: dict[int, list[teams.AnyGroup]], training_data: TrainingData) -> Stage:
    return Stage(name, list(training_data.dataset.inputs), list(by_recipe), list(by_recipe.values()))
