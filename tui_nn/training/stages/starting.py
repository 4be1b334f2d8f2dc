"""The stages that a training can start, each with its material."""

from tui_nn.model.model import Model
from tui_nn.settings import Settings, with_values
from tui_nn.table import Dataset
from tui_nn.training.data import Material
from tui_nn.training.planning import teams
from tui_nn.training.planning.targets import fit_encoder
from tui_nn.training.stages import search
from tui_nn.training.stages.stage import Stage


def material_for(stage: str, dataset: Dataset, settings: Settings, parent: Model | None = None) -> Material:
    encoder = parent.encoder if parent else fit_encoder(dataset, settings)
    ensemble, seed = settings.ensemble, settings.seed
    if stage == "search":
        ensemble = ensemble.model_copy(update={"holdback": ensemble.holdback or search.HOLDBACK})
        material = Material.of(dataset, encoder, 1, ensemble, seed)
        return material.for_search(len(search.candidates(settings)), search.most_rows(settings), seed)
    members = teams.rosters(settings, len(dataset.samples["train"]))[-1].stop
    return Material.of(dataset, encoder, members, ensemble, seed)


def search_stage(settings: Settings, material: Material) -> Stage:
    """One member for each candidate."""
    # An ensemble that is too large even with the simplest candidate need not wait for the search.
    teams.check_ensemble_memory(with_values(settings, search.candidates(settings)[0]), material)
    rivals = {
        index: [teams.group(with_values(settings, candidate), 0, [index], material)]
        for index, candidate in enumerate(search.candidates(settings))
    }
    return _stage("search", rivals, material)


def fresh_stage(settings: Settings, material: Material) -> Stage:
    teams.check_ensemble_memory(settings, material)
    rosters = enumerate(teams.rosters(settings, material.size))
    return _stage(
        "train", {r: teams.team(settings, r, members, material) for r, members in rosters}, material
    )


def child_stage(settings: Settings, material: Material, parent: Model) -> Stage:
    teams.check_ensemble_memory(settings, material)
    by_recipe: dict[int, list[teams.AnyGroup]] = {}
    for recipe, members, stack in zip(
        parent.lineage.recipes, parent.lineage.members, parent.stacks, strict=True
    ):
        # In formats 1 and 2, the winner of a search that was finished early has its candidate's number.
        members = [member % len(material.rows.learned) for member in members]
        by_recipe.setdefault(recipe, []).append(teams.group(settings, recipe, members, material, stack))
    stage = _stage("train", by_recipe, material)
    stage.inherit(parent.stacks, material.rows)
    return stage


def _stage(name: str, by_recipe: dict[int, list[teams.AnyGroup]], material: Material) -> Stage:
    return Stage(name, list(material.dataset.inputs), list(by_recipe), list(by_recipe.values()))
